import FFT from "fft.js";
import { time } from "../command/input.ts";
import { mapSound } from "../command/tracks.ts";
import type { AudioTrack, Plan } from "../plan/plan.ts";
import { statedSeconds } from "../plan/range.ts";
import { delayOf } from "../plan/streams.ts";
import type { AudioStream } from "../probe/facts.ts";
import { type Packet, packetOutput, type SoundExcerpt } from "./excerpts.ts";

/** In seconds. */
export interface Stretch {
  from: number;
  to: number;
}

const sampleRate = 8000;
const blockSize = 256;

/** 40 bands of two bins, from 250 to 2,750 Hz. No filter against rumble and no starved encoder cuts into them. */
const bands = { count: 40, firstBin: 8, bins: 2 };

const stretchSeconds = 2;

/** Where a track is listened to: throughout if it is short, else in the middle of each third. */
export function stretchesOf({ source: { facts }, range, video }: Plan, { stream }: AudioTrack): Stretch[] {
  // Sound alone begins at 0, however late it began in its source.
  const start = video ? Math.max(0, delayOf(stream, facts) - (range?.start ?? 0)) : 0;
  const third = (statedSeconds(stream, facts, range) ?? 0) / 3;
  const half = Math.min(stretchSeconds, third) / 2;
  return [0.5, 1.5, 2.5].map((n) => ({ from: start + n * third - half, to: start + n * third + half }));
}

export const resampling = ["aformat=sample_fmts=fltp", `aresample=${sampleRate}`];

export const soundOutput = (name: string) => ["-c:a", "pcm_f32le", ...packetOutput(name)];

export const referenceSoundName = ({ stream }: AudioTrack) => `source-sound-${stream.index}`;

/** An output of the source's own channels in a track's stretches. `timing` puts them on the output's clock. */
export function referenceSound(plan: Plan, track: AudioTrack, timing: string[] = []): string[] {
  const stretches = stretchesOf(plan, track);
  const end = stretches.at(-1)?.to ?? 0;
  // A packet that begins before a stretch may reach into it.
  const inside = stretches.map(
    ({ from, to }) => `between(t,${time(from)}-samples_n/sample_rate,${time(to)})`,
  );
  // From version 7, ffmpeg's progress is that of the output which is furthest behind.
  const heartbeat = `isnan(prev_selected_t)+gte(t-prev_selected_t,${time(end / 100)})`;
  const filters = [
    ...timing,
    `atrim=start=0:end=${time(end + 0.001)}`,
    `aselect='${[...inside, ...(plan.source.isPipelined ? [heartbeat] : [])].join("+")}'`,
    ...resampling,
  ];
  return [...mapSound(track.stream, 0, filters), ...soundOutput(referenceSoundName(track))];
}

const fft = new FFT(blockSize);
const hann = Array.from({ length: blockSize }, (_, n) => Math.sin((Math.PI * n) / blockSize) ** 2);

function spectrum(samples: Float32Array): number[] {
  const energies = new Float64Array(bands.count);
  const [block, bins] = [new Float64Array(blockSize), new Float64Array(2 * blockSize)];
  for (let start = 0; start + blockSize <= samples.length; start += blockSize / 2) {
    for (let n = 0; n < blockSize; n++) block[n] = (samples[start + n] ?? 0) * (hann[n] ?? 0);
    fft.realTransform(bins, block);
    for (let n = 0; n < 2 * bands.bins * bands.count; n++) {
      const band = Math.floor(n / (2 * bands.bins));
      energies[band] = (energies[band] ?? 0) + (bins[2 * bands.firstBin + n] ?? 0) ** 2;
    }
  }
  // The window passes 3/8 of the energy, blocks overlap by half, and half of the bins are counted.
  const scale = 8 / 3 / blockSize / sampleRate;
  return Array.from(energies, (energy) => Math.round(decibels(energy * scale)));
}

