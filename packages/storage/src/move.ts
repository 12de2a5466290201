import { copyFile, link, lstat, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hasCode } from "@ffleet/job";
import type { Contents } from "./contents.ts";

/** What exFAT, SMB and FUSE mounts answer to `link`. */
function lacksHardLinks(error: unknown): boolean {
  return hasCode(error, "EPERM", "ENOTSUP", "ENOSYS", "EMLINK", "EINVAL", "EISDIR");
}

/** Moves contents to a name that is free, in one step. Returns false if the name is taken. */
export async function moveIfFree(
  { path, isFolder }: Pick<Contents, "path" | "isFolder">,
  to: string,
): Promise<boolean> {
  try {
    // Renaming a folder replaces only an empty one.
    await (isFolder ? rename(path, to) : link(path, to));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST", "ENOTEMPTY", "ENOTDIR")) return false;
    if (isFolder || !lacksHardLinks(error)) throw error;
  }
  if (await lstat(to).catch(() => undefined)) return false;
  await rename(path, to);
  return true;
}

/** Moves contents over what is at `to`. A folder cannot replace one in a step, so the old one goes to `scratch`. */
export async function moveOver({ path, isFolder }: Contents, to: string, scratch: string): Promise<void> {
  if (!isFolder) return rename(path, to);
  const aside = join(scratch, "replaced");
  await rename(to, aside);
  await rename(path, to).catch(async (error: unknown) => {
    await rename(aside, to);
    throw error;
  });
}

/** Gives a file a second name, at no cost in space where there are hard links. */
export async function linkOrCopy(path: string, to: string): Promise<"linked" | "copied"> {
  try {
    await link(path, to);
    return "linked";
  } catch (error) {
    if (!lacksHardLinks(error)) throw error;
  }
  await copyFile(path, to);
  return "copied";
}

/** Gives a folder's files a second home. */
export async function duplicateFolder({ path, files }: Contents, to: string): Promise<void> {
  for (const name of files) {
    await mkdir(dirname(join(to, name)), { recursive: true });
    await linkOrCopy(join(path, name), join(to, name));
  }
}
