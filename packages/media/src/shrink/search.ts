import { type QualityFloor, type ResolvedOptions, videoEncoders } from "@ffleet/job";
import type { Place } from "./places.ts";

// Scores are SSIM. In decibels it falls nearly in a line as the CRF rises, so the search works in those.

const decibels = (ssim: number) => -10 * Math.log10(Math.max(1e-5, 1 - ssim));

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The worst score is that of so many frames in a row, which is about the shortest flaw that is seen. */
const glimpse = 16;

/** What a place has scored, frame by frame. */
export interface Scored {
  place: Place;
  scores: number[];
}

export interface Score extends QualityFloor {
  /** How far the mean at other places may well be from this one, in decibels. */
  error: number;
}

/** `found` has its places in the order of their cost, in which neighbours differ only by chance. */
export function scoreOf(found: Scored[]): Score {
  const means = found.flatMap(({ place, scores }) => (place.isExtreme ? [] : mean(scores)));
  const glimpses = found.flatMap(({ scores }) =>
    Array.from({ length: Math.ceil(scores.length / glimpse) }, (_, n) =>
      mean(scores.slice(0, (n + 1) * glimpse).slice(-glimpse)),
    ),
  );
  const steps = means.slice(1).map((value, n) => (value - (means[n] ?? value)) ** 2);
  const error = steps.length > 0 ? Math.sqrt(mean(steps) / 2 / means.length) : 0;
  return {
    mean: mean(means),
    worst: Math.min(...glimpses),
    error: decibels(mean(means)) - decibels(mean(means) - error),
  };
}

/** How far a score is above a floor, in decibels. */
export function slackOf(score: QualityFloor, floor: QualityFloor): number {
  return Math.min(decibels(score.mean) - decibels(floor.mean), decibels(score.worst) - decibels(floor.worst));
}

/**
 * The same for samples, which must clear the floor by a margin, as a finished file that misses it is encoded again.
 * A sample is never far from its keyframe, which flatters it, and a video has worse moments than its samples.
 */
export function sampledSlack(score: Score, floor: QualityFloor, isWhole: boolean): number {
  // Chunks and threads change the result a little.
  if (isWhole) return slackOf(score, floor) - 0.1;
  return Math.min(
    decibels(score.mean) - decibels(floor.mean) - 0.2 - Math.min(0.5, score.error),
    decibels(score.worst) - decibels(floor.worst) - 0.5,
  );
}

/** What a CRF gives: its slack, and the bytes of the whole video. */
export interface CrfTrial {
  crf: number;
  slack: number;
  bytes: number;
}

/** The CRFs to choose from, and the decibels that one step usually costs. */
export interface CrfRange {
  lowest: number;
  first: number;
  highest: number;
  slope: number;
}

export function crfRange({ codec, quality }: ResolvedOptions<"shrink">): CrfRange {
  const { name, search } = videoEncoders[codec];
  if (!search) throw new TypeError(`${name} has no range of CRFs to search`);
  const { lowest, highest, slope } = search;
  // The first trial is where most real footage ends up.
  return { lowest, highest: highest[quality], first: Math.round(highest[quality] - 1.5 / slope), slope };
}

export type SearchStep =
  | { next: number }
  | { chosen: CrfTrial }
  /** Even this, which is the best that there is or is too large already, misses the floor. */
  | { missed: CrfTrial };

/** Between trials whose slack is this near, a straight line is as good as another trial. */
const near = 2;

const mostTrials = 6;

function between(a: CrfTrial, b: CrfTrial): CrfTrial {
  const crf = Math.floor(a.crf + ((b.crf - a.crf) * a.slack) / (a.slack - b.slack));
  const share = (crf - a.crf) / (b.crf - a.crf);
  return { crf, slack: a.slack + share * (b.slack - a.slack), bytes: a.bytes * (b.bytes / a.bytes) ** share };
}

/** The next step towards the highest CRF that meets the floor. A video of more than `mostBytes` is of no use. */
export function search(trials: CrfTrial[], range: CrfRange, mostBytes: number): SearchStep {
  const sorted = trials.toSorted((a, b) => a.crf - b.crf);
  const met = sorted.findLast(({ slack }) => slack >= 0);
  const missed = sorted.find(({ crf }) => crf > (met?.crf ?? -Infinity));
  if (missed && (missed.bytes > mostBytes || missed.crf <= range.lowest)) return { missed };
  if (met && missed) {
    const guess = between(met, missed);
    const isSure = met.slack - missed.slack <= near || guess.crf === met.crf || trials.length >= mostTrials;
    return isSure ? { chosen: guess } : { next: guess.crf };
  }

  const [last, before] = trials.toReversed();
  if (!last) return { next: range.first };
  const seen = before ? (before.slack - last.slack) / (last.crf - before.crf) : range.slope;
  const slope = Math.max(seen, range.slope / 10);
  if (met && (met.crf >= range.highest || met.slack < slope)) return { chosen: met };
  // A little past the mark, so that the next trial lies on its other side.
  const steps = Math.sign(last.slack || 1) * Math.ceil(Math.abs(last.slack) / slope + 0.5);
  return { next: Math.min(range.highest, Math.max(range.lowest, last.crf + steps)) };
}

/** The CRF for another encode, where the finished file has missed its floor by this slack. */
export function lowerCrf(crf: number, slack: number, range: CrfRange): number | undefined {
  if (crf <= range.lowest) return undefined;
  return Math.max(range.lowest, crf - Math.ceil((0.3 - slack) / range.slope));
}
