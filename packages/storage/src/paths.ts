import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { shared } from "./shared-calls.ts";

/** Holds staging and receipts, beside the outputs and so on their file system. */
export const hiddenFolder = ".ffleet";

/** Whether `path` is `folder` or lies in it. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Resolves the symlinks in as much of a path as can be reached. What stops it there stops any later use too. */
export async function resolveLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    return dirname(path) === path ? path : join(await resolveLinks(dirname(path)), basename(path));
  }
}

/** As `resolveLinks`, for a folder that several jobs may have in common. */
export const resolveFolder = shared(resolveLinks);
