import { accessSync, constants, existsSync, readdirSync } from "node:fs";
import type { DeviceKind } from "@ffleet/job";

/** Why a device cannot be used, and what to do about it. */
export interface Fault {
  problem: string;
  fix: string;
}

/** Where a kind of device is on this host, as far as that shows without starting ffmpeg. */
interface Sought {
  /** The render nodes to try. */
  nodes: (string | undefined)[];
  fault?: Fault;
}

export const driverFixes: Record<DeviceKind, string> = {
  nvenc: "install NVIDIA's driver with libnvidia-encode; a container needs the NVIDIA Container Toolkit",
  qsv: "install Intel's media driver and its runtime, such as intel-media-va-driver-non-free and libmfx-gen1.2",
  vaapi:
    "install intel-media-va-driver or mesa-va-drivers, and see that `vainfo` lists an EncSlice entry for the codec",
  videotoolbox: "it needs a Mac with Apple silicon",
};

function mayOpen(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

function renderNodes(): Sought {
  const names = mayOpen("/dev/dri", constants.R_OK) ? readdirSync("/dev/dri") : [];
  const all = names.filter((name) => name.startsWith("renderD")).map((name) => `/dev/dri/${name}`);
  const nodes = all.filter((node) => mayOpen(node, constants.R_OK | constants.W_OK));
  if (nodes.length > 0) return { nodes };
  const fault = all[0]
    ? {
        problem: `this user may not open ${all[0]}`,
        fix: "add the worker's user to the render group (`sudo usermod -aG render USER`), and start it again",
      }
    : {
        problem: "there is no /dev/dri/renderD* device",
        fix: "load the driver of an Intel or AMD GPU; a container needs `--device /dev/dri`",
      };
  return { nodes: [all[0] ?? "/dev/dri/renderD128"], fault };
}

export function seekDevice(kind: DeviceKind): Sought {
  const { platform } = process;
  const unless = (isThere: boolean, problem: string): Sought => ({
    nodes: [undefined],
    fault: isThere ? undefined : { problem, fix: driverFixes[kind] },
  });
  if (kind === "videotoolbox") return unless(platform === "darwin", "this is not a Mac");
  // Windows has no device files, and under WSL the one for any GPU is dxg.
  if (platform === "win32") return unless(kind !== "vaapi", "Windows has no render nodes");
  if (kind === "nvenc")
    return unless(existsSync("/dev/nvidiactl") || existsSync("/dev/dxg"), "there is no /dev/nvidiactl");
  // Intel's runtime finds its own GPU.
  return { ...renderNodes(), ...(kind === "qsv" && { nodes: [undefined] }) };
}
