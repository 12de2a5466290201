import type { Joins } from "../audio/joins.ts";
import type { OptionFile, StagedFile } from "../plan/plan.ts";
import type { Shrinking } from "../shrink/plan-shrink.ts";
import type { Voice } from "../timeline/timeline.ts";
import type { FrameIndex } from "./frame-index.ts";

export type Tags = Record<string, string>;

/** ffmpeg's names for the flags that say whom or what a track is for. */
export const roles = ["visual_impaired", "hearing_impaired", "comment", "dub"] as const;

export type Role = (typeof roles)[number];

/** What the packets of a stream show. Times are in seconds on the container's clock. */
export interface Extent {
  start: number;
  /** When its last packet begins. */
  last: number;
  end: number;
  /** Those that are shown or heard. Of subtitles, the times at which cues begin. */
  packets: number;
  /** The sum of the durations that its packets state. */
  stated: number;
  keyframes: number;
  /** The longest time that passes without a keyframe. */
  keyframeGap: number;
  /** The time that is missing where the demuxer passed over bytes that it could not read. */
  unreadable: number;
  /** For AAC-LC: how far a packet's time strays from the samples before it. */
  drift: number;
  /** The fastest rate, in packets a second, that it keeps up. Absent if it has too few. */
  rate?: number;
  /** The most bytes in any four seconds. */
  peakBytes: number;
  /** Where in the file its clock jumps, and what is added to its times from there on to close the jumps. */
  jumps?: { position: number; shift: number }[];
}

interface StreamBase {
  index: number;
  /** It is not the input's own, but added by this option. Its index follows the input's, and its times are on that clock. */
  option?: string;
  /** Its container's number for it. */
  id?: number;
  /** ffmpeg's name for it, or "unknown". */
  codec: string;
  /** Of a data stream: its container's four letters for it. */
  codecTag?: string;
  profile?: string;
  /** An ISO 639-2 code. */
  language?: string;
  isDefault: boolean;
  isForced: boolean;
  roles?: Role[];
  /** The kinds of side data on it and on its first frames, by ffprobe's names in lower case and with dashes. */
  sideData?: string[];
  /** As its header states it. */
  frameCount?: number;
  /** A decoder refuses some of it, or a copy of it has failed its checks. Known only where a plan would copy it. */
  isDamaged?: boolean;
  /** An edit list hides some of what is stored. Decoders pass over that, but a copy would bring it out. */
  isTrimmed?: boolean;
  /** Its codec's headers, or a sound's rate or channels, change midway. Sampled only where a plan depends on it. */
  changesFormat?: boolean;
  /** Present once the packets of the whole file have been listed. */
  extent?: Extent;
  /** Seconds on the container's clock, which need not begin at 0. */
  start?: number;
  seconds?: number;
  bitrate?: number;
  tags: Tags;
  /** How many packets the probe gave to the decoder, and how many frames came of them. */
  sample: { packets: number; frames: number };
}

export interface Colour {
  range?: string;
  matrix?: string;
  primaries?: string;
  transfer?: string;
  /** Which of its frames' tags ffmpeg's scaler refuses, if any. */
  isRefused?: { matrix: boolean; primaries: boolean; transfer: boolean };
  hasReservedMatrix?: boolean;
}

/** In pixels. */
export type Edges = [top: number, right: number, bottom: number, left: number];

/** What the packets of a video show that bears on copying it: all of them or, for a waiting viewer, a minute's. */
export interface Opening {
  /** The longest time between keyframes. */
  keyframeGap: number;
  /** The file begins at a keyframe, with nothing before it that an edit list hides. */
  isClean: boolean;
  /** The durations that its packets state add up to the time that passes. */
  hasDurations: boolean;
  keyframes: number;
  peakBytes: number;
}

/** A `picture` is cover art. */
export interface VideoStream extends StreamBase {
  kind: "video" | "picture";
  /** As stored, after any crop but before rotation and pixel shape. */
  width: number;
  height: number;
  /** Its container hides the edges of its frames. */
  isCropped: boolean;
  /** How much of each it hides, as stored. */
  crop?: Edges;
  /** It stands for these streams of one size, which are its tiles, row by row. */
  tiles?: { streams: number[]; width: number; height: number };
  /** A pixel's width over its height. */
  pixelShape: number;
  /** Degrees clockwise, from 0 to 359, by which it is turned for display. */
  rotation: number;
  isMirrored: boolean;
  pixelFormat: string;
  colour: Colour;
  level?: number;
  /** What says that it is interlaced: its frames' flags, only its header, only its pixels, or nothing either way. */
  interlacing: "frames" | "header" | "pixels" | "telecine" | "unknown" | "none";
  /** Which field comes first, by its pixels; "none" if they show no combing. Absent until they have been looked at. */
  fieldOrder?: "tff" | "bff" | "none";
  /** Whether its size or pixel shape changes midway, where that is known. If so, the facts have the prevailing ones. */
  changesShape?: boolean;
  /** Where its pixel shape changes midway: each, and from when on, on the container's clock with its jumps closed. */
  pixelShapes?: { from: number; pixelShape: number }[];
  /** Where its alpha lies, if it has one that is meant. WebM stores it beside the picture, for libvpx alone to read. */
  alpha?: "inside" | "beside" | "none";
  /** The orientation of a still, as in EXIF, from 2 to 8, where this ffmpeg does not apply it. */
  orientation?: number;
  /** Each keyframe is an IDR frame, at which a decoder can start. Sampled only where a plan depends on it. */
  hasIdrKeyframes?: boolean;
  /** Frames a second; by its packets where the nominal rate is not credible. */
  frameRate: number;
  /** Its frames come at clearly uneven times. */
  isVariableRate: boolean;
  /** When its first frame is shown, if the probe decoded one. */
  firstFrame?: number;
  /** Sampled only where a plan depends on it. */
  opening?: Opening;
  /** Known to the lease that has listed all its packets, and never stored. */
  frames?: FrameIndex;
  /** Such as "1/90000". */
  timeBase: string;
  dolbyVisionProfile?: number;
  /** No input has its frames. They are all this picture, which `stillFrames` repeats. */
  still?: StagedFile;
}

