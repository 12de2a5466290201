import type { ResolvedOptions } from "@ffleet/job";
import { givenPicture, ownCover } from "../audio/cover.ts";
import { stagedPicture } from "../picture/staged.ts";
import { Ledger } from "../plan/ledger.ts";
import type { OptionFile } from "../plan/plan.ts";
import { type PlanContext, requireAudio } from "../plan/streams.ts";
import { type VideoStream, videoStreams } from "../probe/facts.ts";
import { rgbFilters } from "../thumbnail/jpeg.ts";
import { fileOf } from "../timeline/timeline.ts";
import { aspectFilters, aspectFor, inAspect } from "./aspect.ts";
import { fitSize } from "./geometry.ts";

type Options = Pick<ResolvedOptions<"web">, "still" | "aspect" | "fit" | "maxHeight">;

/** Some sites refuse a video of fewer frames a second. */
const frameRate = 25;

/** A podcast's cover is 3000 pixels square, which many phones cannot play. */
const usualMaxHeight = 1080;

/** For an input without video: a stream that shows the job's picture, or else the input's cover, for as long as it lasts. */
export function stillStream(
  context: PlanContext,
  options: Options,
  given?: OptionFile,
): VideoStream | undefined {
  const { facts } = context.source;
  if (videoStreams(facts).length > 0 || options.still === false) return undefined;
  const picture = given ? givenPicture(given.source, "the still").stream : ownCover(context);
  if (!picture) return undefined;
  requireAudio({ ...context, ledger: new Ledger(facts) });
  if (!given) context.ledger.note(picture, "shown as the still");
  const aspect = aspectFor(picture, options);
  const size = fitSize(inAspect(picture, aspect), options.maxHeight ?? usualMaxHeight);
  const filters = [
    ...aspectFilters(picture, size, aspect, context.abilities),
    ...rgbFilters(picture),
    "sidedata=mode=delete",
  ];
  const name = `still-${given?.hash ?? "cover"}-${size.width}x${size.height}-${aspect?.fit ?? "whole"}.png`;
  const source = given?.source ?? fileOf(context.source);
  const frameCount = Math.max(1, Math.round((facts.seconds ?? 0) * frameRate));
  return {
    kind: "video",
    index: 1 + Math.max(...facts.streams.map(({ index }) => index)),
    codec: picture.codec,
    ...size,
    pixelFormat: "yuv420p",
    colour: { range: "tv", matrix: "bt709", primaries: "bt709", transfer: "bt709" },
    pixelShape: 1,
    rotation: 0,
    isMirrored: false,
    isCropped: false,
    changesShape: false,
    interlacing: "none",
    frameRate,
    isVariableRate: false,
    timeBase: `1/${frameRate}`,
    start: facts.start,
    seconds: frameCount / frameRate,
    frameCount,
    isDefault: true,
    isForced: false,
    tags: {},
    sample: { packets: 0, frames: 0 },
    option: "still",
    still: stagedPicture({ name, what: "the still", source }, picture, size, filters),
  };
}

/** Which frames of a still a command needs. */
export interface StillClock {
  /** The time on the source's clock that is 0 for the filters. */
  origin: number;
  /** On the filters' clock. */
  from: number;
}

/** Repeats a picture as the frames from number `first` up to, but without, `end`. */
export function heldFrames(first: number, end: number): string[] {
  return [
    "loop=loop=-1:size=1",
    `settb=1/${frameRate}`,
    `setpts=N+${first}`,
    // After setpts, ffmpeg 7 no longer knows the rate.
    `fps=${frameRate}`,
    `trim=end_pts=${end}`,
  ];
}

/** The filters that make the frames of a still from its staged picture, which is converted only once. */
export function stillFrames({ still, start = 0, frameCount = 0 }: VideoStream, { origin, from }: StillClock) {
  const ticks = (seconds: number) => Math.round(seconds * frameRate);
  return [
    `movie=${still?.name}`,
    "scale=out_color_matrix=bt709:out_range=tv",
    "format=yuv420p",
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
    ...heldFrames(ticks(from), ticks(start) + frameCount - ticks(origin)),
  ];
}
