import { createHash } from "node:crypto";
import { type FileHandle, lstat, open, readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { ignoring } from "@ffleet/job";
import pMap from "p-map";
import { shared } from "./shared-calls.ts";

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

async function withOpen<T>(path: string, flags: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, flags);
  return use(file).finally(() => file.close());
}

async function hashOpenFile(file: FileHandle, bytes: number, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  // One block serves every read. A stream would allocate one for each, and leave it to be collected.
  const block = Buffer.allocUnsafe(Math.min(bytes + 1, 2 ** 20));
  for (let left = bytes; ; ) {
    signal?.throwIfAborted();
    const { bytesRead } = await file.read(block);
    hash.update(block.subarray(0, bytesRead));
    left -= bytesRead;
    if (bytesRead === 0 || (left === 0 && bytesRead < block.length)) return hash.digest("hex");
  }
}

export function hashFile(path: string, bytes: number, signal?: AbortSignal): Promise<string> {
  return withOpen(path, "r", (file) => hashOpenFile(file, bytes, signal));
}

/** As `hashFile` and `flushFile` at once. */
export async function hashAndFlush(path: string, bytes: number): Promise<string> {
  const [hash] = await withOpen(path, "r+", (file) => Promise.all([hashOpenFile(file, bytes), file.sync()]));
  return hash;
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
  return hashSample(await withOpen(path, "r", (file) => readSample(file, bytes)));
}

export function hashSample(blocks: Buffer[]): string {
  return createHash("sha256").update(Buffer.concat(blocks)).digest("hex").slice(0, 32);
}

/** A file's SHA-256. A folder's is that of the lines which `sha256sum` prints for its sorted files. */
export function hashContents({ path, isFolder, files, bytes }: Contents, hash = hashFile): Promise<string> {
  const named = files.map((name) => ({ name, path: join(path, name) }));
  return isFolder ? hashListing(named, bytes, hash) : hash(path, bytes);
}

/** `bytes` is the size of them all. */
export async function hashListing(files: { name: string; path: string }[], bytes: number, hash = hashFile) {
  // Several at once, as a file system commits the flushes that wait together in one go.
  const lines = pMap(files, async ({ name, path }) => `${await hash(path, bytes)}  ${name}\n`, {
    concurrency: 3,
  });
  return sha256((await lines).join(""));
}

/** Waits until a file is on disk, so that a power cut cannot undo a success. */
export function flushFile(path: string): Promise<void> {
  return withOpen(path, "r+", (file) => file.sync());
}

/** The same for a folder's list of entries, which Windows and some network file systems cannot flush. */
export const flushFolder = shared(async (path) => {
  if (process.platform !== "win32")
    await withOpen(path, "r", (folder) => folder.sync().catch(ignoring("EINVAL", "ENOTSUP")));
});
