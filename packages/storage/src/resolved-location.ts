import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";

/** Where a location leads, in a form that compares equal however the location was spelt. */
export interface ResolvedLocation {
  /** The way to it from each folder above it. Folders go by their inodes, as one may be mounted in two places. */
  ways: string[];
  /** The inode of what is there now, links followed. */
  inode?: string;
}

async function inodeOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  // Some network file systems number no files.
  return stats && `${stats.dev}:${stats.ino || path}`;
}

/** `path` is free of links, but for its last segment. */
export async function resolvePath(path: string): Promise<ResolvedLocation> {
  const ways: string[] = [];
  for (let below = path, way = ""; dirname(below) !== below; below = dirname(below)) {
    way = `/${basename(below)}${way}`;
    const folder = await inodeOf(dirname(below));
    if (folder) ways.push(folder + way);
  }
  return { ways, inode: await inodeOf(path) };
}

/** A store that keeps its objects as files takes a doubled slash for one. */
export function resolveUrl(url: string): ResolvedLocation {
  return { ways: [url.replace(/\/+/g, "/")] };
}

const leadsThrough = (ways: string[], through: string[]) =>
  ways.some((way) => through.some((start) => `${way}/`.startsWith(`${start}/`)));

/** Whether `inner` has the name of `outer`, or one inside it. */
export function isAtOrIn(inner: ResolvedLocation, outer: ResolvedLocation): boolean {
  return leadsThrough(inner.ways, outer.ways);
}

/** Whether writing to one place would replace what is read from another: the file, its folder, or a file of that folder. */
export function wouldReplace(written: ResolvedLocation, read: ResolvedLocation): boolean {
  if (isAtOrIn(read, written)) return true;
  if (written.inode === undefined) return false;
  return written.inode === read.inode || isAtOrIn(written, read);
}
