import { createHash } from "node:crypto";
import { type FileHandle, lstat, open, readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { hasCode, ignoring } from "@ffleet/job";

/** What is at a path: one file, or the files of a folder. */
export interface Contents {
  path: string;
  isFolder: boolean;
  /** Relative to `path` with forward slashes, sorted; for a single file, just "". */
  files: string[];
  bytes: number;
  /** The latest modification time among the files. */
  modified: number;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Undefined when nothing is there. */
export async function readContents(path: string): Promise<Contents | undefined> {
  const top = await lstat(path).catch(ignoring("ENOENT"));
  if (!top) return undefined;
  if (!top.isDirectory())
    return { path, isFolder: false, files: [""], bytes: top.size, modified: top.mtimeMs };

  const contents: Contents = { path, isFolder: true, files: [], bytes: 0, modified: 0 };
  for (const name of (await readdir(path, { recursive: true })).sort()) {
    const stats = await lstat(join(path, name));
    if (stats.isDirectory()) continue;
    contents.files.push(name.split(sep).join("/"));
    contents.bytes += stats.size;
    contents.modified = Math.max(contents.modified, stats.mtimeMs);
  }
  return contents;
}

/** For a folder that is being written to, and may go while it is measured. */
export async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const found = await Promise.all(names.map((name) => lstat(join(folder, name)).catch(() => undefined)));
  return found.reduce((bytes, stats) => bytes + (stats?.isFile() ? stats.size : 0), 0);
}

export async function hashFile(path: string, bytes: number, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  // One block serves every read. A stream would allocate one for each, and leave it to be collected.
  const block = Buffer.allocUnsafe(Math.min(bytes + 1, 2 ** 20));
  const file = await open(path);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { bytesRead } = await file.read(block);
      if (bytesRead === 0) return hash.digest("hex");
      hash.update(block.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}

const sampleBytes = 16_384;

/** Five blocks of a file, from its start to its end. */
export async function readSample(file: FileHandle, bytes: number): Promise<Buffer[]> {
  const reads = [0, 0.25, 0.5, 0.75, 1].map((place) => {
    const position = Math.floor(Math.max(0, bytes - sampleBytes) * place);
    return file.read(Buffer.alloc(sampleBytes), 0, sampleBytes, position);
  });
  return (await Promise.all(reads)).map(({ buffer }) => buffer);
}

export async function sampleFile(path: string, bytes: number): Promise<string> {
  const file = await open(path);
  return hashSample(await readSample(file, bytes).finally(() => file.close()));
}

export function hashSample(blocks: Buffer[]): string {
  return createHash("sha256").update(Buffer.concat(blocks)).digest("hex").slice(0, 32);
}

/** A file's SHA-256. A folder's is that of the lines which `sha256sum` prints for its sorted files. */
export async function hashContents({ path, isFolder, files, bytes }: Contents): Promise<string> {
  if (!isFolder) return hashFile(path, bytes);
  const named = files.map((name) => ({ name, path: join(path, name) }));
  return hashListing(named, bytes);
}

/** `bytes` is the size of them all. */
export async function hashListing(files: { name: string; path: string }[], bytes: number): Promise<string> {
  let listing = "";
  for (const { name, path } of files) listing += `${await hashFile(path, bytes)}  ${name}\n`;
  return sha256(listing);
}

/** Waits until a file or a folder's entry list is on disk, so that a power cut cannot undo a success. */
export async function flush(path: string, kind: "file" | "folder"): Promise<void> {
  if (kind === "folder" && process.platform === "win32") return;
  const handle = await open(path, kind === "file" ? "r+" : "r");
  try {
    await handle.sync();
  } catch (error) {
    // Some network file systems cannot flush a folder.
    if (kind === "file" || !hasCode(error, "EINVAL", "ENOTSUP")) throw error;
  } finally {
    await handle.close();
  }
}
