import {
  contentTypeOf,
  FleetError,
  type Hdr,
  LeftAlone,
  type ResolvedOptions,
  videoEncoders,
} from "@ffleet/job";
import { audioCost, videoCost } from "../plan/cost.ts";
import type { Encoder, Plan, VideoTrack } from "../plan/plan.ts";
import { mainVideo, type PlanContext, requireVideo } from "../plan/streams.ts";
import {
  isInterlaced,
  isStill,
  type MediaFacts,
  type Stream,
  type VideoStream,
  videoStreams,
} from "../probe/facts.ts";
import { tagOf } from "../probe/parse.ts";
import { videoEncoder, withParameters } from "../video/encoders.ts";
import { whyUncarried } from "./picture-scan.ts";
import type { Place } from "./places.ts";

export type ShrinkOptions = ResolvedOptions<"shrink">;

/** What the search has settled for a video. */
export interface Shrinking {
  crf: number;
  hdr: Hdr;
  checks: Place[];
  /** The `codecDelays` of a Matroska file. */
  delays: number[];
  /** The size of the file, and the size that its samples foretell. */
  bytes: { before: number; after: number };
}

export interface ShrinkPlan extends Plan {
  kind: "shrink";
  video: VideoTrack;
  encoder: Encoder;
  options: ShrinkOptions;
  shrinking: Shrinking;
  /** The source's streams that the output has, in their order, the video among them. */
  carried: Stream[];
  muxer: string;
  /** Subtracted from the source's times. Within one kind of container they stay as they are. */
  shift: number;
  /** Added to the times of each copied stream. ffmpeg 5 takes a codec's delay off them, and does not put it back. */
  delays: number[];
}

/** By format, ffmpeg's muxer and the demuxer that reads what it writes. */
const containers: Record<ShrinkOptions["format"], [muxer: string, demuxer: string]> = {
  mkv: ["matroska", "matroska"],
  webm: ["webm", "matroska"],
  mp4: ["mp4", "mov"],
  m4v: ["mp4", "mov"],
  mov: ["mov", "mov"],
  ts: ["mpegts", "mpegts"],
  m2ts: ["mpegts", "mpegts"],
  mts: ["mpegts", "mpegts"],
};

/** A result is known by its video's `encoder` tag wherever it is moved. A transport stream has no tags, so by its PID. */
export const mark = { encoder: "ffleet shrink", pid: 0xff1 };

/** An MP4's muxer writes these tracks anew, from the chapters and from the video's timecode. */
function isWrittenAnew({ codecTag = "" }: Stream, { container, chapters }: MediaFacts): boolean {
  return (
    container === "mov" && (codecTag === "tmcd" || (/^(text|tx3g)$/.test(codecTag) && chapters.length > 0))
  );
}

export function carriedStreams(facts: MediaFacts): Stream[] {
  return facts.streams.filter((stream) => !isWrittenAnew(stream, facts));
}

/** Whether the output takes its tags, attachments and covers from the source, byte for byte. */
export function takesHeaders({ source, options }: Pick<ShrinkPlan, "source" | "options">): boolean {
  return source.facts.container === containers[options.format][1] && source.facts.container !== "mpegts";
}

