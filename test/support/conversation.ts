import { writeFileSync } from "node:fs";
import { execa } from "execa";

// Recordings of several speakers whose turns are known, and ffmpeg's own measure of each turn.

/** Seeded, from 0 to 1. */
export function randomOf(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Syllables of uneven length and strength, in phrases, as a stand-in for speech. It is at about -20 LUFS. */
export function babble(rate: number, seconds: number, seed: number): Float32Array {
  const random = randomOf(seed);
  const samples = new Float32Array(rate * seconds);
  for (let at = 0; at < samples.length; ) {
    const length = Math.round(rate * (0.12 + 0.2 * random()));
    const [strength, pitch] = [0.15 * 10 ** ((random() - 0.5) * 0.4), 110 + 60 * random()];
    for (let n = 0; n < length; n++) {
      const phase = (2 * Math.PI * pitch * n) / rate;
      const vowel = Math.sin(phase) + 0.8 * Math.sin(3 * phase) + 0.5 * Math.sin(7 * phase);
      samples[at + n] = strength * Math.sin((Math.PI * n) / length) * vowel;
    }
    at += length + Math.round(rate * (random() < 0.12 ? 0.35 : 0.04 * random()));
  }
  return samples;
}

export interface Talk {
  rate: number;
  /** Each speaker's samples, of which every turn takes the next, and the gain in dB that they get. */
  speakers: { voice: Float32Array; gain: number }[];
  /** The speakers take turns of these lengths, in seconds. */
  turns: number[];
  /** The seconds of room noise alone after each turn. */
  pause: number;
  /** The room's noise, in dBFS. */
  noise: number;
}

/** Writes a mono WAV of floats, and returns when each turn begins and ends. */
export function writeConversation(path: string, { rate, speakers, turns, pause, noise }: Talk) {
  const random = randomOf(1);
  const length = Math.ceil(turns.reduce((sum, seconds) => sum + seconds + pause, 0) * rate);
  const samples = new Float32Array(length).map(() => (random() - 0.5) * Math.sqrt(12) * 10 ** (noise / 20));
  const said = speakers.map(() => 0);
  let start = 0;
  const spans = turns.map((seconds, n) => {
    const speaker = n % speakers.length;
    const { voice, gain } = speakers[speaker];
    const factor = 10 ** (gain / 20);
    const first = Math.round(start * rate);
    for (let at = 0; at < seconds * rate; at++)
      samples[first + at] += factor * voice[said[speaker]++ % voice.length];
    const span = { speaker, start, end: start + seconds };
    start += seconds + pause;
    return span;
  });
  const head = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x03\0\x01\0........\x04\0\x20\0data....", "latin1");
  for (const [at, value] of [
    [4, 36 + 4 * length],
    [24, rate],
    [28, 4 * rate],
    [40, 4 * length],
  ])
    head.writeUInt32LE(value, at);
  writeFileSync(path, Buffer.concat([head, new Uint8Array(samples.buffer)]));
  return spans;
}

const meanOf = (levels: number[]) =>
  10 * Math.log10(levels.reduce((sum, level) => sum + 10 ** (level / 10), 0) / levels.length);

/** Gives the loudness of any stretches of a file, from one run of ffmpeg's meter. Noise is measured without the gates. */
export async function meterOf(path: string) {
  const meter = "ebur128=metadata=1,ametadata=print:key=lavfi.r128.M:file=-";
  const { stdout } = await execa("ffmpeg", [
    "-v",
    "error",
    "-i",
    path,
    "-vn",
    "-af",
    meter,
    "-f",
    "null",
    "-",
  ]);
  const windows = [...stdout.matchAll(/M=(\S+)/g)].map(([, level], n) => ({
    level: Number(level),
    end: (n + 1) / 10,
  }));
  return (spans: { start: number; end: number }[], { isNoise = false } = {}) => {
    const isInside = (at: number) =>
      spans.some(({ start, end }) => at - 0.4 >= start - 1e-6 && at <= end + 1e-6);
    const levels = windows.filter(({ end }) => isInside(end)).map(({ level }) => level);
    const gate = isNoise ? -Infinity : meanOf(levels.filter((level) => level > -70)) - 10;
    return meanOf(levels.filter((level) => level > gate));
  };
}
