import type { Abilities, Size } from "../plan/plan.ts";
import type { VideoStream } from "../probe/facts.ts";
import { isSameSize, isSideways, uprightSize } from "./geometry.ts";
import { toneMapping } from "./tone-mapping.ts";

export function isHdr({ colour }: Pick<VideoStream, "colour">): boolean {
  return colour.transfer === "smpte2084" || colour.transfer === "arib-std-b67";
}

export function isFullRange({ colour, pixelFormat }: VideoStream): boolean {
  return colour.range === "pc" || pixelFormat.startsWith("yuvj");
}

function isRgb({ pixelFormat }: VideoStream): boolean {
  return /rgb|bgr|gbr|pal8|^ya\d/.test(pixelFormat);
}

/** An untagged picture is shown by its size: BT.709 if it is HD, else BT.601. */
function matrixOf({ colour, width, height, codec }: VideoStream): string {
  const isHd = codec !== "mjpeg" && (width >= 1280 || height > 576);
  return colour.matrix ?? (isHd ? "bt709" : "smpte170m");
}

/** Codecs of broadcast and tape, whose frames can turn interlaced anywhere. */
const broadcastCodecs = ["mpeg2video", "h264", "vc1", "dvvideo", "mpeg4"];

/** Comes before any scaling, which would blend the fields. */
export function deinterlacing(stream: VideoStream, container: string): string[] {
  const { interlacing, codec } = stream;
  const flagsItsFrames = broadcastCodecs.includes(codec);
  const mayTurn =
    flagsItsFrames && (interlacing === "unknown" || ["mpegts", "mpeg", "wtv"].includes(container));
  if (interlacing !== "frames" && interlacing !== "header" && !mayTurn) return [];
  // The filter refuses smaller pictures.
  if (Math.min(stream.width, stream.height) < 8) return [];
  // With deint=interlaced, a frame that is not flagged passes untouched.
  const filter = `bwdif=mode=send_frame:deint=${interlacing === "header" ? "all" : "interlaced"}`;
  if (!isSideways(stream)) return [filter];
  if (interlacing !== "frames" && interlacing !== "header") return [];
  // ffmpeg has already turned the picture, which made columns of its fields.
  const turns = ["transpose=cclock", "transpose=clock"];
  return (stream.rotation === 90 ? turns : turns.toReversed()).toSpliced(1, 0, filter);
}

/** Codecs whose alpha is meant. In screen captures and raw video it is often padding, and all zero. */
const alphaCodecs = ["prores", "qtrle", "png", "apng", "webp", "tiff"];

/** Lays a picture over black. Dropping its alpha would show whatever colours lie under the clear parts. */
function flattening(stream: VideoStream): string[] {
  const hasAlpha = /^(yuva|gbrap|ya\d|pal8)|rgba|bgra|argb|abgr/.test(stream.pixelFormat);
  if (!hasAlpha || !alphaCodecs.includes(stream.codec)) return [];
  return [`format=${isRgb(stream) ? "gbrap" : "yuva444p"}`, "premultiply=inplace=1"];
}

/** From progressive frames to 8-bit 4:2:0 in limited range and square pixels, at a size. */
export function pictureFilters(stream: VideoStream, size: Size, abilities: Abilities): string[] {
  const filters = flattening(stream);
  // Even at the probed size, as later frames may have another. Frames that fit pass untouched.
  const scale = `scale=${size.width}:${size.height}`;
  if (isHdr(stream)) {
    // Scaled first, because tone mapping is by far the dearest step.
    filters.push(scale, ...toneMapping(stream.colour, abilities));
  } else if (isRgb(stream)) {
    filters.push(`${scale}:out_color_matrix=bt709:out_range=tv`, "format=yuv420p");
    filters.push("setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv");
  } else if (
    !isSameSize(size, uprightSize(stream)) ||
    isFullRange(stream) ||
    stream.pixelFormat !== "yuv420p"
  ) {
    filters.push(`${scale}:in_range=${isFullRange(stream) ? "pc" : "tv"}:out_range=tv`, "format=yuv420p");
    filters.push(matrixTag(stream));
  } else {
    filters.push(scale, "format=yuv420p");
  }
  return [...filters, "setsar=1"];
}

/** States the matrix of what `pictureFilters` gives, so that no player guesses another from a new size. */
export function matrixTag(stream: VideoStream): string {
  return `setparams=colorspace=${isHdr(stream) || isRgb(stream) ? "bt709" : matrixOf(stream)}:range=tv`;
}
