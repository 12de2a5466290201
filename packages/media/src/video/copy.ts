import type { ResolvedOptions } from "@ffleet/job";
import type { Size } from "../plan/plan.ts";
import type { Context } from "../plan/streams.ts";
import type { VideoStream } from "../probe/facts.ts";
import { isFullRange, isHdr } from "./filters.ts";
import { hasSquarePixels, isSameSize } from "./geometry.ts";

type Options = Pick<ResolvedOptions<"web">, "codec" | "crf" | "copy" | "watermark">;

const playableProfiles = ["Constrained Baseline", "Baseline", "Main", "High"];

/** AVI and raw streams store no presentation times, so copied B-frames would play out of order. */
const timedContainers = ["mov", "matroska", "mpegts", "flv"];

/** Why no stream of this job may be copied, if so. */
export function whyNoCopies({ copy }: Options, { range }: Context): string | undefined {
  if (copy === "never") return "copy is never";
  return range ? "a copy cannot be cut exactly" : undefined;
}

/** Why a video stream must be encoded. It is copied only if browsers play it, and rightly, as it is. */
export function whyEncodeVideo(stream: VideoStream, size: Size, options: Options, context: Context) {
  const { container } = context.source.facts;
  const reasons: [boolean, string][] = [
    [isHdr(stream), "it is HDR, which is tone-mapped"],
    [stream.interlacing === "frames" || stream.interlacing === "header", "it is interlaced"],
    [stream.codec !== options.codec, `it is ${stream.codec}`],
    [stream.pixelFormat !== "yuv420p" || isFullRange(stream), "it is not 8-bit 4:2:0 in limited range"],
    [!playableProfiles.includes(stream.profile ?? ""), "browsers do not play its profile"],
    [stream.codec === "h264" && (stream.level ?? 0) > 52, "its level is above 5.2"],
    [stream.rotation !== 0 || stream.isMirrored, "it is turned or mirrored"],
    [stream.isCropped, "its container crops it"],
    [!hasSquarePixels(stream), "its pixels are not square"],
    [!isSameSize(stream, size), `it is ${stream.width}x${stream.height}`],
    [!timedContainers.includes(container), `${container} does not time its frames for a copy`],
    [options.watermark !== undefined, "a watermark is drawn on it"],
    [options.crf !== undefined, "a crf is set"],
  ];
  return reasons.find(([applies]) => applies)?.[1] ?? whyNoCopies(options, context);
}