/** What the packets hold of a stretch. */
export function soundExcerpt(stream: number, packets: Packet[], { from, to }: Stretch): SoundExcerpt {
  const [{ bytes, duration } = { bytes: [], duration: 1 }] = packets;
  const length = Math.max(0, Math.round((to - from) * sampleRate));
  const channels = Array.from({ length: bytes.length / duration / 4 }, () => new Float32Array(length));
  for (const packet of packets) {
    const first = Math.round((packet.time - from) * sampleRate);
    const view = new DataView(packet.bytes.buffer, packet.bytes.byteOffset, packet.bytes.length);
    const end = Math.min(packet.duration, length - first);
    for (const [channel, samples] of channels.entries()) {
      for (let n = Math.max(0, -first); n < end; n++)
        samples[first + n] = view.getFloat32(4 * (n * channels.length + channel), true);
    }
  }
  return { stream, from, to, spectra: channels.map(spectrum) };
}

/** Silence, and samples that are no numbers, come to -200. */
const decibels = (energy: number) => (energy > 1e-20 && energy < Infinity ? 10 * Math.log10(energy) : -200);

const total = (levels: number[]) => decibels(levels.reduce((sum, level) => sum + 10 ** (level / 10), 0));

/** A channel is audible above `floor` dB of full scale, unless another is louder by `masking`. */
const audible = { floor: -50, masking: 30 };

/** A band is lost if it is this many dB under what the plan makes of it. */
const lostBy = 14;

/** Mixing leaves out the channel of low-frequency effects, and codecs keep only its bass. */
function isLfe({ layout = "", isFourthBass }: AudioStream, channel: number): boolean {
  if (isFourthBass) return channel === 3;
  const named = /\((\w+\+[\w+]+)\)/.exec(layout)?.[1]?.split("+");
  if (named) return named[channel]?.startsWith("LFE") === true;
  if (layout === "22.2" && channel === 18) return true;
  return /^\d+\.[12]/.test(layout) && channel === (["2.1", "6.1(front)"].includes(layout) ? 2 : 3);
}

/** The groups of the output's channels in each of which a channel of the source must be heard. */
function destinations({ stream, channels }: AudioTrack, channel: number): number[][] {
  const all = Array.from({ length: channels }, (_, n) => n);
  if (stream.channels === 1 && channels === 2) return [[0], [1]];
  const keepsPlaces = channels === 2 || (channels === 6 && stream.layout?.startsWith("5.1"));
  return [keepsPlaces && stream.channels === channels ? [channel] : all];
}

/** How a plan changes the level: by `gain` dB, but to no more than `ceiling` dB of full scale. */
export interface Levelling {
  gain: number;
  ceiling: number;
}

/** The first of the source's channels that is audible in an excerpt, and not in the output's. */
export function lostChannel(
  track: AudioTrack,
  source: SoundExcerpt,
  output: SoundExcerpt,
  { gain, ceiling }: Levelling,
): number | undefined {
  const { stream, channels, keptChannels = Infinity } = track;
  // The probe saw another part of a stream that changes.
  if (source.spectra.length !== stream.channels) return undefined;
  const levels = source.spectra.map((spectrum) => total(spectrum) - decibels(source.to - source.from));
  const loudest = Math.max(...levels);
  // A mix divides each channel by about their number, so that it cannot clip.
  const mixing = 2 * decibels(Math.min(1, channels / stream.channels));
  const least = Math.min(gain, ceiling - loudest) + mixing - lostBy;
  const lost = source.spectra.findIndex((spectrum, channel) => {
    const isAudible = (levels[channel] ?? 0) > Math.max(audible.floor, loudest - audible.masking);
    if (!isAudible || channel >= keptChannels || isLfe(stream, channel)) return false;
    return destinations(track, channel).some((group) => {
      const heard = (band: number) => total(group.map((n) => output.spectra[n]?.[band] ?? -200));
      const kept = spectrum.filter((level, band) => heard(band) >= level + least);
      return total(kept) < total(spectrum) + decibels(0.2);
    });
  });
  return lost < 0 ? undefined : lost;
}
