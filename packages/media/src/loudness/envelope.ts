import { silence } from "./meter.ts";

/** A sound's level in blocks of a tenth of a second. Every gain is decided from this, without decoding it again. */
export interface Envelope {
  blockSeconds: number;
  /** The last block may be short. */
  seconds: number;
  /** Integrated, in LUFS. */
  loudness: number;
  /** Each block's mean square, weighted so that in dB it is LUFS. */
  power: Float32Array;
  /** Each block's highest sample, in dB below full scale. */
  peak: Float32Array;
}

/** Loudness is defined over windows of 400 ms that begin at every block. */
export const blocksInWindow = 4;

/** Stands for digital silence, so that no sum of levels is infinite. */
export const lowestLevel = -200;

export const toDecibels = (power: number) => Math.max(lowestLevel, 10 * Math.log10(power));
export const toPower = (decibels: number) => Math.exp((decibels * Math.LN10) / 10);

export function highest(values: Float32Array): number {
  return values.reduce((most, value) => Math.max(most, value), lowestLevel);
}

export function median(values: Float32Array): number {
  return values.toSorted()[values.length >> 1] ?? 0;
}

function meanAbove(values: Float32Array, gate: number): number {
  let [sum, count] = [0, 0];
  for (const value of values) {
    if (value <= gate) continue;
    sum += value;
    count++;
  }
  return count === 0 ? 0 : sum / count;
}

/** As BS.1770 has it: the mean of the windows that are neither silent nor 10 LU under the rest. */
function gatedLoudness(windows: Float32Array): number {
  const gate = Math.max(toPower(silence), meanAbove(windows, toPower(silence)) / 10);
  return Math.max(silence, toDecibels(meanAbove(windows, gate)));
}

function windowsOf(power: Float32Array): Float32Array {
  return power.subarray(blocksInWindow - 1).map((_, first) => {
    let sum = 0;
    for (let n = first; n < first + blocksInWindow; n++) sum += power[n] ?? 0;
    return sum / blocksInWindow;
  });
}

export function loudnessOf(power: Float32Array): number {
  return gatedLoudness(windowsOf(power));
}

/** How far, in dB, each block's peak is over the loudest window that holds it. */
export function crestsOf({ power, peak }: Envelope): Float32Array {
  const windows = windowsOf(power);
  return peak.map((level, n) => {
    let loudest = 0;
    for (let at = n - blocksInWindow + 1; at <= n; at++) loudest = Math.max(loudest, windows[at] ?? 0);
    return level - toDecibels(loudest);
  });
}

/** The meter gives only whole windows. Each one's power is shared among its blocks by their peaks. */
function blockPowers(windows: Float32Array, peak: Float32Array): Float32Array {
  const weights = peak.map(toPower);
  const means = windowsOf(weights);
  return weights.map((weight, n) => {
    const from = Math.max(0, Math.min(n - blocksInWindow + 1, windows.length - 1));
    const to = Math.min(n + 1, windows.length);
    let ratios = 0;
    for (let at = from; at < to; at++) ratios += (windows[at] ?? 0) / (means[at] ?? 1);
    return (weight * ratios) / Math.max(1, to - from);
  });
}

/** `windows` are the powers of all whole windows, in order. */
export function envelopeOf(
  windows: Float32Array,
  peak: Float32Array,
  times: Pick<Envelope, "blockSeconds" | "seconds">,
): Envelope {
  return { ...times, loudness: gatedLoudness(windows), power: blockPowers(windows, peak), peak };
}

/** The blocks from `from` up to `to`. */
export function sliceOf(envelope: Envelope, from: number, to: number): Envelope {
  const { blockSeconds, seconds } = envelope;
  const power = envelope.power.subarray(from, to);
  if (power.length === envelope.power.length) return envelope;
  return {
    blockSeconds,
    seconds: Math.min(seconds, to * blockSeconds) - from * blockSeconds,
    loudness: loudnessOf(power),
    power,
    peak: envelope.peak.subarray(from, to),
  };
}
