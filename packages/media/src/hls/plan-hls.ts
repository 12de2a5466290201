import type { ResolvedOptions } from "@ffleet/job";
import { dubStreams } from "../audio/dubs.ts";
import { withSilentLead } from "../audio/start.ts";
import type { AudioTrack, Encoder, HlsPlan, Size, VideoTrack } from "../plan/plan.ts";
import { chaptersIn } from "../plan/range.ts";
import { chooseAudio, delayOf, type PlanContext } from "../plan/streams.ts";
import { type AudioStream, isFramedAac, type VideoStream } from "../probe/facts.ts";
import { lostTags } from "../verify/ledger.ts";
import { aspectFor, inAspect } from "../video/aspect.ts";
import { bitrateOf, shareOfCeiling, usualCeiling } from "../video/ceiling.ts";
import { lagFor } from "../video/chain.ts";
import { whyEncodeVideo } from "../video/copy.ts";
import { videoEncoder, withParameters } from "../video/encoders.ts";
import { finishVideo } from "../video/finish.ts";
import { stillStream } from "../video/still.ts";
import {
  browserAudio,
  copiedVideo,
  encodedVideo,
  requireMovingPicture,
  type VideoFiles,
} from "../video/tracks.ts";
import { ladderSizes } from "./ladder.ts";
import { hlsFolder, renditionNames, variantArguments } from "./names.ts";
import { tailFor, whyPadded } from "./padding.ts";

type Options = ResolvedOptions<"hls">;

const keyframeSeconds = 2;

/**
 * Video is cut at its next keyframe anyway, so this only ends the sound's segments a little sooner. At the full
 * length, the first would wait for three more frames of video, and so would the viewer.
 */
const liveShare = 0.9;

/** A copy is cut at its own keyframes, and a player waits for a whole segment. */
const longestCopiedSegment = 6;

/** The same keyframes in every rung, and none that needs an earlier segment. */
function withFixedKeyframes({ name, options }: Encoder, frames: number): Encoder {
  const encoder = { name, options: { ...options, g: frames } };
  return withParameters(encoder, (known) => known.fixedKeyframes);
}

/** A copy saves a whole encode and a generation of quality, so it may peak higher than an encoded rung. */
const copyAllowance = 2;

function whyNoCopy(
  stream: VideoStream,
  ceiling: number,
  tail: number,
  context: PlanContext,
): string | undefined {
  if (!stream.opening?.isClean) return "the file does not begin at a keyframe";
  if (stream.opening.keyframeGap > longestCopiedSegment) return "its keyframes are far apart";
  if (stream.hasIdrKeyframes === false) return "not all of its keyframes can begin a segment";
  if (bitrateOf(stream) > ceiling) return "its bitrate is above the limit for a rendition of its size";
  // ffmpeg sums them for the length of the last segment.
  if (!stream.opening.hasDurations) return "its frames do not state how long they last";
  return whyPadded(stream, tail, context);
}

/** The video track, and the seconds between its keyframes. */
function planLadder(stream: VideoStream, tail: number, options: Options, context: PlanContext) {
  const aspect = stream.still ? undefined : aspectFor(stream, options);
  const sizes = ladderSizes(inAspect(stream, aspect), options);
  const { codec, maxBitrate } = options;
  const copyCeiling = maxBitrate ?? copyAllowance * usualCeiling(stream, stream.frameRate, codec);
  const why =
    sizes.length > 1
      ? "several renditions need their keyframes at the same times"
      : (whyEncodeVideo(stream, sizes[0], options, context) ?? whyNoCopy(stream, copyCeiling, tail, context));
  if (!why)
    return { video: copiedVideo(stream, context, stream.extent && copyCeiling), gap: keyframeSeconds };

  const rate = stream.frameRate / Math.ceil(stream.frameRate / 60.5);
  const frames = Math.max(1, Math.round(rate * keyframeSeconds));
  const encoder = withFixedKeyframes(videoEncoder(options), frames);
  const ceilingFor = (size: Size) =>
    maxBitrate === undefined ? usualCeiling(size, rate, codec) : shareOfCeiling(maxBitrate, size, sizes[0]);
  const video = encodedVideo(stream, sizes, { codec, encoder, ceilingFor, aspect, why }, context);
  const lag = lagFor(rate, delayOf(stream, context.source.facts) - (context.range?.start ?? 0));
  // A steady rate makes every segment the same length, and fills the time before a late first frame.
  return {
    video: { ...video, steady: { rate, keyframeInterval: frames, lag }, padding: tail },
    gap: frames / rate,
  };
}

