import { nowhere, openSource, quietLog, threadArguments } from "../command/input.ts";
import type { Source } from "../plan/plan.ts";
import { untagging } from "./colour.ts";
import { alphaDecoders, type VideoStream } from "./facts.ts";
import { tagOf } from "./parse.ts";

/** Codecs whose alpha is always meant. In others, such as those of screen captures, it may be padding and all zero. */
const alphaCodecs = ["prores", "qtrle", "png", "apng", "gif", "webp", "webp_anim", "tiff"];

/** Where a stream has its alpha. Undefined if only its pixels can tell whether that is meant. */
export function statedAlpha({ codec, pixelFormat, tags }: VideoStream): VideoStream["alpha"] {
  if (alphaDecoders[codec] && tagOf(tags, "alpha_mode") === "1") return "beside";
  if (alphaCodecs.includes(codec) && pixelFormat === "pal8") return "inside";
  if (!/^(yuva|gbrap|ya\d)|rgba|bgra|argb|abgr/.test(pixelFormat)) return "none";
  return alphaCodecs.includes(codec) ? "inside" : undefined;
}

/** Writes one frame as soon as any pixel is not wholly clear, and none if the alpha is padding. */
export function findAlphaCommand(source: Source, { index, colour }: VideoStream): string[] {
  const filters = [
    ...untagging(colour),
    "format=rgba,alphaextract,bbox=min_val=0,metadata=mode=select:key=lavfi.bbox.w",
  ].join();
  return [
    [...quietLog, ...threadArguments(1), ...openSource(source)],
    ["-map", `0:${index}`, "-filter:v", filters, "-frames:v", "1", ...nowhere],
  ].flat();
}
