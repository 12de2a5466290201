import { rank } from "@ffleet/job";
import type { Priority } from "@ffleet/sdk";
import { type Entry, hasSegments } from "../catalog/entry.ts";
import type { Due } from "./due-jobs.ts";
import { type Episode, episodeOrder } from "./order.ts";
import { isStreaming } from "./requests.ts";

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

function tierForViewers({ entry, job }: Due, audience: Audience): Priority | undefined {
  const playing = audience.viewers.filter((focus) => focus.playing === entry.id);
  const readsFromDisk = playing.some(({ isViewing }) => !isViewing);
  if (job && isStreaming(job) ? readsFromDisk : isNeeded(entry, audience)) return "urgent";
  const isNext = audience.viewers.some((focus) => isUpNext(entry, focus, audience));
  return playing.length > 0 || isNext ? "high" : undefined;
}

/** The priority that a job should have. The one that a user has `chosen` holds, unless a viewer needs more. */
export function tierOf(due: Due, chosen: Priority | undefined, audience: Audience): Priority {
  const { entry, job } = due;
  const wanted = tierForViewers(due, audience);
  if (chosen) return wanted && rank(wanted) < rank(chosen) ? wanted : chosen;
  const base = entry.name.kind === "movie" ? "low" : "background";
  // A suspended job goes on before new ones whatever its priority. One that is back in its queue would not.
  const isInterrupted = job?.startedAt !== undefined && (job.state === "waiting" || job.priority !== base);
  return wanted ?? (isInterrupted || (job && isStreaming(job)) ? "normal" : base);
}
