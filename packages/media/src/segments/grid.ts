import { runUpFor, time } from "../command/input.ts";
import type { WebPlan } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { type FrameIndex, tickOf, timesDigest } from "../probe/frame-index.ts";
import { taskCommand } from "../tasks/command.ts";
import { clockOf, type Decode, isIndexable, originOf } from "../tasks/decode.ts";
import { type Part, videoPart } from "../tasks/parts.ts";
import type { Chunk, Cuts } from "../tasks/task.ts";
import { withParameters } from "../video/encoders.ts";
import { projectionArguments } from "../video/projection.ts";
import { fragmentedMp4 } from "./fragments.ts";

// A seekable MP4's picture is made in segments, which can be made in any order and played at once. They are cut by the
// clock and not by an index of the frames, as a viewer cannot wait for a whole film to be read.

export const segmentSeconds = 2;

/** Segments that one run of ffmpeg makes: from the first up to, but without, `to`. */
export interface SegmentRange {
  from: number;
  to: number;
}

/** When the picture ends, which may be before the sound does. */
export function pictureSeconds({ video: { stream }, source, mediaSeconds = 0 }: WebPlan): number {
  return Math.min(mediaSeconds, delayOf(stream, source.facts) + (stream.seconds ?? Infinity));
}

/** The last segment runs to the end of the source, so it is never a sliver. */
export function segmentCount(plan: WebPlan): number {
  return Math.max(1, Math.floor(pictureSeconds(plan) / segmentSeconds));
}

/** When a segment begins, in ticks of the source's video. */
function ticksAt(plan: WebPlan, segment: number): number {
  const tick = tickOf(plan.video.stream.timeBase);
  return Math.round(originOf([plan]) / tick) + Math.round((segment * segmentSeconds) / tick);
}

/** On the output's clock. It is a hair early, so that a frame at that very tick is inside however it is rounded. */
export function segmentStart(plan: WebPlan, segment: number): number {
  return clockOf([plan])(ticksAt(plan, segment) - 0.25);
}

/** The segment that has the frame of this time. */
export function segmentAt(plan: WebPlan, seconds: number): number {
  const near = Math.round(seconds / segmentSeconds);
  const found = seconds >= segmentStart(plan, near) ? near : near - 1;
  return Math.min(Math.max(found, 0), segmentCount(plan) - 1);
}

/** Where to enter a source, on its own clock, to have every frame from `start` on the output's. */
export function entryAt(plan: WebPlan, start: number): number | undefined {
  const { source, video } = plan;
  // Other formats seek by decoding times, and a deinterlacer looks at the frame before.
  const slack = source.facts.container === "matroska" && !video.deinterlacing?.length ? 0 : 0.5;
  const entry = start - runUpFor(source, start) - slack;
  return entry > 0 ? originOf([plan]) + entry : undefined;
}

/** A range as the chunk of a decode. How many frames it has is not known. */
export function chunkOf(plan: WebPlan, { from, to }: SegmentRange): Chunk {
  const clock = clockOf([plan]);
  const isLast = to >= segmentCount(plan);
  const first = ticksAt(plan, from);
  return {
    position: from,
    isLast,
    seconds: (isLast ? pictureSeconds(plan) : to * segmentSeconds) - from * segmentSeconds,
    start: clock(first),
    from: first,
    shown: first,
    ...(!isLast && { to: ticksAt(plan, to), end: clock(ticksAt(plan, to)) }),
    seek: entryAt(plan, clock(first)),
    framesBefore: 0,
    frames: 0,
  };
}

export function rangeOf(plan: WebPlan, { position, isLast, seconds }: Chunk): SegmentRange {
  return { from: position, to: isLast ? segmentCount(plan) : position + seconds / segmentSeconds };
}

/** Chunks of as many segments as last `seconds`, or of more if there would be over `most` chunks. */
export function cutByClock(plan: WebPlan, seconds: number, most = Infinity): Cuts {
  const count = segmentCount(plan);
  const length = Math.ceil(Math.max(seconds / segmentSeconds, count / most));
  const chunkAt = (_: unknown, n: number) => chunkOf(plan, { from: n * length, to: (n + 1) * length });
  return { chunks: Array.from({ length: Math.ceil(count / length) }, chunkAt), isSteady: false };
}

const decodeOf = (plan: WebPlan, chunk: Chunk): Decode => ({
  plans: [plan],
  chunks: [chunk],
  isSteady: false,
});

/** The segments end to end, as one chunk that is first shown at `start` and must have the frames of the source's index. */
export function gatheredDecode(plan: WebPlan, start: number, index: FrameIndex): Decode {
  const times = isIndexable(plan) ? index.times() : undefined;
  return decodeOf(plan, {
    ...chunkOf(plan, { from: 0, to: Infinity }),
    from: Math.round((start - clockOf([plan])(0)) / tickOf(plan.video.stream.timeBase)),
    frames: index.frames,
    digest: times && timesDigest(times),
  });
}

/** The chunk's picture as any task would encode it, but with a keyframe and a fragment for each segment. */
export function segmentsPart(plan: WebPlan, range: SegmentRange): Part {
  const chunk = chunkOf(plan, range);
  const { stream, renditions } = plan.video;
  const [{ encoder }] = renditions;
  if (!encoder) throw new TypeError("a copied picture has no segments to encode");
  const options = { ...encoder.options, g: 1000, "forced-idr": 1 };
  const starts = Array.from({ length: range.to - range.from }, (_, n) => segmentStart(plan, range.from + n));
  return {
    ...videoPart(decodeOf(plan, chunk), chunk, { plan, rendition: renditions[0] }),
    frames: undefined,
    encoder: withParameters({ ...encoder, options }, ({ fixedKeyframes, stitchable, continuing }) =>
      [fixedKeyframes, stitchable, range.from > 0 && continuing].filter(Boolean).join(":"),
    ),
    writing: [
      ["-fps_mode:v", "passthrough", "-enc_time_base:v", stream.timeBase.replace("/", ":")],
      starts.length > 1 ? ["-force_key_frames", starts.slice(1).map(time).join()] : [],
      ["-video_track_timescale", stream.timeBase.replace(/.*\//, ""), ...fragmentedMp4],
      projectionArguments(stream),
    ].flat(),
  };
}

export function segmentsCommand(plan: WebPlan, range: SegmentRange, name: string, threads: number): string[] {
  const chunk = chunkOf(plan, range);
  const part = { ...segmentsPart(plan, range), name };
  return taskCommand(decodeOf(plan, chunk), { chunk, hasSound: false }, [part], threads);
}
