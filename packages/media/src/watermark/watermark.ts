import { FleetError, type ResolvedOptions } from "@ffleet/job";
import { stagedPicture } from "../picture/staged.ts";
import type { OptionFile, Size, Source, VideoTrack } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import { untagging } from "../probe/colour.ts";
import { isStill, type VideoStream, videoStreams } from "../probe/facts.ts";
import { turningFilters } from "../probe/orientation.ts";
import { matrixTag, scalerMatrix } from "../video/filters.ts";
import { shortSide, uprightSize } from "../video/geometry.ts";

type Options = Omit<NonNullable<ResolvedOptions<"web">["watermark"]>, "image">;

/** The `watermark` option, once its picture is probed. */
export interface ReadWatermark extends Options, OptionFile {}

/** From the edges, as a share of the video's short side. */
const margin = 0.03;

/** Colour is stored for two by two pixels, so an odd place or size would smear. */
const even = (pixels: number) => 2 * Math.round(pixels / 2);

/** Where a picture of this shape lies on a frame. It keeps its shape, and shrinks if it would be too tall. */
export function placeWatermark(shape: Size, frame: Size, { position, size }: Omit<Options, "opacity">) {
  const scale = Math.min((size * frame.width) / shape.width, frame.height / shape.height);
  const [width = 0, height = 0] = [shape.width, shape.height].map((side) => Math.max(2, even(side * scale)));
  const along = (room: number, isFirst: boolean) => {
    const gap = even(position === "center" ? room / 2 : Math.min(margin * shortSide(frame), room / 2));
    return isFirst ? gap : room - gap;
  };
  const x = along(frame.width - width, position.endsWith("left"));
  return { width, height, x, y: along(frame.height - height, position.startsWith("top")) };
}

function pictureOf({ facts }: Source): VideoStream {
  const [stream] = videoStreams(facts);
  if (stream?.width && (isStill(facts) || ["gif", "apng"].includes(facts.container))) return stream;
  throw new FleetError(
    "INPUT_UNREADABLE",
    "the watermark is not a PNG, JPEG, GIF, BMP, TIFF or still WebP picture",
  );
}

function preparation(picture: VideoStream, { width, height }: Size, opacity: number): string[] {
  return [
    [...untagging(picture.colour), ...turningFilters(picture)],
    // Scaled without this, the colours that lie under the clear parts would seep into the edges.
    ["scale=flags=accurate_rnd+full_chroma_int", "format=gbrap", "premultiply=inplace=1"],
    [`scale=${width}:${height}`, "unpremultiply=inplace=1", `colorchannelmixer=aa=${opacity.toFixed(4)}`],
    ["setsar=1", "sidedata=mode=delete", "format=rgba"],
  ].flat();
}

/** Draws on the largest rendition, upright and in SDR. The smaller ones are scaled from that. */
export function withWatermark(
  video: VideoTrack,
  wish: ReadWatermark | undefined,
  { ledger }: PlanContext,
): VideoTrack {
  if (!wish) return video;
  const picture = pictureOf(wish.source);
  const [frame] = video.renditions;
  const { x, y, ...size } = placeWatermark(uprightSize(picture), frame, wish);
  const name = `watermark-${wish.hash}-${size.width}x${size.height}-${wish.opacity.toFixed(4)}.png`;
  ledger.add(`watermark: drawn at ${size.width}x${size.height}, ${wish.position}`);
  // From version 7, ffmpeg converts the video unless both inputs of the overlay state one matrix.
  const tag = matrixTag(video.stream);
  const mark = [
    `movie=${name}`,
    // It must come before any frame, in a time base that leaves the video's own as it is.
    "settb=1,setpts=-86400",
    `scale=out_color_matrix=${scalerMatrix(video.stream)}:out_range=tv`,
    "format=yuva420p",
    tag,
  ];
  const file = { name, what: "the watermark", source: wish.source };
  return {
    ...video,
    overlay: [`${tag}[base];${mark.join(",")}[mark];[base][mark]overlay=${x}:${y}`],
    covered: {
      left: x / frame.width,
      right: (x + size.width) / frame.width,
      top: y / frame.height,
      bottom: (y + size.height) / frame.height,
    },
    staged: [
      ...(video.staged ?? []),
      stagedPicture(file, picture, size, preparation(picture, size, wish.opacity)),
    ],
  };
}
