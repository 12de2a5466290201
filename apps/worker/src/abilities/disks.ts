import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Troubles } from "@ffleet/routing";
import { freeBytes } from "@ffleet/storage";
import bytes from "bytes";

/** What may still be written to the disk that holds `path`, and what to say if that is too little. */
export async function measureDisk(path: string, minFree: number): Promise<Troubles["disks"][string]> {
  const free = await freeBytes(path);
  const problem = `the disk is too full: ${bytes(free)} is free, FFLEET_MIN_FREE is ${bytes(minFree)}`;
  return { spareBytes: free - minFree, problem };
}

/** The top folder of the file system on which `path` is, or would be made. It names the disk. */
export async function mountPointOf(path: string): Promise<string> {
  const parent = dirname(path);
  if (parent === path) return path;
  const [own, above] = await Promise.all([path, parent].map((folder) => stat(folder).catch(() => undefined)));
  return own && above && own.dev !== above.dev ? path : mountPointOf(parent);
}
