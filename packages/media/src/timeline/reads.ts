import type { KeptPart } from "@ffleet/job";
import type { Span } from "./timeline.ts";

/** Spans of one file that one input of a command decodes, together with what lies between them. */
export type Read<S extends KeptPart> = [S, ...S[]];

/** Each input has a decoder of its own. So only the `most` widest gaps are sought over, and none under `least` seconds. */
export function readsOf<S extends Span>(
  spans: S[],
  { most, least }: { most: number; least: number },
): Read<S>[] {
  const gaps = spans.map(({ start, addition }, n) => {
    const before = spans[n - 1];
    return { n, seconds: before && !before.addition && !addition ? start - before.end : Infinity };
  });
  const widest = gaps
    .filter(({ seconds }) => seconds >= least && seconds < Infinity)
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, most - 1);
  const reads: Read<S>[] = [];
  for (const [n, span] of spans.entries()) {
    if (gaps[n]?.seconds === Infinity || widest.some((gap) => gap.n === n)) reads.push([span]);
    else reads.at(-1)?.push(span);
  }
  return reads;
}

export const lastOf = <S extends KeptPart>(read: Read<S>): S => read.at(-1) ?? read[0];

/** Adds an input to the command, and gives its number. */
export type Open = (input: string[]) => number;

/** The part of a timeline that a command takes, and what is added to its times. All are in seconds. */
export interface Slice {
  from: number;
  to: number;
  shift: number;
}
