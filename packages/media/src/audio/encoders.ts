import { audioEncoders, audioLimits } from "@ffleet/job";
import type { Encoder } from "../plan/plan.ts";
import type { AudioStream } from "../probe/facts.ts";
import type { AudioFormat } from "./formats.ts";

export interface Signal {
  sampleRate: number;
  channels: number;
  depth: 16 | 24;
}

const bitratePerChannel = 96_000;

/** The lowest rate that a format holds and that loses nothing of `wanted`, else its highest. */
export function nearestRate(format: AudioFormat, wanted: number): number {
  const { sampleRates } = audioLimits[format];
  return sampleRates ? (sampleRates.find((rate) => rate >= wanted) ?? Math.max(...sampleRates)) : wanted;
}

/** The bitrate nearest to `wanted` that the encoder really delivers for a signal. */
export function nearestBitrate(format: AudioFormat, signal: Signal, wanted?: number): number | undefined {
  const { sampleRate, channels } = signal;
  const bitrate = wanted ?? bitratePerChannel * channels;
  switch (format) {
    case "m4a":
      // A frame of 1024 samples holds at most 6144 bits a channel.
      return Math.min(bitrate, 6 * sampleRate * channels);
    case "opus":
      return Math.min(bitrate, 256_000 * channels);
    case "mp3":
      if (sampleRate >= 32_000) return Math.min(Math.max(bitrate, 32_000), 320_000);
      return Math.min(bitrate, sampleRate >= 16_000 ? 160_000 : 64_000);
    default:
      return undefined;
  }
}

/** Lossy codecs, and how many bits of MP3 or AAC-LC it takes to keep what one of theirs holds. */
const lossyWorth: [RegExp, number][] = [
  [/^(opus|aac (x?HE-AAC|LD|ELD).*|amr_.b|speex|gsm.*|qcelp)/, 2],
  [/^(mp[123]|aac|vorbis|e?ac3|wmav[12]|wmapro|wmavoice|cook|atrac\w+|musepack\d)\b/, 1],
];

/** In kb/s. MP3 has only these, and they are the usual ones elsewhere. */
const usualBitrates = [24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];

/** The bitrate that keeps what a lossy stream holds, where that is less than the default. */
export function usableBitrate(
  format: AudioFormat,
  { channels }: Pick<Signal, "channels">,
  stream: Pick<AudioStream, "codec" | "profile" | "bitrate" | "channels">,
): number | undefined {
  const worth = lossyWorth.find(([name]) => name.test(`${stream.codec} ${stream.profile}`))?.[1];
  if (!worth || !stream.bitrate) return undefined;
  // Two channels cost little more than their mix, which so keeps the bits of both.
  const share = Math.min(1, Math.max(2, channels) / stream.channels);
  // Under 24 kb/s a channel, the encoders cut off the top of speech.
  const needed = Math.max(stream.bitrate * share * (format === "opus" ? 1 : worth), 24_000 * channels);
  // A stream's stated rate is often a little over its nominal one.
  const bitrate = 1000 * (usualBitrates.find((kilobits) => 1080 * kilobits >= needed) ?? Infinity);
  return bitrate < bitratePerChannel * channels ? bitrate : undefined;
}

export function codecOf(format: AudioFormat, { depth }: Signal): string {
  return { m4a: "aac", mp3: "mp3", opus: "opus", flac: "flac", wav: `pcm_s${depth}le` }[format];
}

export function audioEncoder(format: AudioFormat, signal: Signal, bitrate = 0): Encoder {
  const name = audioEncoders[format];
  switch (format) {
    case "m4a": {
      // ffmpeg's manual rates the fast coder worse below 64 kb/s, and "better and much faster" above.
      // It does not say for how many channels, so each must have that much.
      const isFast = bitrate / signal.channels >= 64_000;
      return { name, options: { b: bitrate, aac_coder: isFast ? "fast" : "twoloop" } };
    }
    case "mp3":
      return { name, options: { b: bitrate } };
    case "opus":
      // Family 1 is the surround mapping that players know.
      return { name, options: { b: bitrate, ...(signal.channels > 2 && { mapping_family: 1 }) } };
    case "flac":
      // The encoder takes 24 bits in 32.
      return { name, options: { sample_fmt: signal.depth === 24 ? "s32" : "s16" } };
    case "wav":
      return { name: codecOf(format, signal), options: {} };
  }
}
