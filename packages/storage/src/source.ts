import type { Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { FleetError, hasCode, messageOf } from "@ffleet/job";
import { hashFile, sampleFile } from "./contents.ts";
import type { Roots } from "./roots.ts";

/** A file that a job reads, as it was when the job began. */
export interface Source {
  location: string;
  /** What ffmpeg opens. */
  path: string;
  /** Of a local file. */
  stats?: Stats;
  /** Of a remote one. */
  url?: string;
  /** The same on every host for as long as the file is the same. */
  identity: { name: string; bytes: number; modified?: number; tag?: string };
  isUnchanged(): Promise<boolean>;
  /** Stricter than `isUnchanged`: not even its owner or its number of links has changed. */
  isUntouched?(): Promise<boolean>;
  /** A hash of all its bytes, which are read once at most. Undefined for a remote file whose server gives none. */
  digest(): Promise<string | undefined>;
  /** Spares `digest` its reading, where a receipt vouches for this very file. */
  learnDigest?(digest: string): void;
  /** A hash of a few blocks of a local file. */
  sample?(): Promise<string>;
  /** Keeps the file readable at `path` until the returned function is called, and tells of a read that failed. */
  hold?(onFailure: (error: Error) => void): () => void;
}

function whyUnusable(stats: Stats): string | undefined {
  if (stats.isDirectory()) return "is a folder, not a file";
  if (stats.isFIFO()) return "is a named pipe (FIFO), not a file";
  if (!stats.isFile()) return "is a device or a socket, not a file";
  return stats.size === 0 ? "is empty" : undefined;
}

export async function openSource(roots: Roots, location: string): Promise<Source> {
  const path = await roots.resolveInput(location);
  let stats: Stats;
  try {
    stats = await stat(path);
    await access(path, constants.R_OK);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR"))
      throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
    const code = hasCode(error, "EACCES", "ELOOP", "ENAMETOOLONG") ? "INPUT_UNREADABLE" : "STORAGE_FAILED";
    throw new FleetError(code, `${location} cannot be read: ${messageOf(error)}`);
  }
  const problem = whyUnusable(stats);
  if (problem) throw new FleetError("INPUT_UNREADABLE", `${location} ${problem}`);
  const identity = { name: roots.locationOf(path), bytes: stats.size, modified: Math.floor(stats.mtimeMs) };
  const hash = (signal: AbortSignal) => hashFile(path, stats.size, signal);
  const sample = () => sampleFile(path, stats.size);
  return localSource({ location, path, stats, identity, sample }, hash);
}

export function localSource(
  found: Pick<Source, "location" | "path" | "identity" | "sample"> & { stats: Stats },
  hash: (signal: AbortSignal) => Promise<string>,
): Source {
  const { path, stats } = found;
  const released = new AbortController();
  let digest: Promise<string> | undefined;
  async function stillHas(...fields: (keyof Stats)[]): Promise<boolean> {
    const now = await stat(path).catch(() => undefined);
    return fields.every((field) => now?.[field] === stats[field]);
  }
  return {
    ...found,
    isUnchanged: () => stillHas("size", "mtimeMs", "ino"),
    isUntouched: () => stillHas("size", "mtimeMs", "ino", "ctimeMs"),
    digest() {
      digest ??= hash(released.signal);
      // The job's next output may be able to read it.
      digest.catch(() => (digest = undefined));
      return digest;
    },
    learnDigest(known) {
      digest ??= Promise.resolve(known);
    },
    hold: () => () => released.abort(),
  };
}

export function inputChanged(location: string): FleetError {
  return new FleetError("INPUT_CHANGED", `${location} changed while it was being read`);
}

export async function assertUnchanged(source: Source): Promise<void> {
  if (!(await source.isUnchanged())) throw inputChanged(source.location);
}
