import { readdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, hasCode, hasEnded } from "@ffleet/job";
import type { Job } from "@ffleet/sdk";
import { type SegmentSpan, segmentName, segmentSeconds } from "@ffleet/transcode";
import pMap from "p-map";
import { hasOutput } from "../catalog/conversion.ts";
import type { Entry } from "../catalog/entry.ts";
import { type LibraryContext, statIfThere } from "../context.ts";
import { notFound } from "../serving.ts";
import { initPath, type Needs, noteSegments, type Playhead } from "./needs.ts";

const lookMs = 20;

/** How often a waiting viewer's need is renewed: often until the job has told where its segments go. */
const noteEveryMs = { atFirst: 250, later: 1000 };

/** A segment without a frame holds only the box that marks it as whole. */
const emptyBytes = 100;

export interface Wait {
  context: LibraryContext;
  needs: Needs;
  entry: Entry;
  signal: AbortSignal;
}

/** A segment's path and size once it is there. Undefined if the MP4 has come, and the segments have gone. */
async function awaitFile({ context, needs, entry, signal }: Wait, playhead: Playhead) {
  let init = await initPath(context, entry);
  async function find() {
    const path = init && segmentName(init, playhead.segment);
    const stats = path && (await statIfThere(path));
    return stats ? { path, bytes: stats.size } : undefined;
  }
  const ready = await find();
  if (ready) {
    // What is there plays while the fleet is away.
    if (!(await hasOutput(context, entry)))
      needs
        .note(entry, playhead)
        .catch((error: Error) => hasCode(error, "REDIS_UNREACHABLE") || context.onError(error));
    return ready;
  }
  try {
    let job: Job | undefined;
    for (let notedAt = -Infinity; ; await sleep(lookMs, undefined, { signal })) {
      if (performance.now() - notedAt > (job?.preview ? noteEveryMs.later : noteEveryMs.atFirst)) {
        if (await hasOutput(context, entry)) return await find();
        job = await needs.note(entry, playhead, signal);
        notedAt = performance.now();
        if (job) await noteSegments(context, entry, job);
        init = await initPath(context, entry);
      }
      const found = await find();
      if (found) return found;
      if (job?.error && hasEnded(job)) throw new FleetError(job.error.code, job.error.message, job.error);
    }
  } catch (error) {
    await needs.loosen(playhead);
    throw error;
  }
}

/**
 * The path of a segment, as soon as it is made. Where the picture has no frame, the next segment that has one stands
 * in. Rejects with the job's error if that fails first.
 */
export async function awaitSegment(wait: Wait, playhead: Playhead): Promise<string> {
  const { segment: asked, count } = playhead;
  for (let segment = asked; segment < count; segment++) {
    const found = await awaitFile(wait, { ...playhead, segment });
    if (!found) throw notFound();
    if (found.bytes > emptyBytes) return found.path;
  }
  // A last frame may be held for some seconds.
  if (asked > 0 && count - asked <= 2) return awaitSegment(wait, { ...playhead, segment: asked - 1 });
  const time = new Date(asked * segmentSeconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^0(0:)?/, "");
  throw new FleetError(
    "INPUT_TRUNCATED",
    `the file is damaged or cut short: it has no picture from ${time} on`,
  );
}

/** The spans of a picture, with the size of each segment that has been made. */
export async function withMadeSizes(context: LibraryContext, entry: Entry, spans: SegmentSpan[]) {
  const init = await initPath(context, entry);
  if (!init) return spans;
  const names = new Set(await readdir(dirname(init)));
  const sized = async (span: SegmentSpan, n: number): Promise<SegmentSpan> => {
    const path = segmentName(init, n);
    return names.has(basename(path)) ? { ...span, bytes: (await statIfThere(path))?.size } : span;
  };
  return pMap(spans, sized, { concurrency: 16 });
}
