import { type ReadSystemFile, systemFiles } from "./system-files.ts";

export interface Mount {
  /** Where it is mounted. */
  point: string;
  /** The folder of the file system that appears there. */
  root: string;
  type: string;
  /** Its device, or the address of a share. */
  source: string;
  options: string[];
}

function unescapeOctal(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}

/** This process's mounts on Linux; none elsewhere. */
export function readMounts(read: ReadSystemFile = systemFiles()): Mount[] {
  const rows = (read("/proc/self/mountinfo") ?? "").matchAll(
    /^\S+ \S+ \S+ (\S+) (\S+) .*? - (\S+) (\S*) (\S+)$/gm,
  );
  return [...rows].map(([, root = "", point = "", type = "", source = "", options = ""]) => ({
    point: unescapeOctal(point),
    root: unescapeOctal(root),
    type,
    source,
    options: options.split(","),
  }));
}

/** The mount points in /etc/fstab at which nothing is mounted. */
export function unmountedPoints(read: ReadSystemFile = systemFiles()): string[] {
  const mounted = new Set(readMounts(read).map(({ point }) => point));
  if (mounted.size === 0) return [];
  const rows = (read("/etc/fstab") ?? "").matchAll(/^[ \t]*[^#\s]\S*[ \t]+(\/\S*?)\/*[ \t]/gm);
  const points = [...rows].map(([, point = ""]) => unescapeOctal(point));
  // In a chroot, nothing is listed at the top.
  return points.filter((point) => point !== "/" && !mounted.has(point));
}

/** On Linux, the same for all containers of a machine until it restarts. */
export function bootId(): string | undefined {
  return systemFiles()("/proc/sys/kernel/random/boot_id");
}
