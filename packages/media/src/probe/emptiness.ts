import { FleetError } from "@ffleet/job";
import type { Plan, Source } from "../plan/plan.ts";
import { statedSeconds, windowOf } from "../plan/range.ts";
import { delayOf } from "../plan/streams.ts";
import { fileOf } from "../timeline/timeline.ts";
import { jumpingContainers, type PacketTally, stepSeconds } from "./packets.ts";

// One wrong timestamp can make a clip last two days. An output with a steady rate would fill all that time.

/** An input is refused only beyond both. A slide show or an idle screen recording stays within them. */
const limits = { emptySeconds: 3600, emptyShare: 0.9 };

/** These have no timestamps, so they cannot leave time empty. */
const untimedContainers = ["wav", "w64", "aiff", "caf", "flac", "mp3", "aac", "ac3", "eac3", "dts"];

/** A span of a file, on its container's clock. */
export interface Span {
  from: number;
  to: number;
}

/** The length of the longest track that a plan writes without gaps. The video of an MP4 keeps them, at no cost. */
function filledSeconds(plan: Plan): number {
  const { source, range, audio, action, mediaSeconds = 0 } = plan;
  const isSegmented = "isProgressive" in plan;
  // An operator's arguments are not understood, and by default ffmpeg repeats frames to fill a gap.
  const mayRepeatFrames = "keepsLength" in plan && plan.keepsLength && action === "transcode";
  if (isSegmented || mayRepeatFrames) return mediaSeconds;
  const lengths = audio
    .filter(({ encoder }) => encoder)
    .map(
      ({ stream }) =>
        (statedSeconds(stream, source.facts, range) ?? 0) + (range ? 0 : delayOf(stream, source.facts)),
    );
  return Math.max(0, ...lengths);
}

/** The parts of files that a plan would fill in, where so much of one could be empty as to refuse it. */
export function spansToCheck(plan: Plan): (Span & { source: Source })[] {
  const { source, range } = plan;
  const from = Math.max(source.facts.start, windowOf(source.facts, range).from);
  const filled = source.timeline?.spans.map(({ start, end, addition }) => {
    const file = (addition?.footage ?? addition?.voice)?.source ?? fileOf(source);
    return { source: file, from: file.facts.start + start, to: file.facts.start + end };
  }) ?? [{ source, from, to: from + filledSeconds(plan) }];
  const gapless = [...untimedContainers, ...jumpingContainers];
  return filled.filter(
    ({ source, from, to }) => to - from > limits.emptySeconds && !gapless.includes(source.facts.container),
  );
}

/** Two moments of a span. A file that has packets at both is not read any further. */
export function spotChecks({ from, to }: Span): Span[] {
  return [1 / 3, 2 / 3].map((part) => from + part * (to - from)).map((at) => ({ from: at, to: at + 1 }));
}

/** For how long a span has packets. */
export function occupiedSeconds({ from, to }: Span, { steps }: PacketTally): number {
  const isInside = (step: number) => (step + 1) * stepSeconds > from && step * stepSeconds < to;
  return [...steps].filter(isInside).length * stepSeconds;
}

export function checkNotEmpty(span: Span, tally: PacketTally): void {
  const seconds = span.to - span.from;
  const occupied = occupiedSeconds(span, tally);
  if (seconds - occupied <= Math.max(limits.emptySeconds, seconds * limits.emptyShare)) return;
  throw new FleetError(
    "INPUT_UNREADABLE",
    `the input lasts ${(seconds / 3600).toFixed(1)} hours, but has picture or sound in at most ${occupied} s of them, ` +
      "so a timestamp is probably wrong; set `start` and `duration` to convert only the part that has content",
  );
}
