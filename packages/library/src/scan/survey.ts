import { dirname, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { isVideoName, type MediaFile, stampOf } from "@ffleet/folders";
import { hasCode, messageOf } from "@ffleet/job";
import { shrunkFrom } from "@ffleet/storage";
import pMap from "p-map";
import { admit, foresee } from "../catalog/admit.ts";
import { type Folder, foldersAround } from "../catalog/catalog.ts";
import { hasOutput } from "../catalog/conversion.ts";
import { type Entry, idOf, isOf, isUntouched, type SourceFile } from "../catalog/entry.ts";
import { Examiner } from "../catalog/examiner.ts";
import { type LibraryContext, statIfThere } from "../context.ts";
import type { ScanOptions } from "../types.ts";
import { excluder, isInWorkFolder, isSample } from "./left-out.ts";

/** A probe mostly waits for the disk, and more at once would slow a viewer who reads from it. */
const probesAtOnce = 4;

/** A file that was written to this lately is given a moment, to show whether it still grows. */
const young = { ms: 10_000, waitMs: 1000 };

const unfinished = "it is still being downloaded or copied";

export interface FolderContents {
  folder: Folder;
  files: MediaFile[];
  /** A watch knows which of them still grow. A scan has to find out. */
  growing?: Set<MediaFile>;
}

/** The library's entries for a folder's videos, and why the other videos have none. */
export interface Survey {
  entries: Entry[];
  skipped: { path: string; reason: string }[];
  /** The entries of those skipped files that cannot be read. */
  broken: Entry[];
  /** The ids of the entries whose files were found under other names. */
  moved: Set<string>;
  /** The MP4s that made way for theirs. */
  displaced: string[];
}

async function stillGrowing(sourceFiles: SourceFile[]): Promise<Set<SourceFile>> {
  const recent = sourceFiles.filter(({ modified }) => Math.abs(Date.now() - modified) < young.ms);
  if (recent.length > 0) await sleep(young.waitMs);
  const growing = new Set<SourceFile>();
  for (const file of recent) if (!isOf(file, stampOf(await statIfThere(file.source)))) growing.add(file);
  return growing;
}

/**
 * Finds the entry that one of the `unknown` files may have had before it was renamed or moved. Each is given out once,
 * and where a file has its very time, only to such a one.
 */
function renameFinder(known: Entry[], unknown: SourceFile[]) {
  const times = new Set(unknown.map(({ bytes, modified }) => [bytes, modified].join()));
  const mark = ({ bytes, fingerprint }: Entry, modified?: number) => [bytes, fingerprint, modified].join();
  const byMark = new Map<string, Entry[]>();
  for (const entry of known) {
    const key = mark(entry, times.has([entry.bytes, entry.modified].join()) ? entry.modified : undefined);
    byMark.set(key, [...(byMark.get(key) ?? []).slice(-8), entry]);
  }
  const byOriginal = new Map(known.map((entry) => [entry.knownAs, entry]));
  const taken = new Set<Entry>();
  return async (entry: Entry) => {
    // Shrinking may have given it another extension, and restoring its original takes that back.
    const isOriginal = await shrunkFrom(entry.source);
    const originals = isOriginal
      ? known.filter(({ source }) => dirname(source) === dirname(entry.source) && isOriginal(source))
      : [];
    const alike = [mark(entry, entry.modified), mark(entry)].flatMap((key) => byMark.get(key) ?? []);
    const shrunk = byOriginal.get(entry.fingerprint) ?? [];
    for (const other of originals.concat(alike, shrunk)) {
      if ((await statIfThere(other.source)) || taken.has(other)) continue;
      taken.add(other);
      return other;
    }
    return undefined;
  };
}

/** Probes only what is new or has changed, and records each result at once, so a restart loses none. */
export async function survey(
  context: LibraryContext,
  contents: FolderContents,
  known: Entry[],
  scan: ScanOptions,
): Promise<Survey> {
  const { folder, files, growing } = contents;
  const folders = [folder, ...(await context.catalog.folders.all())];
  const byId = new Map(known.map((entry) => [entry.id, entry]));
  const isExcluded = excluder(scan.exclude ?? []);
  const { entries, skipped, broken, moved, displaced }: Survey = {
    entries: [],
    skipped: [],
    broken: [],
    moved: new Set(),
    displaced: [],
  };

  function whyNotNow(file: MediaFile, entry: Entry | undefined): string | undefined {
    if (isExcluded(file.relative) && !entry?.isWanted) return "it is excluded";
    if (foldersAround(file.real, folders).length === 0)
      return `it is a link to ${file.real}, outside the library`;
    if (isOf(entry, file) && entry?.isWanted) return undefined;
    const isGrowing = growing?.has(file) && !isOf(entry, file);
    return isGrowing || file.isDownloading || isInWorkFolder(file.relative) ? unfinished : undefined;
  }

  function accept(entry: Entry): void {
    const { verdict, source: path } = entry;
    if (verdict.need === "impossible") broken.push(entry);
    if (verdict.need === "impossible") skipped.push({ path, reason: verdict.reason });
    else if (isSample(entry) && !entry.isWanted) skipped.push({ path, reason: "it is a sample" });
    else entries.push(entry);
  }

  const unknown: SourceFile[] = [];
  const seen = new Set<string>();
  for (const file of files.filter(({ relative }) => isVideoName(relative))) {
    const { real: source, bytes, modified, changed } = file;
    const sourceFile = { source, bytes, modified, changed };
    const entry = byId.get(idOf(file.real));
    const reason = whyNotNow(file, entry);
    if (reason) skipped.push({ path: join(folder.path, file.relative), reason });
    if (reason || seen.has(file.real)) continue;
    seen.add(file.real);
    const fitsOptions = entry?.output === undefined || isDeepStrictEqual(entry.options, folder.options);
    if (entry && isUntouched(entry, sourceFile) && (fitsOptions || (await hasOutput(context, entry))))
      accept(entry);
    else unknown.push(sourceFile);
  }

  const changing = growing ? undefined : await stillGrowing(unknown);
  const examiner = new Examiner(context.processes);
  const findFormer = renameFinder(known, unknown);
  async function examine(sourceFile: SourceFile): Promise<void> {
    if (changing?.has(sourceFile)) throw new Error(unfinished);
    const entry = await examiner.examine(sourceFile, folder.options);
    const arrival = await foresee(context, entry, { gone: await findFormer(entry), signal: scan.signal });
    if (arrival.former) moved.add(arrival.former.id);
    if (arrival.displaced) displaced.push(arrival.displaced);
    if (scan.dryRun) return accept(arrival.entry);
    const [outermost = folder] = foldersAround(entry.source, folders);
    accept(await admit(context, arrival, relative(outermost.path, entry.source)));
  }

  let done = 0;
  const tryToExamine = async (sourceFile: SourceFile) => {
    await examine(sourceFile).catch((error: unknown) => {
      // Without ffprobe, or without a place for its results, every other file would fail too.
      const isOurs =
        error instanceof Error &&
        "path" in error &&
        String(error.path).startsWith(join(context.out, ".ffleet"));
      if (isOurs || hasCode(error, "INVALID_SETTINGS", "ENOSPC")) throw error;
      skipped.push({ path: sourceFile.source, reason: messageOf(error) });
    });
    scan.onProgress?.(++done, unknown.length);
  };
  await pMap(unknown, tryToExamine, { concurrency: probesAtOnce, signal: scan.signal });
  return { entries, skipped, broken, moved, displaced };
}
