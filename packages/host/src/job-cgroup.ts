import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { FleetError, hasCode, messageOf } from "@ffleet/job";
import { ownFolders } from "./cgroup-limits.ts";
import { readMounts } from "./mounts.ts";
import { type ReadSystemFile, systemFiles } from "./system-files.ts";

const periodUs = 100_000;

/** The CPUs that ffmpeg may use so that the worker keeps one, or a tenth of one where one is too dear. */
export function cgroupCap(cores: number): number {
  return cores - (cores < 4 ? 0.1 : 1);
}

export interface JobCgroup {
  folder: string;
  adopt: (pid: number) => void;
}

function write(folder: string, file: string, value: string | number): void {
  writeFileSync(join(folder, file), String(value), { flag: "r+" });
}

function folderFor(name: string, read: ReadSystemFile): string {
  const folders = ownFolders("cpu", read);
  const base = name.startsWith("./") ? folders.at(-1) : folders[0];
  if (!base) throw new Error("this system has no cgroups");
  const isFolder =
    name.startsWith("/sys/") ||
    readMounts(read).some(({ type, point }) => type.startsWith("cgroup") && name.startsWith(`${point}/`));
  return isFolder ? name : join(base, name);
}

/**
 * Gives the children of a v2 cgroup the cpu controller. Doing so while it holds processes would make it a threaded
 * domain, whose children take no processes, so those of the worker's own cgroup first move to a child of their own.
 */
function delegateCpu(parent: string, isOwn: boolean): void {
  // The machine's top cgroup, which alone has no type, is exempt.
  const isTop = !existsSync(join(parent, "cgroup.type"));
  const pids = isTop ? [] : readFileSync(join(parent, "cgroup.procs"), "utf8").split("\n").filter(Boolean);
  if (pids.length > 0 && !isOwn) throw new Error(`${parent} holds processes of its own`);
  for (const pid of pids) {
    mkdirSync(join(parent, "ffleet-worker"), { recursive: true });
    try {
      write(join(parent, "ffleet-worker"), "cgroup.procs", pid);
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
  }
  write(parent, "cgroup.subtree_control", "+cpu");
}

/** A cgroup that can be capped may still refuse processes, and would then fail every job. */
function tryOut({ adopt }: JobCgroup): void {
  const trial = spawn("/bin/sh", ["-c", "read -r _"], { stdio: ["pipe", "ignore", "ignore"] });
  try {
    if (trial.pid !== undefined) adopt(trial.pid);
  } catch (error) {
    throw new Error(`no process can be moved into it (${messageOf(error)})`);
  } finally {
    trial.on("error", () => {}).kill("SIGKILL");
  }
}

/**
 * Makes or reuses the cgroup for ffmpeg and caps it. `name` is its folder, its path in the CPU hierarchy, or `./` and
 * its path in the worker's own cgroup.
 */
export function openJobCgroup(name: string, cap: number, read: ReadSystemFile = systemFiles()): JobCgroup {
  try {
    const folder = folderFor(name, read);
    mkdirSync(folder, { recursive: true });

    const quotaUs = Math.round(cap * periodUs);
    if (existsSync(join(folder, "cpu.cfs_quota_us"))) {
      write(folder, "cpu.cfs_period_us", periodUs);
      write(folder, "cpu.cfs_quota_us", quotaUs);
    } else {
      const parent = dirname(folder);
      if (!existsSync(join(folder, "cpu.max")))
        delegateCpu(parent, parent === ownFolders("cpu", read).at(-1));
      write(folder, "cpu.max", `${quotaUs} ${periodUs}`);
    }
    const cgroup = { folder, adopt: (pid: number) => write(folder, "cgroup.procs", pid) };
    tryOut(cgroup);
    return cgroup;
  } catch (error) {
    throw new FleetError(
      "INVALID_SETTINGS",
      `FFLEET_CGROUP: cannot cap ${name}: ${messageOf(error)}. It must be a cgroup with the cpu controller that this user may write, such as ./jobs in a systemd unit with Delegate=cpu`,
    );
  }
}
