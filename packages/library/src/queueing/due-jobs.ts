import { isDeepStrictEqual } from "node:util";
import { hasEnded } from "@ffleet/job";
import type { Job } from "@ffleet/sdk";
import { convertOptions, type Entry } from "../catalog/entry.ts";
import { isStreaming } from "./requests.ts";

/** How far this version of a file has come. */
export interface FileState {
  entry: Entry;
  hasOutput: boolean;
  /** The latest job that makes only its MP4. */
  job?: Job;
  /** The unfinished jobs that `play` has added, which make a stream first. */
  played: Job[];
}

/** A job that a file should have. Without `job`, it is still to be added. */
export interface Due {
  entry: Entry;
  job?: Job;
}

/**
 * A file has one job, and its other unfinished ones are of no use. It has two only while one viewer reads its stream from
 * disk and another, for whom it `isWatched`, seeks in its segments.
 */
export function dueJobs({ entry, hasOutput, job, played }: FileState, isWatched: boolean): Due[] {
  if (entry.isLeftOut || entry.output === undefined) return [];
  const kept = played.map((job) => ({ entry, job }));
  if (played.length > 0 && !(isWatched && played.some(isStreaming))) return kept;
  // A dead letter would only fail again.
  if (!job || hasEnded(job)) return hasOutput || job?.state === "failed" ? kept : [...kept, { entry }];
  // A job that has just published is about to say so.
  const mayGo = !hasOutput && (job.startedAt === undefined || (isWatched && !job.options.seekable));
  const isOutdated = mayGo && !isDeepStrictEqual(job.options, convertOptions(entry));
  return [...kept, isOutdated ? { entry } : { entry, job }];
}
