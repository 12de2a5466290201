import { videoEncoderNamed } from "@ffleet/job";
import { time } from "../command/input.ts";
import type { Abilities, Plan, Size, VideoTrack } from "../plan/plan.ts";
import { statedSeconds, windowOf } from "../plan/range.ts";
import { delayOf } from "../plan/streams.ts";
import { isRgb, untagging } from "../probe/colour.ts";
import { isInterlaced, type VideoStream } from "../probe/facts.ts";
import { usualCeiling } from "../video/ceiling.ts";
import { isFullRange, isHdr, pictureFilters, scalerMatrix } from "../video/filters.ts";
import { shortSide } from "../video/geometry.ts";
import { isWideGamut } from "../video/tone-mapping.ts";
import { type Packet, type PictureExcerpt, packetOutput } from "./excerpts.ts";

/** The pixels on each side of an excerpt. */
const side = 16;

/** Each costs about a twentieth of encoding a frame, and a checkpoint has room for so many. */
const excerptCount = { fewest: 8, most: 44, atEnd: 5, framesApart: 40 };

export function toExcerpt(matrix: string, range: "tv" | "pc"): string[] {
  return [
    // Later versions of the scaler would act on these tags themselves.
    "setparams=color_primaries=bt709:color_trc=bt709",
    `scale=${side}:${side}:flags=area+accurate_rnd+full_chroma_int:in_color_matrix=${matrix}:in_range=${range}`,
    "format=rgb24",
  ];
}

/** From an output's frames to excerpts, in the colours that its tags give a player. */
export function excerptFilters(stream: VideoStream): string[] {
  // The source's are laid over black.
  const flattening = /^(rgba|yuva)/.test(stream.pixelFormat) ? ["format=gbrap", "premultiply=inplace=1"] : [];
  // ffmpeg 7 scales RGB by way of YUV, and comes back from that by BT.601 whatever it went in by.
  const scaling =
    flattening.length > 0 || isRgb(stream.pixelFormat)
      ? toExcerpt("bt601", "pc")
      : toExcerpt(scalerMatrix(stream), isFullRange(stream) ? "pc" : "tv");
  return [...untagging(stream.colour), ...flattening, ...scaling];
}

/** What a plan does to a picture, at a size where that costs nothing. Averaging is the cheapest way down to it. */
export function referenceFor(stream: VideoStream, abilities: Abilities): string[] {
  const filters = pictureFilters(stream, { width: 8 * side, height: 8 * side }, abilities);
  const scaling = filters.findIndex((filter) => filter.startsWith("scale="));
  return [
    ...filters.with(scaling, `${filters[scaling]}:flags=area`),
    ...toExcerpt(scalerMatrix(stream), "tv"),
  ];
}

/** The same at full size, for a track whose shape or `drawing` depends on that. */
export function fullReference({ stream, filters }: VideoTrack, drawing: string[] = []): string[] {
  return [...filters, ...drawing, ...toExcerpt(scalerMatrix(stream), "tv")];
}

export function pictureOutput(name: string, most: number): string[] {
  const timing = ["-fps_mode", "vfr", "-enc_time_base", "1:1000"];
  return ["-frames:v", String(most), ...timing, "-c:v", "rawvideo", ...packetOutput(name)];
}

export function pictureExcerpts(packets: Packet[]): PictureExcerpt[] {
  return packets.map(({ time, bytes }) => ({ time, rgb: bytes.toString("base64") }));
}

/** When a plan's last frame begins, or a little before. */
export function lastFrameTime({ source: { facts }, range }: Plan, stream: VideoStream): number {
  const { from, to } = windowOf(facts, range);
  const origin = range ? from : facts.start;
  const start = Math.max(0, delayOf(stream, facts) - (range?.start ?? 0));
  const statedEnd = start + (statedSeconds(stream, facts, range) ?? 600);
  const last = stream.extent && stream.extent.last < to ? stream.extent.last - origin : Infinity;
  return Math.min(last, statedEnd - 1 / stream.frameRate) - 1.5 / stream.frameRate;
}

/** The share of a video that one command decodes, on the clock of its filters. */
interface Share {
  start: number;
  end?: number;
  /** From this time on every frame is taken, so that the last is among them. */
  last: number;
}

/** The frames from one excerpt to the next. Excerpts fall on the keyframes that an encoder places unasked. */
function spacingFor({ stream, steady, renditions }: VideoTrack, seconds: number): number {
  const { fewest, most, framesApart } = excerptCount;
  const frames = seconds * stream.frameRate;
  const wanted = Math.ceil(Math.max(1, frames / most, Math.min(framesApart, frames / fewest)));
  const { name = "", options } = renditions[0].encoder ?? {};
  const known = videoEncoderNamed(name);
  // A hardware encoder is always told its interval.
  const usual = known ? known.usualKeyframeInterval : Number(options?.g) || undefined;
  const interval = steady?.keyframeInterval ?? usual ?? wanted;
  if (wanted >= interval) return Math.ceil(wanted / interval) * interval;
  let spacing = wanted;
  while (interval % spacing > 0) spacing++;
  return spacing < 2 * wanted ? spacing : wanted;
}

