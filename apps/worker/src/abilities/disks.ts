import type { Troubles } from "@ffleet/routing";
import { freeBytes, mountPointOf, type Storage } from "@ffleet/storage";
import bytes from "bytes";
import type { Host } from "../host.ts";

/** The cache of remote files shrinks as its disk fills, so what it takes is as good as free. */
async function cachedBytes(path: string, { remote }: Storage): Promise<number> {
  if (!remote?.cache.bytes) return 0;
  const [disk, cacheDisk] = await Promise.all([path, remote.cache.folder].map(mountPointOf));
  return disk === cacheDisk ? remote.cache.bytes : 0;
}

/** What may still be written to the disk that holds `path`, and what to say if that is too little. */
export async function measureDisk(
  path: string,
  { settings, storage }: Host,
): Promise<Troubles["disks"][string]> {
  const minFree = settings.FFLEET_MIN_FREE;
  const free = (await freeBytes(path)) + (await cachedBytes(path, storage));
  const problem = `the disk is too full: ${bytes(free)} is free, FFLEET_MIN_FREE is ${bytes(minFree)}`;
  return { spareBytes: free - minFree, problem };
}
