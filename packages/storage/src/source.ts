import type { Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { FleetError, hasCode, messageOf } from "@ffleet/job";
import { hashContents, hashFile, readContents, sampleFile } from "./contents.ts";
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
}

function whyUnusable(stats: Stats): string | undefined {
  if (stats.isDirectory()) return "is a folder, not a file";
  if (stats.isFIFO()) return "is a named pipe (FIFO), not a file";
  if (!stats.isFile()) return "is a device or a socket, not a file";
  return stats.size === 0 ? "is empty" : undefined;
}

export async function openSource(roots: Roots, location: string, signal?: AbortSignal): Promise<Source> {
  const path = await roots.resolveInput(location);
  const [stats] = await Promise.all([stat(path), access(path, constants.R_OK)]).catch((error: unknown) => {
    if (hasCode(error, "ENOENT", "ENOTDIR"))
      throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
    const code = hasCode(error, "EACCES", "ELOOP", "ENAMETOOLONG") ? "INPUT_UNREADABLE" : "STORAGE_FAILED";
    throw new FleetError(code, `${location} cannot be read: ${messageOf(error)}`);
  });
  const problem = whyUnusable(stats);
  if (problem) throw new FleetError("INPUT_UNREADABLE", `${location} ${problem}`);
  const identity = { name: roots.locationOf(path), bytes: stats.size, modified: Math.floor(stats.mtimeMs) };
  const sample = () => sampleFile(path, stats.size);
  return localSource({ location, path, stats, identity, sample }, () => hashFile(path, stats.size, signal));
}

/** As `openSource`, for a folder that is read as a whole. Its identity is that of its files. */
export async function openFolderSource(roots: Roots, location: string): Promise<Source> {
  const path = await roots.resolveInput(location);
  const contents = await readContents(path);
  if (!contents) throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
  if (!contents.isFolder) throw new FleetError("INPUT_UNREADABLE", `${location} is a file, not a folder`);
  const { bytes, modified } = contents;
  const identity = { name: roots.locationOf(path), bytes, modified: Math.floor(modified) };
  return localSource({ location, path, stats: await stat(path), identity }, () => hashContents(contents));
}

function localSource(
  found: Pick<Source, "location" | "path" | "identity" | "sample"> & { stats: Stats },
  hash: () => Promise<string>,
): Source {
  const { path, stats } = found;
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
      digest ??= hash();
      // The job's next output may be able to read it.
      digest.catch(() => (digest = undefined));
      return digest;
    },
    learnDigest(known) {
      digest ??= Promise.resolve(known);
    },
  };
}

export function inputChanged(location: string): FleetError {
  return new FleetError("INPUT_CHANGED", `${location} changed while it was being read`);
}

export async function assertUnchanged(source: Source): Promise<void> {
  if (!(await source.isUnchanged())) throw inputChanged(source.location);
}
