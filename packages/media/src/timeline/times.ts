import { type Edit, type EditRange, editPrecision, type KeptPart } from "@ffleet/job";
import type { Range, Source } from "../plan/plan.ts";
import type { Span } from "./timeline.ts";

// The one map from the input's times to an output's. Cues, chapters and the result all follow it.

export const endOf = ({ start, end, at }: KeptPart) => at + end - start;

export const lengthOf = (spans: KeptPart[]) => Math.max(0, ...spans.slice(-1).map(endOf));

/** What plays between two times. */
export function between<S extends KeptPart>(spans: S[], from: number, to: number): S[] {
  return spans
    .filter((span) => endOf(span) > from && span.at < to)
    .map((span) => {
      const skipped = Math.max(0, from - span.at);
      const end = endOf(span) > to ? span.start + to - span.at : span.end;
      return { ...span, start: span.start + skipped, end, at: span.at + skipped };
    });
}

/** The span that a range keeps. */
export function rangeSpan({ start, duration = Infinity }: Range = { start: 0 }): KeptPart {
  return { start, end: start + duration, at: 0 };
}

/** The span that an audio preset has kept of its plan's sound, where it has trimmed that or put an intro before it. */
export function episodeSpan({ mediaSeconds = Infinity }: { mediaSeconds?: number }, edit?: Edit): KeptPart {
  if (!edit) return rangeSpan();
  return {
    start: edit.trimmedStartSeconds,
    end: mediaSeconds - edit.trimmedEndSeconds,
    at: edit.introSeconds,
  };
}

/** What a span keeps of some parts, at the times that it gives them. */
export function partsIn(parts: KeptPart[], span: KeptPart): KeptPart[] {
  return between(parts, span.start, span.end).map(({ start, end, at }) => ({
    start,
    end,
    at: at - span.start + span.at,
  }));
}

/** The same of chapters. */
export function chaptersWithin<C extends EditRange>(chapters: C[], { start, end, at }: KeptPart): C[] {
  const move = (time: number) => Math.min(Math.max(time, start), end) - start + at;
  return chapters
    .map((chapter) => ({ ...chapter, start: move(chapter.start), end: move(chapter.end) }))
    .filter((chapter) => chapter.end - chapter.start >= 0.001);
}

/** The parts of the input that an output has. Without an edit, that is one span. */
export function keptParts({ source, range }: { source: Source; range?: Range }): KeptPart[] {
  const own = source.timeline?.spans.filter(({ addition }) => !addition);
  return partsIn(own ?? [{ start: 0, end: source.facts.seconds ?? Infinity, at: 0 }], rangeSpan(range));
}

export const toMilliseconds = (time: number) => Math.round(1000 * time) / 1000;

/** Found by halving, as a film may have a thousand parts and many more cues. */
function firstEndingAfter(parts: KeptPart[], time: number): number {
  let [low, high] = [0, parts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = (parts[middle]?.end ?? 0) > time ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/** When a stretch of the input plays: never if it is cut out, and twice if an insert divides it. */
export function whenPlayed(parts: KeptPart[], from: number, to: number): [start: number, end: number][] {
  const played: [number, number][] = [];
  for (let n = firstEndingAfter(parts, from), part = parts[n]; part && part.start < to; part = parts[++n]) {
    const shift = part.at - part.start;
    const [start, end] = [Math.max(from, part.start) + shift, Math.min(to, part.end) + shift];
    const before = played.at(-1);
    if (before && start - before[1] < editPrecision) before[1] = end;
    else played.push([start, end]);
  }
  return played
    .map(([start, end]): [number, number] => [toMilliseconds(start), toMilliseconds(end)])
    .filter(([start, end]) => end > start);
}

/** The chapters that an edit keeps some of. Each lasts until the next, so an addition belongs to the one before it. */
export function chaptersOn<C extends EditRange>(spans: Span[], chapters: C[]): C[] {
  const parts = spans.filter(({ addition }) => !addition);
  return chapters
    .flatMap((chapter) => {
      const [first] = whenPlayed(parts, chapter.start, chapter.end);
      return first ? [{ ...chapter, start: first[0] }] : [];
    })
    .sort((a, b) => a.start - b.start)
    .map((chapter, n, all) => ({ ...chapter, end: all[n + 1]?.start ?? lengthOf(spans) }));
}
