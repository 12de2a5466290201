import type { ResolvedOptions } from "@ffleet/job";
import type { Size } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import type { VideoStream } from "../probe/facts.ts";
import { bitrateOf } from "./ceiling.ts";
import { isSameSize } from "./geometry.ts";
import { whyUnplayable } from "./playable.ts";

type Options = Pick<
  ResolvedOptions<"web">,
  "codec" | "crf" | "copy" | "watermark" | "maxBitrate" | "subtitles"
>;

/** AVI and raw streams store no presentation times, so copied B-frames would play out of order. */
const timedContainers = ["mov", "matroska", "mpegts", "flv"];

/** Why no stream of this job may be copied, if so. */
export function whyNoCopies({ copy }: Options, { source, range }: PlanContext): string | undefined {
  if (source.timeline) return "it is edited";
  if (copy === "never") return "the option copy is set to never";
  return range ? "a copy cannot be cut exactly" : undefined;
}

/** Why a video stream must be encoded. It is copied only if browsers play it, and rightly, as it is. */
export function whyEncodeVideo(stream: VideoStream, size: Size, options: Options, context: PlanContext) {
  if (stream.still) return "it is a still";
  if (context.source.timeline) return whyNoCopies(options, context);
  if (stream.codec !== options.codec) return `it is ${stream.codec}`;
  const { container } = context.source.facts;
  const reasons: [boolean, string][] = [
    [stream.alpha === "beside", "it has an alpha channel"],
    [stream.changesShape === true, "its size changes midway"],
    [stream.changesFormat === true, "its codec's headers change midway"],
    [stream.isTrimmed === true, "a copy would show what its edit list hides"],
    [stream.colour.hasReservedMatrix === true, "its colour matrix is one that means nothing"],
    [stream.isDamaged === true, "it is damaged"],
    [bitrateOf(stream) > (options.maxBitrate ?? Infinity), "its bitrate is above maxBitrate"],
    [!isSameSize(stream, size), `it is ${stream.width}x${stream.height}`],
    [
      !timedContainers.includes(container),
      `${container} lacks the frame timestamps that a stream copy needs`,
    ],
    [options.watermark !== undefined, "a watermark is drawn on it"],
    [options.subtitles?.some(({ burn }) => burn) === true, "subtitles are drawn on it"],
    [options.crf !== undefined, "a crf is set"],
  ];
  return whyUnplayable(stream) ?? reasons.find(([applies]) => applies)?.[1] ?? whyNoCopies(options, context);
}
