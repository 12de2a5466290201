import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { detectCores } from "@ffleet/host";
import type { TestContext } from "vitest";
import type { Rig } from "./rig.ts";

export const { count: cores } = await detectCores();

export const hasTwoCores = cores >= 2;

/** Mounts a small file system of the test's own, or skips the test where that is not allowed. */
export function mountTmpfs(rig: Rig, context: TestContext, name: string, size: string) {
  const point = rig.path(name);
  mkdirSync(point);
  const { status } = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${size}`, "tmpfs", point]);
  context.skip(status !== 0, "this user may not mount a file system");
  const unmount = () => spawnSync("umount", ["--lazy", point]);
  rig.defer(unmount);
  return {
    point,
    unmount,
    remount: (mode: "ro" | "rw") => spawnSync("mount", ["-o", `remount,${mode}`, point]),
  };
}

/** Mounts `folder` at `point` as well, as a share or a container's volume would be. Returns what unmounts it. */
export function mountAgain(rig: Rig, folder: string, point: string, options = "bind") {
  mkdirSync(point, { recursive: true });
  execFileSync("mount", ["-o", options, folder, point]);
  const unmount = () => spawnSync("umount", ["--lazy", point]);
  rig.defer(unmount);
  return unmount;
}
