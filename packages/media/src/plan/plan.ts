import type { Recipe, Warning } from "@ffleet/job";
import type { AudioStream, MediaFacts, VideoStream } from "../probe/facts.ts";
import type { SubtitleTrack } from "../subtitles/cue.ts";
import type { Parts } from "../tasks/join.ts";
import type { Timeline } from "../timeline/timeline.ts";
import type { Aspect } from "../video/aspect.ts";

/** What this host's ffmpeg can do. */
export interface Abilities {
  configuration: ReadonlySet<string>;
  encoders: ReadonlySet<string>;
  decoders: ReadonlySet<string>;
  filters: ReadonlySet<string>;
  /** It is of version 7 or later. */
  isPipelined?: boolean;
  /** Set where it runs the commands that jobs bring. */
  commands?: { canPin: boolean };
}

export interface Source {
  path: string;
  facts: MediaFacts;
  /** This host opens it with ffmpeg 7 or later. Its facts may come from a host with another. */
  isPipelined?: boolean;
  /** The job has an edit. The facts are then those of this timeline, and the path is that of its input. */
  timeline?: Timeline;
  /** Its frames are read as they are stored, and the output says how to turn them. */
  isUnturned?: boolean;
}

/** A file that an option names, once it is probed. */
export interface OptionFile {
  source: Source;
  /** Tells it from the job's other files, alike on every host. */
  hash: string;
}

/** A file that a command opens by name, and that is written into its folder first. */
export interface StagedFile {
  name: string;
  /** What errors call the picture that it is made from. */
  what: string;
  command: string[];
  /** The bytes that this takes, if not those of the plan's cost. */
  memory?: number;
}

/** The part of the input to keep, in seconds from its start. */
export interface Range {
  start: number;
  /** Absent: to the end. */
  duration?: number;
}

export interface Cost {
  /** The most threads that help. */
  maxCores: number;
  /** ffmpeg's peak resident memory, in bytes. */
  memory: { base: number; perThread: number };
  /** Roughly, the CPU-seconds that a second of media takes on a slow core. */
  cpuPerSecond: number;
  /** It picks its own thread counts, so it must be pinned to its cores. */
  isPinned?: boolean;
}

export interface Size {
  width: number;
  height: number;
}

/** An encoder and its options, named without the dash or a stream specifier. */
export interface Encoder {
  name: string;
  options: Record<string, string | number>;
}

/** One picture size of the output. Without an encoder, the source's stream is copied. */
export interface Rendition extends Size {
  /** Applied after the track's own. */
  filters: string[];
  encoder?: Encoder;
  /** The most bits a second that any four seconds of it may have. */
  ceiling?: number;
}

export interface VideoTrack {
  stream: VideoStream;
  /** ffprobe's name for the output's codec. */
  codec: string;
  // Frames pass the next four in their order, once for all renditions.
  deinterlacing?: string[];
  /** Frames are repeated and dropped to this rate, on a grid that is `lag` seconds late. Absent: each keeps its own time. */
  steady?: { rate: number; keyframeInterval: number; lag?: number };
  /** To the largest rendition's size and to SDR. Other outputs of the job may share what these give. */
  filters: string[];
  /** What is drawn on the picture for this output alone. A step may be a graph with one input and one output. */
  overlay?: string[];
  /** The pictures that its filters open, in the order in which they are made. */
  staged?: StagedFile[];
  /** By name, the texts of the subtitle files that its filters open. */
  scripts?: Record<string, string>;
  /** Its `filters` give the picture another shape than the source's. */
  aspect?: Aspect;
  /** Only so many seconds are encoded, into the last of `staged`, and the output holds copies of those. */
  repeats?: number;
  /** The part of the picture that `overlay` draws on, in shares of its width and height. */
  covered?: { left: number; right: number; top: number; bottom: number };
  /** From a frame of the source to an excerpt of what it should become. Outputs are verified against these. */
  reference?: string[];
  /** Largest first. Only an HLS ladder has several. */
  renditions: [Rendition, ...Rendition[]];
  /** Seconds for which the filters hold the last frame. */
  padding?: number;
}

/** Without an encoder, the source's stream is copied. */
export interface AudioTrack {
  stream: AudioStream;
  /** ffprobe's name for the output's codec. */
  codec: string;
  sampleRate: number;
  channels: number;
  filters: string[];
  /** Only so many of the source's channels go into it, as a warning says. */
  keptChannels?: number;
  /** Seconds of silence that the filters add at the end. */
  padding?: number;
  encoder?: Encoder;
}

export interface Cover {
  source: Source;
  stream: VideoStream;
  /** JPEG and PNG are copied; any other picture becomes a JPEG. */
  isCopied: boolean;
  /** Ogg has no picture streams, and holds a cover as a tag. */
  as: "stream" | "tag";
}

/** The frames that are on screen at even times, upright and in SDR. They are written as raw yuv420p, end to end. */
export interface FrameTap {
  kind: "frames";
  /** Its one rendition has the frames' size. */
  video: VideoTrack;
  /** Frame n is that of n times this many seconds from the start of the file. */
  interval: number;
  /** Fewer come if the video ends before. */
  count: number;
}

/** The sound of one stream, decoded from its start to its end. */
export interface SoundTap {
  kind: "sound";
  stream: AudioStream;
  /** They get times that count from the start of the file. */
  filters: string[];
  /** The encoder and the muxer, such as those of raw samples. */
  format: string[];
}

/** All that is decided about an output before it is encoded. It is plain data, to which each preset adds its own. */
export interface Plan {
  /** The preset that carries it out. */
  kind: Recipe["preset"];
  action: "transcode" | "remux";
  /** The output's expected length. */
  mediaSeconds: number | undefined;
  warnings: Warning[];
  cost: Cost;
  /** The size of the input, and the size that the output is expected to have, where a preset has measured that. */
  estimate?: { before: number; after: number };
  /** For people: what happens to each stream, and why. */
  summary: string[];
  source: Source;
  range?: Range;
  video?: VideoTrack;
  /** The default track comes first. */
  audio: AudioTrack[];
  subtitles: SubtitleTrack[];
  /** Set where its preset can join it from chunks, should its video be encoded. */
  chunkSeconds?: number | "auto";
  /** Set for a join, which copies these into the output in place of encoding. */
  parts?: Parts;
  /** What it takes from a decode of the source, which it can then share with other outputs. */
  tap?: FrameTap | SoundTap;
  output: {
    /** What ffmpeg writes, relative to the staging folder. */
    name: string;
    contentType: string;
    /** The muxer with its options, tags and chapters. They take the source to be the first input. */
    muxing: string[];
  };
}

/** One rung of an HLS output. */
export interface StreamPicture extends Size {
  folder: string;
  /** Its init file and its segments, in order. */
  files: string[];
  seconds: number;
}

export interface WebPlan extends Plan {
  kind: "web";
  /** Where the video is copied from, if not from the source: a ladder, or the MP4 that this one replaces. */
  picture?: StreamPicture | { path: string };
  /** Should its picture be encoded, that is done in segments which viewers can play meanwhile. */
  isSeekable?: boolean;
  video: VideoTrack;
  chunkSeconds: number | "auto";
}

export interface HlsPlan extends Plan {
  kind: "hls";
  video: VideoTrack;
  isProgressive: boolean;
}

export interface ThumbnailPlan extends Plan {
  kind: "thumbnail";
  format: "jpg" | "png" | "webp";
  video: VideoTrack;
  /** The times to try, in order, until a frame is not black. */
  times: [number, ...number[]];
}

export interface TapPlan extends Plan {
  tap: FrameTap | SoundTap;
}
