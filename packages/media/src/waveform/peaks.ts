import * as z from "zod";
import type { WaveformPlan } from "./plan-waveform.ts";

/** Version 2 of audiowaveform's JSON. It has 8 bits, because peaks.js refuses 16. */
export const waveformSchema = z
  .strictObject({
    version: z.literal(2),
    channels: z.literal(1),
    sample_rate: z.int().positive(),
    samples_per_pixel: z.int().positive(),
    bits: z.literal(8),
    length: z.int().positive(),
    /** Each point's minimum, then its maximum. */
    data: z.array(z.int().min(-128).max(127)),
  })
  .refine(({ length, data }) => data.length === 2 * length);

export type Waveform = z.output<typeof waveformSchema>;

/** Takes the lowest and the highest sample of each point, over all channels, from a tap of so many `bytes`. */
export async function waveformOf(
  { sampleRate, points, lead, span, tap }: WaveformPlan,
  bytes: number,
  pieces: AsyncIterable<Uint8Array>,
): Promise<Waveform> {
  const { channels } = tap.stream;
  const leadSamples = Math.round(lead * sampleRate);
  const samples = Math.max(leadSamples + Math.ceil(bytes / channels), Math.round(span * sampleRate));
  const samplesPerPoint = Math.ceil(samples / points);
  const bytesPerPoint = samplesPerPoint * channels;
  const length = Math.ceil(samples / samplesPerPoint);
  const data = new Int8Array(2 * length);
  // In bytes, as if the silent lead were there too.
  let position = leadSamples * channels;
  let extremes: Extremes | undefined;
  for await (const piece of pieces) {
    for (let rest = new Int8Array(piece.buffer, piece.byteOffset, piece.length); rest.length > 0; ) {
      const own = rest.subarray(0, bytesPerPoint - (position % bytesPerPoint));
      extremes = extremesOf(own, position % bytesPerPoint > 0 ? extremes : undefined);
      data.set(extremes, 2 * Math.floor(position / bytesPerPoint));
      position += own.length;
      rest = rest.subarray(own.length);
    }
  }
  const header = { sample_rate: sampleRate, samples_per_pixel: samplesPerPoint };
  return { version: 2, channels: 1, ...header, bits: 8, length, data: Array.from(data) };
}

type Extremes = [low: number, high: number];

function extremesOf(samples: Int8Array, [low, high]: Extremes = [127, -128]): Extremes {
  // An iterator takes several times as long, and an hour has hundreds of millions.
  for (let n = 0; n < samples.length; n++) {
    const sample = samples[n] ?? 0;
    if (sample < low) low = sample;
    if (sample > high) high = sample;
  }
  return [low, high];
}