function whyEncodeSound(stream: AudioStream, tail: number, video: VideoTrack, context: PlanContext) {
  // A copy would bring out what an edit list hides, and that is ruled out only for copied video.
  if (video.renditions[0].encoder) return "the video is encoded";
  // The first segments are written before a later change could be known.
  if (isFramedAac(stream, context.source.facts)) return "its format could change midway";
  return whyPadded(stream, tail, context);
}

function planSound(stream: AudioStream, tail: number, video: VideoTrack, context: PlanContext): AudioTrack {
  const mustEncode = whyEncodeSound(stream, tail, video, context);
  const track = browserAudio(stream, { mustEncode, maxChannels: 2 }, context);
  if (!track.encoder) return track;
  const filters = [
    ...withSilentLead(stream, track.filters, context),
    ...(tail > 0 ? [`apad=pad_dur=${tail}`] : []),
  ];
  return { ...track, filters, padding: tail };
}

function muxing(tracks: Pick<HlsPlan, "video" | "audio" | "subtitles">, seconds: number, isLive: boolean) {
  return [
    [
      "-map_metadata:g",
      "-1",
      "-map_chapters",
      "-1",
      "-f",
      "hls",
      ...variantArguments(renditionNames(tracks)),
    ],
    // Rounded down, so that a keyframe is never a hair too early to end its segment.
    [
      "-hls_time",
      (Math.floor(seconds * 1e6) / 1e6).toFixed(6),
      "-hls_playlist_type",
      isLive ? "event" : "vod",
    ],
    // With temp_file, nothing is seen under its name before it is whole.
    ["-hls_segment_type", "fmp4", "-hls_flags", "independent_segments+temp_file"],
    // Puts each track's start into its segments. By default it goes into an edit list, which browsers ignore,
    // and the sound comes early by the video's B-frame delay.
    ["-hls_segment_options", "movflags=+frag_discont:use_editlist=0:avoid_negative_ts=disabled"],
    ["-hls_segment_filename", `${hlsFolder}/%v-%05d.m4s`],
  ].flat();
}

/** The `hls` preset. */
export function planHls(context: PlanContext, options: Options, files: VideoFiles = {}): HlsPlan {
  const { source, range, ledger } = context;
  const picture = stillStream(context, options, files.still) ?? requireMovingPicture(context);
  const sounds = chooseAudio(context, options.audioLanguage, dubStreams(files.audio, context));
  const tailOf = (stream: AudioStream | VideoStream) => tailFor(stream, [picture, ...sounds], context);
  const { video, gap } = planLadder(picture, tailOf(picture), options, context);
  const audio = sounds.map((stream) => planSound(stream, tailOf(stream), video, context));
  const plan = finishVideo(video, audio, { files, speed: options.speed, subtitleFormat: "WebVTT" }, context);
  const chapters = chaptersIn(source.facts, range).length;
  if (chapters > 0) ledger.warn("CHAPTERS_DROPPED", `dropped ${chapters} chapters: HLS cannot hold them`);
  ledger.warnAll(lostTags(source.facts, undefined, "tags that HLS cannot hold"));

  return {
    kind: "hls",
    ...plan,
    ...ledger.close(),
    isProgressive: options.progressive,
    // A viewer is waiting for the first segments, which a join would give only at the end.
    chunkSeconds: options.progressive ? undefined : options.chunkSeconds,
    output: {
      name: `${hlsFolder}/%v.m3u8`,
      contentType: "application/vnd.apple.mpegurl",
      // Short segments start sooner; longer ones mean fewer requests.
      muxing: muxing(plan, options.progressive ? liveShare * gap : 2 * gap, options.progressive),
    },
  };
}
