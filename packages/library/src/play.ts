import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { stampOf } from "@ffleet/folders";
import { FleetError, hasCode, hasEnded } from "@ffleet/job";
import type { JobHandle } from "@ffleet/sdk";
import { admit, foresee } from "./catalog/admit.ts";
import { foldersAround } from "./catalog/catalog.ts";
import { hasOutput } from "./catalog/conversion.ts";
import { type Entry, idOf, isOf, isUntouched } from "./catalog/entry.ts";
import { Examiner } from "./catalog/examiner.ts";
import { type LibraryContext, statIfThere } from "./context.ts";
import { sharedKey } from "./listing/namesakes.ts";
import { jobsOf, reconcileFiles } from "./queueing/reconcile.ts";
import { fileOf, isStreaming, playRequest, streamPath, streamsFolder } from "./queueing/requests.ts";
import { rootsOf } from "./queueing/roots.ts";
import type { Focus } from "./queueing/tiers.ts";
import { awayMessage, isPlainFile, listedEntry, streamName } from "./serving.ts";
import type { Playback, PlayOptions } from "./types.ts";

/** A viewer waits for no more than this to be read, to learn whether a touched file still has its MP4. */
const mostBytes = 256 * 2 ** 20;

/** The entry of a file as it is now. It is probed only if no scan has seen this version. */
export async function entryToPlay(context: LibraryContext, path: string): Promise<Entry> {
  const source = await realpath(path).catch((error: unknown) => {
    throw hasCode(error, "ENOENT", "ENOTDIR")
      ? new FleetError("INPUT_NOT_FOUND", `${path} does not exist`)
      : error;
  });
  const sourceFile = { source, ...stampOf(await stat(source)) };
  const known = await context.catalog.entries.read(idOf(source));
  // Where only a large file's change time is new, the next scan looks into it.
  const isKnown = sourceFile.bytes > mostBytes ? isOf : isUntouched;
  let entry = known && isKnown(known, sourceFile) ? known : undefined;
  if (!entry || entry.isLeftOut) {
    const folders = foldersAround(source, await context.catalog.folders.all());
    entry ??= await context.processes.brief(() =>
      new Examiner(context.processes).examine(sourceFile, folders.at(-1)?.options ?? {}),
    );
    const place = folders[0] ? relative(folders[0].path, source) : basename(source);
    const arrival = await foresee(context, { ...entry, isLeftOut: false, isWanted: true }, { mostBytes });
    entry = await admit(context, arrival, place);
  }
  if (entry.verdict.need === "impossible") throw new FleetError(entry.verdict.code, entry.verdict.reason);
  return entry;
}

/** The entry of a listed video. One whose original is away plays from its MP4. */
export async function listedEntryToPlay(context: LibraryContext, id: string): Promise<Entry> {
  const entry = await listedEntry(context, id);
  const isAway = !(await isPlainFile(entry.source));
  if (isAway && !(await hasOutput(context, entry))) throw new FleetError("INPUT_NOT_FOUND", awayMessage);
  return isAway ? entry : entryToPlay(context, entry.source);
}

function streamPlayback(context: LibraryContext, { id }: Entry, folder: string): Playback {
  return { id, type: "hls", path: join(folder, "index.m3u8"), stream: streamName(context, folder) };
}

/** What can be played without the fleet, if anything. */
export async function readyPlayback(context: LibraryContext, entry: Entry): Promise<Playback | undefined> {
  const { id, source, output } = entry;
  if (output === undefined) return { id, type: "original", path: source };
  if (await hasOutput(context, entry)) return { id, type: "mp4", path: join(context.out, output) };
  const stream = streamPath(context, entry);
  return (await statIfThere(stream)) && streamPlayback(context, entry, stream);
}

export async function startStream(context: LibraryContext, entry: Entry): Promise<JobHandle> {
  const request = playRequest(context, await rootsOf(context), entry);
  return context.fleet.add(request).catch(async (error: unknown) => {
    // It was begun under the options of an earlier scan, and will do.
    const jobs = hasCode(error, "KEY_CONFLICT") ? await jobsOf(context, [entry.id]) : [];
    const running = jobs.findLast(({ key }) => key === request.key);
    if (!running) throw error;
    return context.fleet.job(running.id);
  });
}

export async function firstSegment(
  context: LibraryContext,
  entry: Entry,
  handle: JobHandle,
  { signal, onUpdate }: PlayOptions,
): Promise<Playback> {
  for await (const job of handle.updates({ signal })) {
    if (job.error) {
      // A stream that fails holds up no MP4.
      const made = await readyPlayback(context, entry);
      if (made) return made;
      throw new FleetError(job.error.code, job.error.message, job.error);
    }
    if (job.preview !== undefined) {
      // The worker names it as it knows it, which may be by a root or another mount point.
      const within = job.preview.slice(job.preview.lastIndexOf(streamsFolder));
      return { ...streamPlayback(context, entry, dirname(join(context.out, within))), job: job.id };
    }
    if (!isStreaming(job)) break;
    if (!hasEnded(job)) onUpdate?.(job);
  }
  return streamPlayback(context, entry, streamPath(context, entry));
}

export const filesOf = (foci: Focus[]) => foci.flatMap(({ playing }) => playing ?? []);

/** Gives the files that a viewer has turned to, and away from, their tiers. */
export async function rearrange(context: LibraryContext, foci: Focus[], otherFiles: string[] = []) {
  const series = foci.flatMap(({ series, opened }) => [series ?? [], opened ? sharedKey(opened) : []].flat());
  await reconcileFiles(context, [...filesOf(foci), ...otherFiles], series);
}

/** The library's files that workers hold now. An urgent job may evict them. */
export async function filesInWork({ fleet, group }: LibraryContext): Promise<string[]> {
  const held = (await fleet.workers()).flatMap(({ jobs }) => jobs);
  const jobs = await Promise.allSettled(held.map(({ id }) => fleet.job(id).status()));
  return jobs.flatMap((job) =>
    job.status === "fulfilled" && job.value.groups.includes(group) ? fileOf(job.value) : [],
  );
}

/** Resolves with a file's MP4 once that is there, or with the original if it needs none. */
export async function seeThrough(context: LibraryContext, id: string, signal?: AbortSignal): Promise<string> {
  for (;;) {
    const { states, added } = await reconcileFiles(context, [id]);
    const [{ entry, hasOutput: isConverted, job, played } = missing(id)] = states;
    if (entry.output === undefined) return entry.source;
    if (isConverted) return join(context.out, entry.output);
    const ids = [...added, ...[job ?? [], played].flat().flatMap((one) => (hasEnded(one) ? [] : one.id))];
    const error = job?.error;
    if (ids.length === 0 && (error || entry.isLeftOut))
      throw error ? new FleetError(error.code, error.message, error) : missing(id);
    for await (const update of context.fleet.updates(ids, { signal })) {
      // Whoever cancels what they have played does not want it back at once.
      const isGivenUp = update.state === "cancelled" && played.some((one) => one.id === update.id);
      if (isGivenUp && !(await hasOutput(context, entry)))
        throw new FleetError("CANCELLED", `job ${update.id} was cancelled`);
    }
  }
}

function missing(id: string): never {
  throw new FleetError("INPUT_NOT_FOUND", `the library no longer has the file ${id}`);
}