/** Why a file is to be left as it is, as far as its facts tell. */
export function whyNotShrunk(facts: MediaFacts, isPipelined = false): string | undefined {
  const videos = videoStreams(facts);
  const video = mainVideo(videos);
  if (!video || isStill(facts)) return "it has no video";
  const tag = (name: string) => tagOf(video.tags, name) ?? "";
  const isTransport = facts.container === "mpegts";
  if (isTransport ? video.id === mark.pid : tag("encoder") === mark.encoder)
    return "ffleet has shrunk it already";
  const lost = whyUncarried(
    videos.flatMap(({ sideData = [] }) => sideData),
    isInterlaced(video),
  );
  if (lost) return lost;
  // On a disc, the second layer of Dolby Vision or of 3D is a track of its own.
  if (tag("stereo_mode").startsWith("block") || (isTransport && videos.length > 1))
    return "it has a second layer of video, which an encode would lose";
  if (!isPipelined && video.colour.transfer === "smpte2084" && /^(av1|vp9)$/.test(video.codec))
    return `it may have HDR10+, which ffmpeg before version 7 cannot see in ${video.codec}`;
  if (tag("alpha_mode") === "1") return "it has transparency, which an encode would lose";
  if (video.isCropped) return "its container crops its picture, which an encode would lose";
  if (video.extent?.jumps) return "its clock jumps, so its timing cannot be kept";
  // ffmpeg does copy the samples of Apple's metadata tracks, and `sourceBoxes` says what they mean.
  const odd = carriedStreams(facts).find(
    ({ kind, codec, codecTag }) => codec === "unknown" && kind !== "attachment" && codecTag !== "mebx",
  );
  return odd && `ffmpeg does not know its ${odd.kind} stream ${odd.index}, and cannot copy it faithfully`;
}

export function tooLittleSaving({ minSaving, quality }: ShrinkOptions): LeftAlone {
  return new LeftAlone(
    `at ${quality} quality it would save less than ${Number((minSaving * 100).toFixed(1))}%`,
  );
}

/** The plan at a CRF, which the search also uses for its samples. */
export function shrinkPlan(
  { source, ledger, abilities }: PlanContext,
  options: ShrinkOptions,
  shrinking: Shrinking,
): ShrinkPlan {
  const { facts } = source;
  const stream = mainVideo(videoStreams(facts));
  if (!stream) throw new FleetError("NO_USABLE_STREAM", "the input has no video");
  const { codec, speed, format } = options;
  const { crf, hdr, bytes } = shrinking;
  const [muxer, demuxer] = containers[format];
  const encoder = withParameters(videoEncoder({ codec, crf, speed }), (known) =>
    [
      known.hdr?.(hdr),
      // MP4 sums a track's length from decoding times. With B-frames at uneven times, that falls short.
      stream.isVariableRate && demuxer === "mov" && known.noBFrames,
      stream.isVariableRate && known.rate(stream.frameRate),
    ]
      .filter(Boolean)
      .join(":"),
  );
  const { width, height } = stream;
  const video: VideoTrack = {
    stream,
    codec,
    filters: rangeFilters(stream),
    renditions: [{ width, height, filters: [], encoder }],
  };
  for (const other of facts.streams) ledger.note(other, "copied");
  ledger.note(stream, `encoded to ${codec} by ${videoEncoders[codec].name} at CRF ${crf}`);
  return {
    kind: "shrink",
    action: "transcode",
    mediaSeconds: facts.seconds,
    ...ledger.close(),
    cost: videoCost(video, speed, audioCost([], facts.seconds)),
    source: { ...source, isUnturned: true },
    video,
    audio: [],
    subtitles: [],
    chunkSeconds: options.chunkSeconds,
    output: { name: `output.${format}`, contentType: contentTypeOf(format), muxing: ["-f", muxer] },
    estimate: bytes,
    encoder,
    options,
    shrinking,
    carried: carriedStreams(facts),
    muxer,
    // This filter came with version 6.
    delays: abilities.filters.has("backgroundkey") ? [] : shrinking.delays,
    shift: demuxer === facts.container ? 0 : facts.start,
  };
}

/** For an encoder that knows no `yuvj` format, ffmpeg would squeeze such a picture into the limited range. */
function rangeFilters({ pixelFormat }: VideoStream): string[] {
  if (!pixelFormat.startsWith("yuvj")) return [];
  return ["scale=in_range=pc:out_range=pc", `format=${pixelFormat.replace("j", "")}`];
}

/** The `shrink` preset. Throws LeftAlone where the search has found nothing to gain, or something to lose. */
export function planShrink(context: PlanContext, options: ShrinkOptions): ShrinkPlan {
  const { shrinking } = context.source.facts;
  if (typeof shrinking === "string") throw new LeftAlone(shrinking);
  requireVideo(context);
  if (!shrinking) throw new TypeError("a video is searched before it is shrunk");
  return shrinkPlan(context, options, shrinking);
}
