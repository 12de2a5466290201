import { FleetError } from "@ffleet/job";
import type { ReadDub } from "../audio/dubs.ts";
import { planAudioTrack } from "../audio/track.ts";
import { fullReference, referenceFor } from "../contents/pictures.ts";
import type { AudioTrack, Encoder, OptionFile, Rendition, Size, VideoTrack } from "../plan/plan.ts";
import { type PlanContext, requireVideo } from "../plan/streams.ts";
import { type AudioStream, captionData, isStill, type Stream, type VideoStream } from "../probe/facts.ts";
import type { ReadSubtitles } from "../subtitles/tracks.ts";
import type { ReadWatermark } from "../watermark/watermark.ts";
import { type Aspect, aspectFilters } from "./aspect.ts";
import { withCeiling } from "./ceiling.ts";
import { deinterlacing, isHdr, matrixTag } from "./filters.ts";
import { shortSide } from "./geometry.ts";

interface Encoding {
  codec: string;
  encoder: Encoder;
  ceilingFor?: (size: Size) => number | undefined;
  aspect?: Aspect;
  /** Why it is not copied. */
  why: string;
}

/** What was read of the files that the options of `web` and `hls` name. */
export interface VideoFiles {
  subtitles?: ReadSubtitles[];
  watermark?: ReadWatermark;
  audio?: ReadDub[];
  still?: OptionFile;
}

const textSubtitles = ["subrip", "ass", "ssa", "mov_text", "webvtt", "text", "microdvd", "sami", "subviewer"];

export function requireMovingPicture(context: PlanContext): VideoStream {
  if (isStill(context.source.facts)) {
    throw new FleetError("NO_USABLE_STREAM", "the input has no video, only a still picture");
  }
  return requireVideo(context);
}

export function copiedVideo(stream: VideoStream, { ledger }: PlanContext, ceiling?: number): VideoTrack {
  ledger.note(stream, "copied: browsers play it as it is");
  const { codec, width, height } = stream;
  return { stream, codec, filters: [], renditions: [{ width, height, filters: [], ceiling }] };
}

/**
 * A small rung is scaled from a middle one, which costs far less than scaling it from the top. That one is at least
 * half as large again, so its own softness does not show.
 */
function scalingTo(size: Size, rungs: Size[]): string[] {
  const from = rungs.findLast((rung) => shortSide(rung) >= 1.5 * shortSide(size));
  return [...(from ? scalingTo(from, rungs) : []), `scale=${size.width}:${size.height}`, "setsar=1"];
}

/** The dear filters run once, at the largest size; smaller renditions are scaled from that. */
export function encodedVideo(
  stream: VideoStream,
  [top, ...smaller]: [Size, ...Size[]],
  { codec, encoder, ceilingFor, aspect, why }: Encoding,
  { ledger, abilities, source }: PlanContext,
): VideoTrack {
  const sizes = [top, ...smaller].map(({ width, height }) => `${width}x${height}`);
  ledger.note(stream, `encoded to ${codec} at ${sizes.join(", ")}: ${why}`);

  const rendition = (size: Size, filters: string[]): Rendition => {
    const ceiling = ceilingFor?.(size);
    return { ...size, filters, ceiling, encoder: ceiling ? withCeiling(encoder, ceiling) : encoder };
  };
  const scaled = (size: Size) => rendition(size, scalingTo(size, smaller));
  const filters = aspectFilters(stream, top, aspect, abilities);
  const video: VideoTrack = {
    stream,
    codec,
    deinterlacing: deinterlacing(stream, source.facts.container),
    filters: smaller.length > 0 ? [...filters, matrixTag(stream)] : filters,
    staged: stream.still && [stream.still],
    aspect,
    renditions: [rendition(top, []), ...smaller.map(scaled)],
  };
  return { ...video, reference: aspect ? fullReference(video) : referenceFor(stream, abilities) };
}

/** AAC-LC as every browser plays it: at 44.1 or 48 kHz, in mono, stereo or 5.1. */
export function browserAudio(
  stream: AudioStream,
  wish: { mustEncode?: string; maxChannels: 2 | 6 },
  context: PlanContext,
): AudioTrack {
  const isOrdinary = stream.sampleRate === 44_100 || stream.sampleRate === 48_000;
  const channels =
    stream.channels >= 5 && stream.channels <= 8 ? wish.maxChannels : Math.min(stream.channels, 2);
  const mustEncode = stream.file ? "it is from another file" : wish.mustEncode;
  const sampleRate = isOrdinary ? "source" : 48_000;
  return planAudioTrack(
    stream,
    { ...wish, mustEncode, format: "m4a", sampleRate, channels, isChannelsChosen: true },
    context,
  );
}

/** The last choice of a video plan: text subtitles are converted, and whatever is left is dropped. */
export function keepTextSubtitles({ source, ledger }: PlanContext, format: string): Stream[] {
  const subtitles = source.facts.streams.filter(({ codec }) => textSubtitles.includes(codec));
  for (const subtitle of subtitles) ledger.note(subtitle, `converted to ${format}`);
  ledger.dropRest(({ kind }) => {
    if (kind === "video") return "the output holds one video track";
    return kind === "subtitle" ? "browsers show only text subtitles" : "browsers have no use for it";
  });
  return subtitles;
}

/** Whether the output has the captions that ride inside the source's frames. Only x264 passes them on. */
export function keepsCaptions({ stream, codec, renditions }: VideoTrack): boolean {
  const isKept = !renditions[0].encoder || (codec === "h264" && !isHdr(stream));
  return isKept && stream.sideData?.includes(captionData) === true;
}
