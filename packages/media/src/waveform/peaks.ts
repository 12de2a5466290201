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

/** Takes the lowest and the highest sample of each point, over all channels, from a tap that is read in pieces. */
export class Peaks {
  readonly #sampleRate: number;
  readonly #samplesPerPoint: number;
  readonly #bytesPerPoint: number;
  readonly #data: Int8Array;
  /** In bytes, as if the silent lead were there too. */
  #position: number;
  /** The last point that has a sample. */
  #point = -1;

  constructor({ sampleRate, points, lead, span, tap }: WaveformPlan, bytes: number) {
    const { channels } = tap.stream;
    const leadSamples = Math.round(lead * sampleRate);
    const samples = Math.max(leadSamples + Math.ceil(bytes / channels), Math.round(span * sampleRate));
    this.#sampleRate = sampleRate;
    this.#samplesPerPoint = Math.ceil(samples / points);
    this.#bytesPerPoint = this.#samplesPerPoint * channels;
    this.#data = new Int8Array(2 * Math.ceil(samples / this.#samplesPerPoint));
    this.#position = leadSamples * channels;
  }

  add(bytes: Uint8Array): void {
    let samples = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    while (samples.length > 0) {
      const own = samples.subarray(0, this.#bytesPerPoint - (this.#position % this.#bytesPerPoint));
      this.#widen(Math.floor(this.#position / this.#bytesPerPoint), own);
      this.#position += own.length;
      samples = samples.subarray(own.length);
    }
  }

  #widen(point: number, samples: Int8Array): void {
    let [low = 127, high = -128] = point === this.#point ? this.#data.subarray(2 * point, 2 * point + 2) : [];
    // An iterator takes several times as long, and an hour has hundreds of millions.
    for (let n = 0; n < samples.length; n++) {
      const sample = samples[n] ?? 0;
      if (sample < low) low = sample;
      if (sample > high) high = sample;
    }
    this.#data.set([low, high], 2 * point);
    this.#point = point;
  }

  get waveform(): Waveform {
    return {
      version: 2,
      channels: 1,
      sample_rate: this.#sampleRate,
      samples_per_pixel: this.#samplesPerPoint,
      bits: 8,
      length: this.#data.length / 2,
      data: Array.from(this.#data),
    };
  }
}
