import {
  type Extent,
  isInterlaced,
  type MediaFacts,
  type Opening,
  type Stream,
  type VideoStream,
} from "./facts.ts";
import type { PacketTally } from "./packets.ts";

/** Viewers begin to notice sound that is this many seconds off the picture. */
export const mostDrift = 0.04;

const usualRates = [12, 15, 24, 25, 30, 48, 50, 60, 90, 100, 120, 240];

/** Their last frame states how long it is shown. */
export const holdingContainers = ["mov", "matroska", "gif", "apng", "webp_anim"];

/** The steady rate that shows each frame at its time. A header's may be that of the clock, or a multiple of the true one. */
function trueRate({ frameRate }: VideoStream, { rate, packets }: Extent): number {
  const isNear = (other: number) => Math.abs((rate ?? other) / other - 1) < 0.04;
  if (rate === undefined || packets < 4 || isNear(frameRate)) return frameRate;
  // Sparse frames, such as slides, would be moved by a grid as coarse as they are.
  if (rate < 23 && frameRate > rate) return Math.min(frameRate, 30);
  const nearest = usualRates.filter(isNear).sort((a, b) => Math.abs(a - rate) - Math.abs(b - rate));
  return nearest[0] ?? Math.min(240, Number(rate.toFixed(3)));
}

function openingOf(extent: Extent, fileStart: number): Opening {
  const { keyframeGap, keyframes, peakBytes } = extent;
  const span = extent.end - extent.start;
  return {
    keyframeGap,
    keyframes,
    peakBytes,
    // Audio leads by its encoder's delay, which is shorter than this.
    isClean: extent.start - fileStart < 0.1,
    // Matroska rounds durations to milliseconds, and the sample may end amid reordered frames.
    hasDurations: Math.abs(extent.stated - span) <= 0.1 + span * 0.05,
  };
}

/** The facts of a file, with what its packets show. `isWhole` says that all of them were listed. */
export function withPackets(facts: MediaFacts, tally: PacketTally, isWhole: boolean): MediaFacts {
  const { extents } = tally;
  const surveyed = (stream: Stream): Stream => {
    const extent = extents.get(stream.index);
    if (!extent) return stream;
    const whole = isWhole && { extent };
    if (stream.kind === "audio") return { ...stream, ...whole, hasHoles: extent.drift > mostDrift };
    if (stream.kind !== "video") return { ...stream, ...whole };
    // A packet of interlaced H.264 may be one field, and one of telecine is four fifths of a frame.
    const countsOtherwise =
      stream.interlacing === "telecine" || (stream.codec === "h264" && isInterlaced(stream));
    const frameRate = countsOtherwise ? stream.frameRate : trueRate(stream, extent);
    const hasLongLastFrame =
      holdingContainers.includes(facts.container) && (extent.end - extent.last) * frameRate > 1.5;
    const isVariableRate = stream.isVariableRate || hasLongLastFrame || frameRate !== stream.frameRate;
    const opening = openingOf(extent, tally.start);
    const listed = isWhole && { frames: tally.frames.get(stream.index) };
    return { ...stream, ...whole, ...listed, frameRate, isVariableRate, opening };
  };
  return { ...facts, streams: facts.streams.map(surveyed) };
}
