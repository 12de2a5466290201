import { join } from "node:path";
import { hasEnded } from "@ffleet/job";
import type { Job } from "@ffleet/sdk";
import { stagingLocation } from "@ffleet/storage";
import { segmentName, segmentSeconds } from "@ffleet/transcode";
import pLimit from "p-limit";
import type { Entry } from "../catalog/entry.ts";
import { type LibraryContext, statIfThere } from "../context.ts";
import { fileStateOf, jobsOf, reconcileFiles } from "../queueing/reconcile.ts";
import { keyOf } from "../queueing/requests.ts";
import type { Need } from "../queueing/tiers.ts";

// A file's job is urgent for just as long as one of its viewers lacks the next few segments.

/** In segments. A need begins when fewer are there than `least`, and ends when `enough` are. */
const segmentsAhead = { least: 5, enough: 10 };

/** A player that is running asks for a segment every two seconds. */
const presenceMs = 6000;

/** Where a viewer is. */
export type Playhead = Omit<Need, "file" | "until">;

/** The path of the header of a file's segments, once a job has told where they go. */
export async function initPath(context: LibraryContext, entry: Entry): Promise<string | undefined> {
  const record = await context.catalog.segments.read(entry.id);
  if (record?.key !== keyOf(context, entry)) return undefined;
  return join(stagingLocation(join(context.out, entry.output ?? ""), record.folder), record.init);
}

/** The worker names the place as it knows it, which may be by a root or another mount point. */
export async function noteSegments(
  { catalog }: LibraryContext,
  entry: Entry,
  { key = "", preview = "" }: Job,
): Promise<void> {
  const [, folder, init = ""] = /\/(chunks-[\w-]+)\/([\w-]+\.mp4)$/.exec(preview) ?? [];
  const known = await catalog.segments.read(entry.id);
  if (folder && (known?.key !== key || known.folder !== folder || known.init !== init))
    await catalog.segments.write(entry.id, { key, folder, init });
}

async function lacks(
  context: LibraryContext,
  entry: Entry,
  { segment, count }: Need,
  ahead: number,
): Promise<boolean> {
  const init = await initPath(context, entry);
  if (!init) return true;
  const numbers = Array.from({ length: Math.min(ahead, count - segment) }, (_, n) => segment + n);
  return (await Promise.all(numbers.map((n) => statIfThere(segmentName(init, n))))).includes(undefined);
}

async function convertJob(context: LibraryContext, entry: Entry): Promise<Job | undefined> {
  return (await fileStateOf(context, entry, await jobsOf(context, [entry.id]))).job;
}

/** Keeps the needs of a library's viewers, and its jobs in line with them. It makes one change at a time. */
export class Needs {
  readonly #context: LibraryContext;
  readonly #inTurn = pLimit(1);

  constructor(context: LibraryContext) {
    this.#context = context;
  }

  /** Notes where a viewer is, and turns the file's job there. Returns that job. A place that they have left by its turn is dropped. */
  note(entry: Entry, playhead: Playhead, signal?: AbortSignal): Promise<Job | undefined> {
    const context = this.#context;
    const { needs } = context.catalog;
    const need = { ...playhead, file: entry.id, until: Date.now() + presenceMs };
    return this.#inTurn(async () => {
      signal?.throwIfAborted();
      const had = await needs.read(need.session);
      const isLacking = await lacks(context, entry, need, had ? segmentsAhead.enough : segmentsAhead.least);
      await (isLacking ? needs.write(need.session, need) : needs.remove(need.session));
      const others = (await needs.all()).filter(
        ({ file, session }) => file === entry.id && session !== need.session,
      );
      const seconds = [need, ...others].map(({ segment }) => segment * segmentSeconds).slice(0, 100);
      const focus = (job: Job | undefined) =>
        job && !hasEnded(job) && context.fleet.job(job.id).focus(seconds);

      // The focus comes first, so that the cores which a promotion brings go to the right place.
      const job = await convertJob(context, entry);
      await focus(job);
      const isInPlace = job && !hasEnded(job) && job.priority === "urgent" && job.options.seekable;
      if (isLacking ? isInPlace : !had) return job;
      await reconcileFiles(context, [entry.id]);
      const latest = await convertJob(context, entry);
      if (latest?.id !== job?.id) await focus(latest);
      return latest;
    });
  }

  /** Has a need end soon, unless its viewer asks for another segment. A seek looks like leaving at first. */
  loosen({ session, segment }: Playhead): Promise<void> {
    const { needs } = this.#context.catalog;
    return this.#inTurn(async () => {
      const need = await needs.read(session);
      if (need?.segment === segment) await needs.write(session, { ...need, until: Date.now() + 1000 });
    });
  }

  /** Ends the needs that are met, and those whose viewer has gone or `isOver` picks, whichever process noted them. */
  review(isOver: (need: Need) => boolean = () => false): Promise<void> {
    const context = this.#context;
    const { needs, entries } = context.catalog;
    return this.#inTurn(async () => {
      for (const need of await needs.all()) {
        const entry = await entries.read(need.file);
        const stays = entry && need.until > Date.now() && !isOver(need);
        if (stays && (await lacks(context, entry, need, segmentsAhead.enough))) continue;
        // It goes only once its job has stepped down, so that a crash in between leaves the next review something to find.
        await needs.write(need.session, { ...need, until: 0 });
        await reconcileFiles(context, [need.file]);
        await needs.remove(need.session);
      }
    });
  }
}