/** Picks a few of a source's frames, and does to them what the plan means to do. */
export function referenceFilters(video: VideoTrack, { start, end, last }: Share): string[] {
  const spacing = spacingFor(video, Math.min(last, end ?? last) - start);
  const apart = (spacing - 0.5) / video.stream.frameRate;
  return [
    `trim=start=${time(start)}${end === undefined ? "" : `:end=${time(end)}`}`,
    `select='isnan(prev_selected_t)+gte(t-prev_selected_t,${time(apart)})+gte(t,${time(last)})'`,
    ...(video.reference ?? []),
  ];
}

export const referenceName = "source-pictures";

export const referenceOutput = pictureOutput(referenceName, excerptCount.most + excerptCount.atEnd);

/** How far apart two pictures may be, in levels of 255: on average in red, green or blue, and in any one place. */
const tolerance = { overall: 6, local: 36 };

/** How many times the usual tolerance a track gets. */
function leniencyFor({ stream, renditions }: VideoTrack): number {
  const isStarved = renditions.some(
    ({ encoder, ceiling = Infinity, ...size }) =>
      Number(encoder?.options.crf) > 36 || ceiling < usualCeiling(size, stream.frameRate, "h264") / 3,
  );
  const reasons: [boolean, number][] = [
    // Its excerpts are tone-mapped once they are small, which treats fine detail otherwise.
    [isHdr(stream) || isWideGamut(stream.colour), 3],
    // Its excerpts have both fields of a frame.
    [isInterlaced(stream), 2],
    // An encoder that is short of bits loses even large shapes.
    [renditions.some(({ ceiling }) => ceiling), 1.5],
    [isStarved, 6],
  ];
  return Math.max(1, ...reasons.map(([applies, factor]) => (applies ? factor : 1)));
}

/** The places that are compared, each as its excerpt's pixels. None is under 12 pixels of the output, or drawn over. */
function placesOf({ covered }: VideoTrack, size: Size): number[][] {
  const span = Math.min(side, 2 ** Math.max(0, Math.ceil(Math.log2((12 * side) / shortSide(size)))));
  const across = side / span;
  const overlaps = (n: number, from: number, to: number) => n + 1.1 > from * across && n - 0.1 < to * across;
  return Array.from({ length: across ** 2 }, (_, n) => ({ x: n % across, y: Math.floor(n / across) }))
    .filter(
      ({ x, y }) =>
        !(covered && overlaps(x, covered.left, covered.right) && overlaps(y, covered.top, covered.bottom)),
    )
    .map(({ x, y }) =>
      Array.from(
        { length: span ** 2 },
        (_, n) => (y * span + Math.floor(n / span)) * side + x * span + (n % span),
      ),
    );
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * How far some frames of an output are from some of the source's, where 1 is the most that is tolerated. Neighbouring
 * frames stand for all that lies between them, as a new rate or a deinterlacer may have chosen any.
 */
export function pictureDistance(
  video: VideoTrack,
  size: Size,
  source: PictureExcerpt[],
  output: PictureExcerpt[],
): number {
  const [wanted = [], found = []] = [source, output].map((all) =>
    all.map(({ rgb }) => Buffer.from(rgb, "base64")),
  );
  const gaps = placesOf(video, size).map((pixels) =>
    [0, 1, 2].map((colour) => {
      const level = (frame: Buffer) => mean(pixels.map((pixel) => frame[3 * pixel + colour] ?? 0));
      const [a, b] = [wanted.map(level), found.map(level)];
      return Math.max(0, Math.min(...a) - Math.max(...b), Math.min(...b) - Math.max(...a));
    }),
  );
  if (gaps.length === 0) return 0;
  const overall = Math.max(...[0, 1, 2].map((colour) => mean(gaps.map((gap) => gap[colour] ?? 0))));
  const worstFirst = gaps.map((gap) => Math.max(...gap)).sort((a, b) => b - a);
  // The worst hundredth of the places is let off.
  const local = worstFirst[Math.floor(gaps.length / 100)] ?? 0;
  return Math.max(overall / tolerance.overall, local / tolerance.local) / leniencyFor(video);
}

/** Whether the plan leaves out frames or fields, so that a flash in one of them may rightly be gone. */
export function dropsPictures({ stream, steady, scripts }: VideoTrack): boolean {
  // A steady rate moves a frame a little, and it may then be on the other side of a burnt cue's start.
  const isMoved = (rate: number) => stream.isVariableRate || rate < stream.frameRate || scripts !== undefined;
  return isInterlaced(stream) || (steady !== undefined && isMoved(steady.rate));
}

/** Whether a frame lies midway between two of a steady rate's, where rounding can give its place to the next frame. */
export function isBetweenSlots({ steady }: VideoTrack, seconds: number): boolean {
  const phase = (seconds * (steady?.rate ?? 0)) % 1;
  return phase > 0.45 && phase < 0.7;
}
