import { readFileSync } from "node:fs";

/** Linux shows CPU time in these units, whatever the kernel's own tick is. */
const ticksPerSecond = 100;

/** The child of a sandbox, which does the work. Undefined before it has one, and without /proc. */
export function childOf(pid: number): number | undefined {
  try {
    return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1"), 10) || undefined;
  } catch {
    return undefined;
  }
}

/** The CPU time of a process and of the children that it has waited for. Undefined without /proc, or once it is gone. */
export function cpuSecondsOf(pid: number): number | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The name, in brackets, may hold spaces. utime, stime, cutime and cstime are the 12th to 15th fields after it.
    const times = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 15);
    return times.slice(11).reduce((sum, ticks) => sum + Number(ticks), 0) / ticksPerSecond;
  } catch {
    return undefined;
  }
}
