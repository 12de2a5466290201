import { lstat, opendir, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join, posix, relative } from "node:path";
import { bootId, type Mount, readMounts, unmountedPoints } from "@ffleet/host";
import { sha256 } from "../contents.ts";
import { isInside } from "../paths.ts";
import type { RootDescription } from "./records.ts";

const shareTypes =
  /^(nfs4?|cifs|smb3|ceph|lustre|beegfs|gpfs|fuse\.(sshfs|rclone|glusterfs|ceph-fuse|s3fs|gcsfuse|juicefs))$/;

const maxFiles = 8;
const maxFolders = 16;
const maxEntries = 32;

/** The top folder of the file system on which `path` is, or would be made, which is where the device changes. */
export async function mountPointOf(path: string): Promise<string> {
  const parent = dirname(path);
  if (parent === path) return path;
  const [own, above] = await Promise.all([path, parent].map((folder) => stat(folder).catch(() => undefined)));
  return own && above && own.dev !== above.dev ? path : mountPointOf(parent);
}

async function mountOf(path: string): Promise<Mount> {
  const above = readMounts().filter(({ point }) => isInside(path, point));
  // Of two at one point, the later one covers the earlier.
  const listed = above.sort((a, b) => a.point.length - b.point.length).at(-1);
  // Not every system has a table of mounts.
  return listed ?? { point: await mountPointOf(path), root: "/", type: "", source: "", options: [] };
}

function kindOf(type: string, inside: string): RootDescription["kind"] {
  if (shareTypes.test(type)) return "share";
  if (inside !== "/") return "folder";
  return type === "tmpfs" ? "memory" : "disk";
}

async function firstEntries(folder: string) {
  const entries = [];
  for await (const entry of await opendir(folder)) {
    if (!entry.name.startsWith(".")) entries.push(entry);
    if (entries.length === maxEntries) break;
  }
  return entries;
}

async function sizeOf(path: string): Promise<number | undefined> {
  return (await lstat(path).catch(() => undefined))?.size;
}

/** A few files from near the top, at a cost that does not grow with the root. */
async function sampleFiles(root: string): Promise<RootDescription["files"]> {
  const files = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of await firstEntries(join(root, folder)).catch(() => [])) {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory() && folders.length < maxFolders) folders.push(path);
      const bytes = entry.isFile() && (await sizeOf(join(root, path)));
      if (bytes) files.push({ path, bytes });
      if (files.length === maxFiles) return files;
    }
  }
  return files;
}

/** Only reads, so it works on a read-only root and leaves nothing on a mount point. `path` is `given` without links. */
export async function describeRoot(path: string, given: string): Promise<RootDescription> {
  const [{ type, source, point, root }, stats] = await Promise.all([
    mountOf(path),
    stat(path, { bigint: true }),
  ]);
  const inside = posix.join(root, relative(point, path));
  const kind = kindOf(type, inside);
  return {
    seat: `${hostname()}:${given}`,
    boot: bootId() ?? hostname(),
    kind,
    mountPoint: point,
    // A disk's device may have another name after a restart, and a share's address may hold a password.
    place: sha256(JSON.stringify([type, kind === "share" && source, inside])).slice(0, 16),
    inode: String(stats.ino),
    created: Number(stats.birthtimeMs),
    files: await sampleFiles(path),
  };
}

export async function holdsAny(root: string, files: RootDescription["files"]): Promise<boolean> {
  for (const { path, bytes } of files) if ((await sizeOf(join(root, path))) === bytes) return true;
  return false;
}

/** Whether /etc/fstab has a mount for this folder that is not mounted. */
export function awaitsMount(path: string): boolean {
  return unmountedPoints().some((point) => isInside(path, point));
}
