import { realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { findMedia, type Search } from "@ffleet/folders";
import { FleetError, resolveRecipe } from "@ffleet/job";
import { isInside, removeOutput } from "@ffleet/storage";
import pMap, { pMapSkip } from "p-map";
import type { Folder } from "../catalog/catalog.ts";
import { noteReplaced } from "../catalog/conversion.ts";
import { type Entry, idOf } from "../catalog/entry.ts";
import { type LibraryContext, statIfThere } from "../context.ts";
import { sortStreams } from "../disk-streams.ts";
import type { FileState } from "../queueing/due-jobs.ts";
import { replayAfterOutages } from "../queueing/outages.ts";
import { fileStateOf, reconcile } from "../queueing/reconcile.ts";
import type { Finding, Removal, ScanOptions, ScanReport } from "../types.ts";
import { prune } from "./prune.ts";
import { type FolderContents, type Survey, survey } from "./survey.ts";
import { upgradeReceipts } from "./upgrade.ts";

const concurrency = 16;

/** Checks what a scan was given, before any file is looked at. */
export async function openFolder(
  { out }: LibraryContext,
  given: string,
  { options = {} }: ScanOptions,
): Promise<Folder> {
  const refuse = (message: string) => new FleetError("INVALID_JOB", message);
  const cut = ["start", "duration", "pictureFrom", "subtitles", "watermark", "seekable"].find(
    (name) => name in options,
  );
  if (cut) throw refuse(`options.${cut}: a library converts each video whole, so it cannot use this option`);
  resolveRecipe({ preset: "web", options });
  if (!(await stat(given).catch(() => undefined))?.isDirectory())
    throw refuse(`expected a folder to scan, got ${given}`);
  if ((await statIfThere(out))?.isDirectory() === false)
    throw refuse(`out: expected a folder, got the file ${out}`);
  const path = await realpath(given);
  if (isInside(path, out))
    throw refuse(`out: expected a separate folder, got one that is, or contains, ${path}`);
  return { path, options: JSON.parse(JSON.stringify(options)) };
}

function findingOf({ out }: LibraryContext, { entry, hasOutput, job }: FileState): Finding {
  const { source: path, verdict } = entry;
  if (verdict.need !== "remux" && verdict.need !== "transcode") return { path, status: "playable" };
  const output = entry.output && join(out, entry.output);
  if (hasOutput) return { path, status: "converted", output };
  const { id, state, error } = job ?? {};
  if (state === "failed")
    return { path, status: "failed", reason: `job ${id}: ${error?.code}: ${error?.message}` };
  return { path, status: verdict.need, output, estimatedBytes: verdict.estimatedBytes };
}

function replacement({ out }: LibraryContext, { entry, hasOutput }: FileState): Removal[] {
  if (hasOutput || entry.output === undefined || entry.replaces === undefined) return [];
  const reason = "its source has changed; it stays until the new MP4 is verified";
  return [{ path: join(out, entry.output), reason }];
}

/** The folder's entries that are missing or were skipped. One that another process added meanwhile is neither. */
async function findAbsent(
  { catalog }: LibraryContext,
  folder: Folder,
  { entries, broken, skipped, moved }: Survey,
) {
  const found = new Set([...[...entries, ...broken].map(({ id }) => id), ...moved]);
  const passedOver = new Set(skipped.map(({ path }) => path));
  const others = (await catalog.entries.all()).filter(
    ({ id, source }) => !found.has(id) && isInside(source, folder.path),
  );
  const isMissing = ({ source }: Entry) =>
    statIfThere(source).then(
      (stats) => !stats,
      () => false,
    );
  const missing = await pMap(others, async (entry) => ((await isMissing(entry)) ? entry : pMapSkip), {
    concurrency,
  });
  const leftOut = others.filter(({ source, isWanted }) => passedOver.has(source) && !isWanted);
  return { missing, leftOut };
}

async function queue(
  context: LibraryContext,
  { entries: found, broken }: Survey,
  absent: Record<"missing" | "leftOut", Entry[]>,
) {
  const mark = async (entry: Entry, isLeftOut: boolean, isAway = false) => {
    if ((entry.isLeftOut ?? false) === isLeftOut && (entry.isAway ?? false) === isAway) return entry;
    const latest = await context.catalog.entries.read(entry.id);
    if (latest) await context.catalog.save({ ...latest, isLeftOut, isAway });
    return { ...(latest ?? entry), isLeftOut, isAway };
  };
  await pMap(absent.missing, (entry) => mark(entry, true, true), { concurrency });
  await pMap(absent.leftOut, (entry) => mark(entry, true), { concurrency });
  await pMap(broken, (entry) => mark(entry, false), { concurrency });
  const entries = await pMap(found, (entry) => mark(entry, false), { concurrency });
  await pMap(entries, (entry) => noteReplaced(context, entry), { concurrency });
  const jobs = await replayAfterOutages(context, entries, await context.fleet.jobs({ group: context.group }));
  const ids = new Set(entries.map(({ id }) => id));
  const { states, added } = await reconcile(context, jobs, ids, entries);
  return { states: states.filter(({ entry }) => ids.has(entry.id)), added };
}

/** Scans files that have been listed already. */
export async function scanContents(
  context: LibraryContext,
  contents: FolderContents,
  options: ScanOptions,
): Promise<ScanReport> {
  const { folder, files } = contents;
  if (!options.dryRun) await context.catalog.folders.write(idOf(folder.path), folder, { fsync: true });
  const surveyed = await survey(context, contents, await context.catalog.entries.all(), options);
  const { entries, skipped } = surveyed;
  const absent = await findAbsent(context, folder, surveyed);
  // A folder without any media is most likely a mount that is away.
  const gone = files.length > 0 ? absent.missing : [];
  const pruned = options.prune ? await prune(context, { gone, found: entries }, options.dryRun) : [];
  const { spent } = await sortStreams(context, entries);
  if (!options.dryRun) for (const path of spent) await removeOutput(path);

  const { states, added } = options.dryRun
    ? { states: await pMap(entries, (entry) => fileStateOf(context, entry, []), { concurrency }), added: [] }
    : await queue(context, surveyed, absent);
  const findings = [
    ...states.map((one) => findingOf(context, one)),
    ...skipped.map((one): Finding => ({ ...one, status: "skipped" })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1));
  const counts = { playable: 0, converted: 0, remux: 0, transcode: 0, skipped: 0, failed: 0 };
  for (const { status } of findings) counts[status] += 1;
  const estimatedBytes = findings.reduce((total, finding) => total + (finding.estimatedBytes ?? 0), 0);
  const removals = [
    ...states.flatMap((one) => replacement(context, one)),
    ...surveyed.displaced.map((path) => ({
      path,
      reason: "its source was replaced by another file, which already has an MP4",
    })),
    ...pruned,
    ...spent.map((path) => ({
      path,
      reason: "this temporary stream is too old for anyone to be watching it",
    })),
  ];
  if (!options.dryRun) await upgradeReceipts(context, entries, options.signal);
  return {
    folder: folder.path,
    findings,
    counts,
    estimatedBytes,
    queued: added,
    pruned: pruned.length,
    removals,
  };
}

export function mediaSearch({ out, onError }: LibraryContext): Search {
  return { except: out, onUnreadable: (problem) => onError(new FleetError("INPUT_UNREADABLE", problem)) };
}

export async function scan(context: LibraryContext, path: string, options: ScanOptions) {
  const folder = await openFolder(context, path, options);
  // Probing may take an hour, so a fleet that is away is reported first.
  if (!options.dryRun) await context.fleet.workers();
  return scanContents(
    context,
    { folder, files: await findMedia(folder.path, mediaSearch(context)) },
    options,
  );
}
