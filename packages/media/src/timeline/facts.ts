import type { Size } from "../plan/plan.ts";
import type { AudioStream, Colour, MediaFacts, Stream, VideoStream } from "../probe/facts.ts";
import { FrameIndex } from "../probe/frame-index.ts";
import { evenExtent, PacketTally } from "../probe/packets.ts";
import { isConverted, madeMatrix } from "../video/filters.ts";
import { type Timeline, timelineContainer } from "./timeline.ts";
import { chaptersOn, lengthOf } from "./times.ts";

// What a probe would say of a timeline, were it a file.

/** A frame rate as a fraction, with those of NTSC exact. */
export function rateOf({ frameRate }: VideoStream): [number, number] {
  const whole = Math.round(frameRate);
  if (whole > 0 && Math.abs(frameRate - whole) < 0.002) return [whole, 1];
  if (whole > 0 && Math.abs(frameRate - whole / 1.001) < 0.002) return [1000 * whole, 1001];
  return [Math.max(1, Math.round(1000 * frameRate)), 1000];
}

/** What stays true of a stream when it is edited. */
function labelsOf({ index, codec, language, isDefault, isForced, roles, sideData, tags, sample }: Stream) {
  return { index, codec, language, isDefault, isForced, roles, sideData, tags, sample };
}

/** The colour of what `pictureFilters` makes of a stream. */
export function madeColour(stream: VideoStream): Colour {
  const { primaries, transfer, isRefused } = stream.colour;
  const kept = isRefused ? {} : { primaries, transfer };
  const tags = isConverted(stream) ? { primaries: "bt709", transfer: "bt709" } : kept;
  return { ...tags, matrix: madeMatrix(stream), range: "tv" };
}

export function editedPicture(stream: VideoStream, size: Size, frames: number): VideoStream {
  const [above, below] = rateOf(stream);
  return {
    ...labelsOf(stream),
    ...size,
    kind: "video",
    start: 0,
    seconds: (frames * below) / above,
    frameCount: frames,
    frameRate: above / below,
    timeBase: `${below}/${above}`,
    isVariableRate: false,
    pixelFormat: "yuv420p",
    colour: madeColour(stream),
    pixelShape: 1,
    rotation: 0,
    isMirrored: false,
    isCropped: false,
    changesShape: false,
    alpha: "none",
    interlacing: "none",
    fieldOrder: "none",
  };
}

export function editedSound(stream: AudioStream, seconds: number): AudioStream {
  const { sampleRate, channels, layout, depth, bitrate, profile, peak, isFourthBass } = stream;
  const form = { sampleRate, channels, layout, depth, bitrate, profile, peak, isFourthBass };
  return { ...labelsOf(stream), ...form, kind: "audio", start: 0, seconds, changesFormat: false };
}

/** `mixed` are the input's streams that have gone into another. */
export function factsOf({ input, spans, picture, sounds }: Timeline, mixed: number[]): MediaFacts {
  const { streams, chapters, tags } = input.facts;
  const edited: Stream[] = [...(picture ? [picture.stream] : []), ...sounds.map(({ stream }) => stream)];
  const others = streams
    .filter(({ index }) => !mixed.includes(index) && !edited.some((stream) => stream.index === index))
    // A further video is not edited, so no plan may choose it.
    .map(
      (stream): Stream =>
        picture && stream.kind === "video" ? { ...labelsOf(stream), kind: "data" } : stream,
    );
  return {
    container: timelineContainer,
    start: 0,
    seconds: lengthOf(spans),
    streams: [...edited, ...others].sort((a, b) => a.index - b.index),
    chapters: chaptersOn(spans, chapters),
    tags,
  };
}

/** What listing a timeline's packets inside a window would show. */
export function tallyOf(facts: MediaFacts, window = { from: 0, to: Infinity }): PacketTally {
  const tally = Object.assign(new PacketTally(facts), { start: 0, end: facts.seconds });
  for (const stream of facts.streams) {
    if (stream.kind !== "video" && stream.kind !== "audio") continue;
    const [start, end] = [Math.max(0, window.from), Math.min(stream.seconds ?? 0, window.to)];
    tally.extents.set(stream.index, evenExtent(stream, start, end));
  }
  return tally;
}

/** A timeline or a still can be entered at any frame. Offering one in each second keeps the index small. */
export function steadyIndex({ timeBase, start = 0, frameCount = 0, frameRate }: VideoStream): FrameIndex {
  const index = new FrameIndex(timeBase);
  const first = Math.round(start * frameRate);
  for (let n = 0; n < frameCount; n++)
    index.addPacket(first + n, first + n, n % Math.ceil(frameRate) === 0 ? "K" : "");
  return index;
}
