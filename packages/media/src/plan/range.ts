import { FleetError } from "@ffleet/job";
import type { Chapter, MediaFacts, Stream } from "../probe/facts.ts";
import { chaptersWithin, rangeSpan } from "../timeline/times.ts";
import type { Ledger } from "./ledger.ts";
import type { Range, Source } from "./plan.ts";

export function showSeconds(seconds: number): string {
  return `${Number(seconds.toFixed(2))} s`;
}

/** The range that a job asks for, or none if that is the whole file. */
function settleRange(
  { start = 0, duration }: Partial<Range>,
  { seconds = Infinity }: MediaFacts,
  ledger: Ledger,
): Range | undefined {
  if (start > 0 && start >= seconds) {
    const message = `start is ${showSeconds(start)}, but the input ends at ${showSeconds(seconds)}`;
    throw new FleetError("NO_USABLE_STREAM", message);
  }
  if (duration === undefined) return start > 0 ? { start } : undefined;
  if (start + duration > seconds + 0.05) {
    const left = showSeconds(seconds - start);
    ledger.warn("RANGE_SHORTENED", `duration is ${showSeconds(duration)}, but only ${left} were left`);
  }
  return { start, duration };
}

/** Adds the range of an output whose options have `start` or `duration`. */
export function withRange<C extends { source: Source; ledger: Ledger }>(context: C, wish: Partial<Range>) {
  return { ...context, range: settleRange(wish, context.source.facts, context.ledger) };
}

/** A range on the container's clock. */
export function windowOf(facts: MediaFacts, range: Range | undefined): { from: number; to: number } {
  if (!range) return { from: -Infinity, to: Infinity };
  const from = facts.start + range.start;
  return { from, to: from + (range.duration ?? Infinity) };
}

/** How much of a stream lies in a range, going by what the file states. */
export function statedSeconds(stream: Stream, facts: MediaFacts, range?: Range): number | undefined {
  const start = stream.start ?? facts.start;
  const end = stream.seconds === undefined ? facts.start + (facts.seconds ?? NaN) : start + stream.seconds;
  const { from, to } = windowOf(facts, range);
  return Number.isNaN(end) ? undefined : Math.max(0, Math.min(end, to) - Math.max(start, from));
}

export function rangeSeconds({ seconds }: MediaFacts, range: Range | undefined): number | undefined {
  if (seconds === undefined) return range?.duration;
  return Math.min(seconds - (range?.start ?? 0), range?.duration ?? Infinity);
}

/** The chapters that overlap a range, on the output's clock. */
export function chaptersIn({ chapters }: MediaFacts, range: Range | undefined): Chapter[] {
  return range ? chaptersWithin(chapters, rangeSpan(range)) : chapters;
}
