import { totalmem } from "node:os";
import { cgroupMemory } from "./cgroup-limits.ts";
import type { Cores } from "./cores.ts";
import { type ReadSystemFile, systemFiles } from "./system-files.ts";

const workerItselfBytes = 150 * 2 ** 20;

function meminfo(field: string, read: ReadSystemFile): number {
  const kb = new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(read("/proc/meminfo") ?? "")?.[1];
  return kb === undefined ? totalmem() : Number(kb) * 1024;
}

/** The most that one job could ever hold on this host: its RAM or its cgroups' limit, less the worker itself. */
export function memoryLimit(cgroupFolders: string[] = [], read: ReadSystemFile = systemFiles()): number {
  return Math.max(
    0,
    Math.min(meminfo("MemTotal", read), cgroupMemory(read, cgroupFolders)) - workerItselfBytes,
  );
}

/** The bytes that jobs may hold together. A fifth is left to the system and to errors in jobs' estimates. */
export function detectMemory(
  { count, topology }: Pick<Cores, "count" | "topology">,
  cgroupFolders: string[] = [],
  read: ReadSystemFile = systemFiles(),
): number {
  // Memory that other programs hold is not ours to budget.
  const available = meminfo("MemAvailable", read);
  const limit = cgroupMemory(read, cgroupFolders);
  // A container sees all of the host's memory. With no limit of its own, it takes the share that it has of the cores.
  const share = limit < meminfo("MemTotal", read) ? 1 : Math.min(1, count / topology.length);
  return Math.max(0, Math.floor((Math.min(available * share, limit) - workerItselfBytes) * 0.8));
}
