import { posix } from "node:path";
import { type Mount, readMounts } from "./mounts.ts";
import type { ReadSystemFile } from "./system-files.ts";

type Controller = "cpu" | "memory";

/** A controller belongs to its v1 hierarchy where there is one, and otherwise to the v2 hierarchy. */
function hierarchyOf(controller: Controller, read: ReadSystemFile): Mount | undefined {
  const mounts = readMounts(read);
  return (
    mounts.find(({ type, options }) => type === "cgroup" && options.includes(controller)) ??
    mounts.find(({ type }) => type === "cgroup2")
  );
}

/** This process's cgroup folder, last, and all above it: a limit on any of them holds. */
export function ownFolders(controller: Controller, read: ReadSystemFile): string[] {
  const mount = hierarchyOf(controller, read);
  if (!mount) return [];
  const wanted = mount.type === "cgroup" ? controller : "";
  const rows = [...(read("/proc/self/cgroup") ?? "").matchAll(/^\d+:([^:]*):(.*)$/gm)];
  const path = rows.find(([, controllers]) => controllers?.split(",").includes(wanted))?.[2] ?? "/";
  // A container sees only its own part of the hierarchy, which starts at the mount's root.
  const inside = posix.relative(mount.root, path);
  const steps = inside.startsWith("..") ? [] : inside.split("/").filter(Boolean);
  return [mount.point, ...steps.map((_, depth) => posix.join(mount.point, ...steps.slice(0, depth + 1)))];
}

/** "max", -1 and a missing file all mean no limit. */
function limit(value: number): number {
  return value > 0 ? value : Infinity;
}

/** The cores' worth of CPU time that this process's cgroups allow. */
export function cpuQuota(read: ReadSystemFile): number {
  const quotas = ownFolders("cpu", read).map((folder) => {
    const [quota, period] = read(`${folder}/cpu.max`)?.split(" ") ?? [
      read(`${folder}/cpu.cfs_quota_us`),
      read(`${folder}/cpu.cfs_period_us`),
    ];
    return limit(Number(quota) / Number(period));
  });
  return Math.min(...quotas);
}

/** The bytes that this process's cgroups, and any further ones, allow. */
export function cgroupMemory(read: ReadSystemFile, furtherFolders: string[] = []): number {
  const files = ["memory.max", "memory.high", "memory.limit_in_bytes"];
  const folders = [...ownFolders("memory", read), ...furtherFolders];
  return Math.min(
    ...folders.flatMap((folder) => files.map((file) => limit(Number(read(`${folder}/${file}`))))),
  );
}
