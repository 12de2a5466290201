import { type EncoderCost, videoEncoderNamed } from "@ffleet/job";
import { pictureDecoding } from "../picture/memory.ts";
import { type MediaFacts, pictureStreams, type VideoStream } from "../probe/facts.ts";
import type { AudioTrack, Cost, Plan, Rendition, VideoTrack } from "./plan.ts";

const megabyte = 2 ** 20;

/** ffmpeg with its libraries loaded and an audio encoder at work. */
const processBytes = 80 * megabyte;

/** An MP4's index is held in memory until the end, for the input and the output. */
const indexBytesPerStreamSecond = 6000;

const jpegCost: EncoderCost = { fixed: 0, base: 15, perThread: 0, cpu: 0.01 };

/** Against veryfast. Slower speeds look further ahead and keep more reference frames. */
const speeds: Record<string, { memory: number; cpu: number }> = {
  faster: { memory: 1.6, cpu: 1.7 },
  fast: { memory: 2.2, cpu: 2.2 },
  medium: { memory: 2.7, cpu: 3 },
  slow: { memory: 3.2, cpu: 6 },
  slower: { memory: 4, cpu: 20 },
  veryslow: { memory: 4.5, cpu: 40 },
};

const megapixels = ({ width, height }: { width: number; height: number }) => (width * height) / 1e6;

export function audioCost(tracks: AudioTrack[], seconds = 0): Cost {
  const channels = tracks.reduce((total, track) => total + (track.encoder ? track.channels : 0), 0);
  const base = Math.round(processBytes + (tracks.length + 1) * seconds * indexBytesPerStreamSecond);
  return { maxCores: 1, memory: { base, perThread: 0 }, cpuPerSecond: 0.02 + 0.04 * channels };
}

export function withMemory(cost: Cost, bytes: number): Cost {
  return { ...cost, memory: { ...cost.memory, base: cost.memory.base + bytes } };
}

/** Raises a cost to that of opening its source, for which ffmpeg decodes all cover art, used or not. */
export function withCoverArt(cost: Cost, facts: MediaFacts): Cost {
  const opening = pictureStreams(facts).reduce(
    (total, picture) => total + pictureDecoding(picture),
    processBytes,
  );
  return withMemory(cost, Math.max(0, opening - cost.memory.base));
}

/** Each clip of a batch has its own decoder, filters and encoder, all open at once. */
const clipBytes = 2 * megabyte;

/** The cost of converting clips in one process. */
export function clipsCost(plans: Plan[]): Cost {
  return {
    maxCores: 1,
    memory: { base: processBytes + plans.length * clipBytes, perThread: 0 },
    cpuPerSecond: Math.max(0, ...plans.map(({ cost }) => cost.cpuPerSecond)),
  };
}

function decoding(stream: VideoStream, filters: string[]) {
  const depth = /p1\d/.test(stream.pixelFormat) ? 2 : 1;
  const size = megapixels(stream) * depth;
  // Tone mapping works on frames of up to three 32-bit floats a pixel.
  const mapped = filters.some((filter) => /^(tonemap|lutrgb)/.test(filter)) ? megapixels(stream) : 0;
  return { base: 20 * size + 50 * mapped, perThread: 5 * size, cpu: 0.015 * size + 0.15 * mapped };
}

/** Adds the decoders of a timeline's reads, which stay open together, and each of which decodes `share` of its length. */
export function withDecoders(
  cost: Cost,
  reads: { stream: VideoStream; filters: string[]; share: number }[],
): Cost {
  return reads.reduce(({ maxCores, memory, cpuPerSecond }, { stream, filters, share }) => {
    const { base, perThread, cpu } = decoding(stream, filters);
    return {
      maxCores,
      memory: {
        base: memory.base + Math.round(base * megabyte),
        perThread: memory.perThread + Math.round(perThread * megabyte),
      },
      cpuPerSecond: cpuPerSecond + cpu * stream.frameRate * share,
    };
  }, cost);
}

function encoding(rendition: Rendition, speed: string) {
  const { fixed, base, perThread, cpu } = videoEncoderNamed(rendition.encoder?.name ?? "")?.cost ?? jpegCost;
  const factor = speeds[speed] ?? { memory: 1, cpu: 1 };
  const size = megapixels(rendition);
  return {
    base: fixed + base * size * factor.memory,
    perThread: perThread * size,
    cpu: cpu * size * factor.cpu,
  };
}

/** Adds a video track to the cost of the rest of its job. */
export function videoCost(
  { stream, filters, renditions, repeats }: VideoTrack,
  speed: string,
  rest: Cost,
): Cost {
  const [top] = renditions;
  if (!top.encoder) return rest;
  const parts = [
    decoding(stream, [...filters, ...top.filters]),
    ...renditions.map((rendition) => encoding(rendition, speed)),
  ];
  const sum = (key: "base" | "perThread" | "cpu") => parts.reduce((total, part) => total + part[key], 0);
  const share = repeats ? repeats / (stream.seconds ?? repeats) : 1;
  return {
    // Encoders share out rows of the picture, so a small one has work for few threads.
    maxCores: repeats ? 1 : Math.min(16, Math.max(2, Math.round(Math.min(top.width, top.height) / 120))),
    memory: {
      base: Math.round(rest.memory.base + sum("base") * megabyte),
      perThread: Math.round((2 + sum("perThread")) * megabyte),
    },
    cpuPerSecond: rest.cpuPerSecond + sum("cpu") * stream.frameRate * share,
  };
}

/** So many times real time is the pace at which the CPU is to feed a device. */
const feedingPace = 3;

/** What is left of a cost once a device encodes its video: the decode, the filters and the upload of each frame. */
export function deviceCost({ stream, renditions }: VideoTrack, speed: string, cost: Cost): Cost {
  const saved = renditions.reduce(
    (sum, rendition) => sum + encoding(rendition, speed).cpu - 0.003 * megapixels(rendition),
    0,
  );
  const cpuPerSecond = Math.max(0.02, cost.cpuPerSecond - saved * stream.frameRate);
  return { ...cost, cpuPerSecond, maxCores: Math.min(cost.maxCores, Math.ceil(feedingPace * cpuPerSecond)) };
}