export interface AudioStream extends StreamBase {
  kind: "audio";
  sampleRate: number;
  channels: number;
  layout?: string;
  /** It stands for these mono streams, which are its channels in their order. */
  parts?: number[];
  /** Bits a sample; lossy codecs have none. */
  depth?: number;
  /** Its packets leave time unfilled. Sampled only where a plan depends on it. */
  hasHoles?: boolean;
  /** It has no layout, and its fourth channel holds only bass, as that of 5.1 does. Sampled only where a plan depends on it. */
  isFourthBass?: boolean;
  /** Its highest sample, in dB over full scale. Sampled only where a plan could clip it. */
  peak?: number;
  /** Its language with the script and region, such as `pt-BR`, where the job gave those. */
  languageTag?: string;
  /** It is stream `index` of a further file, which commands open as input number `input`. It passes `cut` first. In an edit, it is a `voice` of the timeline instead, which is input 0. */
  file?: OptionFile & { index: number; input: number; cut: string[]; voice?: Voice };
}

export interface OtherStream extends StreamBase {
  kind: "subtitle" | "data" | "attachment";
}

export type Stream = VideoStream | AudioStream | OtherStream;

/** In seconds from the start of the file. */
export interface Chapter {
  start: number;
  end: number;
  title?: string;
  /** In Ogg and FLAC, the number in the names of its tags. */
  id?: number;
}

/** What a probe learns about a file. */
export interface MediaFacts {
  /** The first of ffmpeg's names for the demuxer: "mov" for MP4, "matroska" for WebM. A HEIC or AVIF photo has "heif". */
  container: string;
  /** Where the container's clock begins. */
  start: number;
  /** Absent when the file does not state its length and it has not been measured. */
  seconds?: number;
  streams: Stream[];
  chapters: Chapter[];
  /** Of an MP3 that is several files end to end. */
  joins?: Joins;
  /** Its clock jumps, and its measured lengths are those with the jumps closed. */
  hasJumps?: boolean;
  /** Of a job's edit: the facts of its files by their fields, and the loudness of its sounds in LUFS. */
  edit?: { files: Record<string, MediaFacts>; loudness: Record<string, number> };
  /** What a search for quality has found, or why the file is to stay as it is. */
  shrinking?: Shrinking | string;
  tags: Tags;
}

export function videoStreams({ streams }: MediaFacts): VideoStream[] {
  return streams.filter((stream): stream is VideoStream => stream.kind === "video");
}

export function pictureStreams({ streams }: MediaFacts): VideoStream[] {
  return streams.filter((stream): stream is VideoStream => stream.kind === "picture");
}

export function audioStreams({ streams }: MediaFacts): AudioStream[] {
  return streams.filter((stream) => stream.kind === "audio");
}

export function isStill({ container }: Pick<MediaFacts, "container">): boolean {
  return container.endsWith("_pipe") || container === "heif";
}

/** AAC with a header on each frame, any of which may state another rate or other channels. MP4 has one for all. */
export function isFramedAac({ codec }: AudioStream, { container }: MediaFacts): boolean {
  return codec === "aac" && ["mpegts", "mpeg", "aac"].includes(container);
}

/** Its colours may be told only once, with the first frame, so it must be read from there. */
export function hasPalette({ pixelFormat }: VideoStream): boolean {
  return pixelFormat === "pal8";
}

/** Narration, commentary and the like, which nobody should get without asking. */
export function isSecondary({ roles = [] }: Stream): boolean {
  return roles.some((role) => role !== "dub");
}

export function isInterlaced({ interlacing }: VideoStream): boolean {
  return interlacing !== "none" && interlacing !== "unknown";
}

/** The side data of CEA-608 and 708 captions, which ride inside the frames of a video. */
export const captionData = "atsc-a53-part-4-closed-captions";

/** The facts with some changed for one stream. */
export function withStream<S extends Stream>(
  facts: MediaFacts,
  { index }: S,
  changes: Partial<S>,
): MediaFacts {
  const streams = facts.streams.map((stream) =>
    stream.index === index ? { ...stream, ...changes } : stream,
  );
  return { ...facts, streams };
}

/** The decoders that read the alpha beside a WebM's picture. ffmpeg's own pass over it. */
export const alphaDecoders: Record<string, string | undefined> = { vp8: "libvpx", vp9: "libvpx-vp9" };
