import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { findInstallation, readShim, shimMark } from "@ffleet/ffmpeg";
import { FleetError, messageOf } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { execa } from "execa";
import writeFileAtomic from "write-file-atomic";
import { execLocal, tryFleet } from "./script.ts";

/**
 * A script's `ffmpeg … &` starts with SIGINT ignored. ffmpeg listens for it all the same, but a shell cannot, unless
 * GNU's `env` has restored it.
 */
async function findShell(): Promise<string> {
  const { failed } = await execa("/usr/bin/env", ["-S", "--default-signal=INT true"], { reject: false });
  return failed ? "/bin/sh" : "/usr/bin/env -S --default-signal=INT /bin/sh";
}

/** Writes `ffmpeg` and `ffprobe` into a folder. `entry` is the bundle of start.ts. */
export async function installShim(folder: string, entry: string, settings: Settings) {
  if (process.platform === "win32")
    throw new FleetError("INVALID_JOB", "the shim needs Linux, macOS or WSL2");
  const tools = ["ffmpeg", "ffprobe"] as const;
  for (const path of tools.map((tool) => join(folder, tool))) {
    if (existsSync(path) && !(await readShim(path)))
      throw new FleetError(
        "OUTPUT_EXISTS",
        `${path} is not a shim, and would be lost; choose another folder`,
      );
  }
  await mkdir(folder, { recursive: true });
  // A machine without ffmpeg can still send commands to the fleet.
  const named = { ffmpeg: settings.FFMPEG_PATH, ffprobe: settings.FFPROBE_PATH };
  const { found, problem } = await findInstallation(named).then(
    (found) => ({ found, problem: undefined }),
    (error: unknown) => ({ found: undefined, problem: messageOf(error) }),
  );
  const scripts = tools.map(async (tool) => {
    const [path, local] = [join(folder, tool), found?.[tool]];
    const [shell, first] =
      tool === "ffmpeg" ? [await findShell(), tryFleet([process.execPath, entry])] : ["/bin/sh", ""];
    const text = `#!${shell}\n${shimMark(local)}\n${first}${execLocal(local)}\n`;
    await writeFileAtomic(path, text, { mode: 0o755 });
    return { path, local };
  });
  return { scripts: await Promise.all(scripts), problem };
}
