import type { Stats } from "node:fs";
import { lstat, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { FleetError, hasCode, ignoring, messageOf } from "@ffleet/job";
import * as z from "zod";
import { flushFolder, hashFile, sampleFile } from "../contents.ts";
import type { KeptNote } from "../kept.ts";
import { moveIfFree } from "../move.ts";
import { hiddenFolder, resolveLinks } from "../paths.ts";
import { writeRecord } from "../receipts.ts";

// Each original has a folder in `.ffleet/originals`, beside its former place. The folder appears whole, with the file
// under its own name and a record of what replaced it. It goes only once it no longer holds the file.

const recordName = ".replaced.json";

const fileName = z.string().refine((name) => name === basename(name) && !/^\.{0,2}$/.test(name));

const record = z.object({
  format: z.literal(1),
  name: fileName,
  replacedAt: z.iso.datetime(),
  result: z.object({ name: fileName, bytes: z.int(), sha256: z.string() }),
});

export interface Original {
  /** Where it was. */
  path: string;
  /** Where it is. */
  stored: string;
  stats: Stats;
  replacedAt: string;
  /** What took its place. */
  result: { path: string; bytes: number; sha256: string };
}

export const lstatIfThere = (path: string) => lstat(path).catch(ignoring("ENOENT"));

/** Whether two names are links to one file. Some network file systems give every file the same number. */
export const areLinked = (a: Stats, b: Stats | undefined) =>
  a.nlink > 1 && a.ino === b?.ino && a.dev === b.dev;

/** A link there could lead a worker out of its roots, or a purge to files that are not ffleet's. */
async function shelfOf(folder: string): Promise<string> {
  const shelf = join(await resolveLinks(folder), hiddenFolder, "originals");
  if ((await resolveLinks(shelf)) === shelf) return shelf;
  throw new FleetError("OUTSIDE_ROOTS", `${shelf} leads through a symlink, and must be a real folder`);
}

/** Makes `draft`, which holds the file that is at `path`, the home of that original. */
export async function shelve(draft: string, path: string, result: Original["result"]): Promise<void> {
  const replacedAt = new Date().toISOString();
  const { bytes, sha256 } = result;
  const written: z.input<typeof record> = {
    format: 1,
    name: basename(path),
    replacedAt,
    result: { name: basename(result.path), bytes, sha256 },
  };
  await writeFile(join(draft, recordName), JSON.stringify(written), { flush: true });
  await flushFolder(draft);
  const shelf = await shelfOf(dirname(path));
  await mkdir(shelf, { recursive: true });
  await rename(draft, join(shelf, `${replacedAt.replaceAll(":", "")}-${sha256.slice(0, 8)}`));
  for (const folder of [shelf, dirname(shelf), dirname(path)]) await flushFolder(folder);
}

/** The originals of one folder's files, the oldest first. */
export async function originalsIn(folder: string): Promise<Original[]> {
  const shelf = await shelfOf(folder);
  const found: Original[] = [];
  for (const entry of await readdir(shelf, { withFileTypes: true }).catch(() => [])) {
    const home = join(shelf, entry.name);
    const json = await readFile(join(home, recordName), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    const { data } = record.safeParse(json);
    const stats = data && entry.isDirectory() && (await lstatIfThere(join(home, data.name)));
    if (!data || !stats) continue;
    const { name, ...result } = data.result;
    const [path, stored] = [join(folder, data.name), join(home, data.name)];
    found.push({
      path,
      stored,
      stats,
      replacedAt: data.replacedAt,
      result: { ...result, path: join(folder, name) },
    });
  }
  return found.sort((a, b) => (a.replacedAt < b.replacedAt ? -1 : 1));
}

/** The originals in a folder and below. Links to folders are followed, as a search for media does, but each once. */
export async function* findOriginals(
  folder: string,
  onUnreadable: (problem: string) => void,
  seen = new Set<string>(),
): AsyncGenerator<Original> {
  const real = await resolveLinks(folder);
  if (seen.has(real)) return;
  seen.add(real);
  try {
    const entries = await readdir(folder, { withFileTypes: true });
    yield* await originalsIn(folder);
    for (const entry of entries.filter((entry) => !entry.isFile() && !entry.name.startsWith(".")))
      yield* findOriginals(join(folder, entry.name), onUnreadable, seen);
  } catch (error) {
    if (!hasCode(error, "ENOTDIR")) onUnreadable(messageOf(error));
  }
}

/** Whether its result is in place, byte for byte. That takes a reading of it. */
export async function isReplaced({ result: { path, bytes, sha256 } }: Original): Promise<boolean> {
  const stats = await lstatIfThere(path);
  return stats?.isFile() === true && stats.size === bytes && (await hashFile(path, bytes)) === sha256;
}

/** Deletes an original. Its record goes last, so that a crash leaves no file that no list shows. */
export async function purgeOriginal({ stored }: Original): Promise<void> {
  await rm(stored, { force: true });
  await rm(dirname(stored), { recursive: true, force: true });
}

/** Puts back the latest original of the file at `path`, which is either name of it, and deletes what replaced it. */
export async function restoreOriginal(path: string): Promise<Original> {
  const isAsked = (one: Original) => one.path === path || one.result.path === path;
  const original = (await originalsIn(dirname(path))).findLast(isAsked);
  if (!original) throw new FleetError("INPUT_NOT_FOUND", `ffleet keeps no original of ${path}`);
  const { stored, stats, result } = original;
  const hasResult = await isReplaced(original);
  const isOver = hasResult && result.path === original.path;
  const there = await lstatIfThere(original.path);
  const occupied = () =>
    new FleetError(
      "OUTPUT_EXISTS",
      `${original.path} is not the file that ffleet put there, and would be lost; move it away first`,
    );
  if (there && !isOver && !areLinked(stats, there)) throw occupied();

  // First, or a watcher would have it replaced again.
  const input = { bytes: stats.size, stamps: [], sample: await sampleFile(stored, stats.size) };
  const note: KeptNote = { format: 1, input, reason: "its original was restored" };
  await writeRecord(result.path, "kept", note, dirname(stored));

  if (isOver) await rename(stored, original.path);
  else if (!there && !(await moveIfFree({ path: stored, isFolder: false }, original.path))) throw occupied();
  await flushFolder(dirname(original.path));
  if (hasResult && !isOver) await rm(result.path);
  await purgeOriginal(original);
  return original;
}
