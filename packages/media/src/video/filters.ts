import type { Abilities, Size } from "../plan/plan.ts";
import { isRgb, untagging } from "../probe/colour.ts";
import { cropping } from "../probe/crop.ts";
import { isInterlaced, type VideoStream } from "../probe/facts.ts";
import { turningFilters } from "../probe/orientation.ts";
import { displaySize, isSameSize, isSideways, uprightSize } from "./geometry.ts";
import { isProjected } from "./projection.ts";
import { gamutMapping, isWideGamut, toneMapping } from "./tone-mapping.ts";

export function isHdr({ colour }: Pick<VideoStream, "colour">): boolean {
  return colour.transfer === "smpte2084" || colour.transfer === "arib-std-b67";
}

export function isFullRange({ colour, pixelFormat }: VideoStream): boolean {
  return colour.range === "pc" || pixelFormat.startsWith("yuvj");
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
  const { interlacing, codec, fieldOrder = "none", changesShape } = stream;
  // Where the shape changes, every keyframe has been seen, and a deinterlacer would lose a frame at each change.
  const mayTurn =
    broadcastCodecs.includes(codec) &&
    !changesShape &&
    (interlacing === "unknown" || ["mpegts", "mpeg", "wtv"].includes(container));
  if (!isInterlaced(stream) && !mayTurn) return [];
  // The filter refuses smaller pictures.
  if (Math.min(stream.width, stream.height) < 8) return [];
  // With deint=interlaced, a frame that is not flagged passes untouched.
  const frames = interlacing === "header" || interlacing === "pixels" ? "all" : "interlaced";
  const filter = `bwdif=mode=send_frame:deint=${frames}${fieldOrder === "none" ? "" : `:parity=${fieldOrder}`}`;
  // Fields are paired into the film's frames again. Only one that finds no partner, as at an edit, stays flagged.
  if (interlacing === "telecine")
    return [`fieldmatch=order=${fieldOrder}:combmatch=full`, filter, "decimate"];
  if (!isSideways(stream)) return [filter];
  if (!isInterlaced(stream)) return [];
  // ffmpeg has already turned the picture, which made columns of its fields.
  const turns = ["transpose=cclock", "transpose=clock"];
  return (stream.rotation === 90 ? turns : turns.toReversed()).toSpliced(1, 0, filter);
}

type Ground = "black" | "white";

/** Lays a picture over a ground. Dropping its alpha would show whatever colours lie under the clear parts. */
function flattening(stream: VideoStream, ground: Ground): string[] {
  if (stream.alpha !== "inside" && stream.alpha !== "beside") return [];
  // Over white is the negative of the negative over black.
  const negate = ground === "white" ? ["negate"] : [];
  return [
    `format=${isRgb(stream.pixelFormat) ? "gbrap" : "yuva444p"}`,
    ...negate,
    "premultiply=inplace=1",
    ...negate,
  ];
}

/** Scales to a size, even the probed one, as later frames may have another. One of another shape gets black bars. */
function fitting(stream: VideoStream, { width, height }: Size, options = ""): string[] {
  if (stream.changesShape === false) return [`scale=${width}:${height}${options}`];
  const shown = displaySize(stream);
  const ratio = `dar/${(shown.width / shown.height).toFixed(6)}`;
  const side = (full: number, share: string) =>
    `'if(lt(${share},0.98),max(2,2*round(${full / 2}*${share})),${full})'`;
  return [
    `scale=${side(width, ratio)}:${side(height, `1/(${ratio})`)}:eval=frame${options}`,
    `pad=${width}:${height}:-1:-1:eval=frame`,
  ];
}

/** The scaler of ffmpeg 9 takes a video's projection off as it resizes. That of zimg does not, but needs even sides. */
function projectedScaling(stream: VideoStream, size: Size, { filters, isPipelined }: Abilities): string[] {
  const isFit = stream.width % 2 === 0 && stream.height % 2 === 0 && !stream.changesShape;
  const isNeeded = isPipelined && isProjected(stream) && !isSameSize(size, uprightSize(stream));
  return isNeeded && isFit && filters.has("zscale")
    ? [`zscale=${size.width}:${size.height}:filter=bicubic`]
    : [];
}

/** From progressive frames to upright 8-bit 4:2:0 in limited range and square pixels, at a size. */
export function pictureFilters(
  stream: VideoStream,
  size: Size,
  abilities: Abilities,
  ground: Ground = "black",
): string[] {
  const filters = [
    ...untagging(stream.colour),
    ...cropping(stream),
    ...turningFilters(stream),
    ...flattening(stream, ground),
    ...projectedScaling(stream, size, abilities),
  ];
  if (isHdr(stream)) {
    // Scaled first, because tone mapping is by far the dearest step.
    filters.push(...fitting(stream, size), ...toneMapping(stream.colour, abilities));
  } else if (isWideGamut(stream.colour)) {
    const range = isFullRange(stream) ? "pc" : "tv";
    filters.push(
      ...fitting(stream, size),
      ...gamutMapping({ ...stream.colour, matrix: matrixOf(stream), range }),
    );
  } else if (isRgb(stream.pixelFormat)) {
    filters.push(...fitting(stream, size, ":out_color_matrix=bt709:out_range=tv"), "format=yuv420p");
    filters.push("setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv");
  } else if (
    !isSameSize(size, uprightSize(stream)) ||
    isFullRange(stream) ||
    stream.pixelFormat !== "yuv420p"
  ) {
    const ranges = `:in_range=${isFullRange(stream) ? "pc" : "tv"}:out_range=tv`;
    filters.push(...fitting(stream, size, ranges), "format=yuv420p", matrixTag(stream));
  } else {
    filters.push(...fitting(stream, size), "format=yuv420p");
  }
  return [...filters, "setsar=1"];
}

/** Whether `pictureFilters` takes its colours to BT.709. */
export function isConverted(stream: VideoStream): boolean {
  return isHdr(stream) || isRgb(stream.pixelFormat) || isWideGamut(stream.colour);
}

export function madeMatrix(stream: VideoStream): string {
  return isConverted(stream) ? "bt709" : matrixOf(stream);
}

/** States the matrix of what `pictureFilters` gives, so that no player guesses another from a new size. */
export function matrixTag(stream: VideoStream): string {
  return `setparams=colorspace=${madeMatrix(stream)}:range=tv`;
}

/** The same matrix, by a name that the scaler of every ffmpeg knows. */
export function scalerMatrix(stream: VideoStream): string {
  return /bt709|bt2020|smpte240m|fcc/.exec(madeMatrix(stream))?.[0] ?? "bt601";
}
