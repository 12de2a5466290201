import { type Envelope, median, sliceOf, toDecibels, toPower } from "../loudness/envelope.ts";
import { isMeasurable } from "../loudness/meter.ts";
import { noiseFloorOf } from "../loudness/turns.ts";
import type { Cut } from "./mix.ts";

/** Blocks that are kept around the sound, for a soft first consonant and the last word's echo. */
const margin = { before: 3, after: 5 };

/** The blocks from the first sound to the last. A room's noise is dead air, and so is a lone click. */
function soundBlocks(envelope: Envelope): { from: number; to: number } {
  const { power, loudness } = envelope;
  const overNoise = toDecibels(median(noiseFloorOf(envelope))) + 8;
  const threshold = toPower(Math.min(Math.max(overNoise, loudness - 35), loudness - 15));
  const lasts = (value: number, n: number) => Math.min(value, power[n + 1] ?? 0) > threshold;
  const first = power.findIndex(lasts);
  if (first < 0 || !isMeasurable(envelope)) return { from: 0, to: power.length };
  return {
    from: Math.max(0, first - margin.before),
    to: Math.min(power.length, power.findLastIndex(lasts) + 2 + margin.after),
  };
}

/** The cut without the dead air at its ends. */
export function withoutDeadAir(cut: Cut): Cut {
  const { from, to } = soundBlocks(cut.envelope);
  const { blockSeconds, seconds } = cut.envelope;
  const span = { start: from * blockSeconds, end: Math.min(seconds, to * blockSeconds) };
  return { ...cut, ...span, envelope: sliceOf(cut.envelope, from, to) };
}
