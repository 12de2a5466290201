import { rank } from "@ffleet/job";
import type { Job, Priority } from "@ffleet/sdk";
import { type Entry, hasSegments } from "../catalog/entry.ts";
import { type Episode, episodeOrder } from "./order.ts";

/** What one viewer is at. */
export interface Focus {
  /** A hash of the viewer's name. */
  viewer: string;
  /** The id of the file that they last asked to play. */
  playing?: string;
  /** They view it through a server, which knows what they need of it. Otherwise they read a stream from disk. */
  isViewing?: boolean;
  /** That file's series, and its place there. In the records of 0.1.0, a series without a place is one that was opened. */
  series?: string;
  after?: Episode;
  /** The series that they have looked at since, as `list` names it. */
  opened?: string;
  at: number;
}

/** A viewer lacks segments just ahead. */
export interface Need {
  /** One for each time that someone pressed Play. */
  session: string;
  viewer: string;
  file: string;
  segment: number;
  /** How many segments the file has. */
  count: number;
  /** When the viewer counts as gone, unless they have asked for more. */
  until: number;
}

export interface Audience {
  viewers: Focus[];
  needs: Need[];
  seriesOf: (episode: Episode) => string | null;
}

/** `convert` makes the MP4 from the source; `stream` writes HLS to disk for a player; `finish` makes the MP4 from that. */
export type Step = "convert" | "stream" | "finish";

const isNeeded = ({ id }: Entry, { needs }: Audience) => needs.some(({ file }) => file === id);

/** Whether someone is viewing its segments. */
export function isWatched(entry: Entry, audience: Audience): boolean {
  const isViewed = audience.viewers.some(({ playing, isViewing }) => isViewing && playing === entry.id);
  return hasSegments(entry) && (isViewed || isNeeded(entry, audience));
}

function isUpNext(entry: Entry, { series, after, opened }: Focus, { seriesOf }: Audience): boolean {
  if (entry.name.series === null) return false;
  if (after && seriesOf(after) === seriesOf(entry)) return episodeOrder(entry, after) > 0;
  return seriesOf(entry) === opened || (!after && entry.name.series === series);
}

interface Work {
  entry: Entry;
  step: Step;
  job?: Pick<Job, "state" | "priority" | "startedAt">;
  /** The priority that a user gave its job. */
  chosen?: Priority;
}

function tierForViewers({ entry, step }: Work, audience: Audience): Priority | undefined {
  const playing = audience.viewers.filter((focus) => focus.playing === entry.id);
  if (step === "convert" && isNeeded(entry, audience)) return "urgent";
  if (step === "stream" && playing.some(({ isViewing }) => !isViewing)) return "urgent";
  const isNext = audience.viewers.some((focus) => isUpNext(entry, focus, audience));
  return playing.length > 0 || isNext ? "high" : undefined;
}

/** The priority that a step should have. A user's choice holds, unless a viewer needs more. */
export function tierOf(work: Work, audience: Audience): Priority {
  const { entry, step, job, chosen } = work;
  const wanted = tierForViewers(work, audience);
  if (chosen) return wanted && rank(wanted) < rank(chosen) ? wanted : chosen;
  if (wanted || step === "finish") return wanted ?? "high";
  const base = entry.name.kind === "movie" ? "low" : "background";
  // A suspended job goes on before new ones whatever its priority. One that is back in its queue would not.
  const isInterrupted = job?.startedAt !== undefined && (job.state === "waiting" || job.priority !== base);
  return isInterrupted || step === "stream" ? "normal" : base;
}
