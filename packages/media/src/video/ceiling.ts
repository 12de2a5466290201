import { type VideoCodec, videoEncoders } from "@ffleet/job";
import type { Encoder, Size } from "../plan/plan.ts";
import type { VideoStream } from "../probe/facts.ts";
import { peakSeconds } from "../probe/packets.ts";

/** A picture twice as large needs less than twice the bits. */
const sizeFactor = (size: Size, of: Size) => ((size.width * size.height) / (of.width * of.height)) ** 0.75;

const rounded = (bitrate: number) => Math.round(bitrate / 1000) * 1000;

/** The ceiling on a rung's bitrate. For 1080p at 30 frames a second in H.264, it is 9 Mb/s. */
export function usualCeiling(size: Size, rate: number, codec: VideoCodec): number {
  const factor = sizeFactor(size, { width: 1920, height: 1080 }) * Math.max(1, rate / 30) ** 0.6;
  return rounded(Math.max(600_000, 9e6 * factor) * videoEncoders[codec].bits);
}

/** A smaller rung's share of the ceiling that a job has set for its largest. */
export function shareOfCeiling(ceiling: number, size: Size, top: Size): number {
  return Math.min(ceiling, Math.max(leastCeiling, rounded(ceiling * sizeFactor(size, top))));
}

const leastCeiling = 100_000;

/** Holds any four seconds to a ceiling. An encoder may spend its whole buffer in them, on top of its rate. */
export function withCeiling({ name, options }: Encoder, ceiling: number): Encoder {
  const maxrate = rounded(ceiling * 0.85);
  return { name, options: { ...options, maxrate, bufsize: (ceiling - maxrate) * peakSeconds } };
}

/** The bitrate of a stream's fullest four seconds, or of all of a shorter one. */
export function bitrateOf({ opening, seconds = peakSeconds, bitrate = 0 }: VideoStream): number {
  return opening ? (8 * opening.peakBytes) / Math.max(1, Math.min(peakSeconds, seconds)) : bitrate;
}
