import type { JobEdit } from "./edit.ts";
import type { JobError } from "./errors.ts";
import type { Priority } from "./priority.ts";

export const states = ["waiting", "running", "suspended", "succeeded", "failed", "cancelled"] as const;

export type State = (typeof states)[number];

export function hasEnded({ state }: { state: State }): boolean {
  return state === "succeeded" || state === "failed" || state === "cancelled";
}

/** Something that the output lacks or that was odd about the input. It never holds a path. */
export interface Warning {
  code: string;
  message: string;
}

/** The results of 0.1.0 have only `before` and `after`. */
export interface Loudness {
  /** Integrated loudness in LUFS. */
  before: number;
  after: number;
  /** In dB. Where the gain moves, this is its median. */
  gain?: number;
  /** The most that the limiter took from speech, in dB. */
  limiting?: number;
  /** Of the output, in dBTP. */
  truePeak?: number;
  /** The output's loudness range, in LU. */
  range?: number;
}

/** What was added to an episode and taken off it. A time in the input moves by the intro, less the trimmed start. */
export interface Edit {
  introSeconds: number;
  trimmedStartSeconds: number;
  trimmedEndSeconds: number;
  outroSeconds: number;
}

/** A part of the input, from `start` to `end`, that the output has from `at` on. All are in seconds. */
export interface KeptPart {
  start: number;
  end: number;
  at: number;
}

/** What `shrink` has made of a video. */
export interface Shrunk {
  crf: number;
  /** SSIM against the original, from 0 to 1: the mean of the frames that were checked, and their worst 16 in a row. */
  score: number;
  worstScore: number;
  savedBytes: number;
}

/** What verification learnt about an output. */
export interface OutputFacts {
  /**
   * `remux` when no stream was encoded again; `skip` when this very output was already there; `keep` when `shrink` has
   * left the input as it is. Nothing is written then, so `bytes` is the input's size and `sha256` is empty.
   */
  action: "transcode" | "remux" | "skip" | "keep";
  /** Why the action is `keep`. */
  reason?: string;
  contentType: string;
  durationSeconds?: number;
  width?: number;
  height?: number;
  /** Of a video: ffmpeg's name for what made its picture, such as `libx264`, or `copy`. An output of 0.2.0 has none. */
  encoder?: string;
  loudness?: Loudness;
  edit?: Edit;
  shrink?: Shrunk;
  /** For a job with an `edit`: the map from the input's times to the output's. */
  timeMap?: KeptPart[];
  warnings: Warning[];
}

export interface Result extends OutputFacts {
  bytes: number;
  sha256: string;
}

/** A result as a job shows it. A receipt has no location, as its folder may be moved. */
export interface JobResult extends Result {
  /** Its location. That of a file which was kept as it is, is the input's. */
  output: string;
}

/** What a job has cost. A job that fails, or that finds its output already there, has only CPU time. */
export interface Usage {
  /** Of ffmpeg and ffprobe, over all attempts and tasks. */
  cpuSeconds: number;
  /** The length of the media that was converted. */
  inputSeconds: number;
  inputBytes: number;
  outputBytes: number;
}

/** A piece of what a job's own ffmpeg command has written. It may end in the middle of a line. */
export interface LogChunk {
  /** `progress` is the text of ffmpeg's `-progress`. */
  stream: "stderr" | "progress";
  text: string;
}

export interface LogPage {
  chunks: LogChunk[];
  /** Where the next page begins. */
  cursor: string;
}

/** One of the `outputs` of a job. */
export interface OutputSpec {
  preset: string;
  options: Record<string, unknown>;
  output: string;
  optional?: boolean;
}

/** A job, as the SDK and `--json` show it. Times are ISO 8601 with milliseconds. */
export interface Job {
  id: string;
  state: State;
  priority: Priority;
  tenant: string;
  preset: string;
  options: Record<string, unknown>;
  /** Empty for a command that has none. */
  input: string;
  output: string;
  /** Where the request had them. `preset`, `options` and `output` are then those of the first. */
  outputs?: Record<string, OutputSpec>;
  edit?: JobEdit;
  /** Its output takes the place of its input. */
  replace?: true;
  groups: string[];
  key?: string;
  meta: Record<string, unknown>;
  /** From 0 to 1. */
  progress: number;
  /** While running: seconds of media encoded per second. */
  speed?: number;
  waitingReason?: string;
  /** While progressive HLS is encoded: where its playlist can already be played. */
  preview?: string;
  /** The worker that holds the job, or last held it. */
  worker?: string;
  attempts: number;
  preemptions: number;
  usage: Usage;
  createdAt: string;
  startedAt?: string;
  finishedAt?: string;
  /** With `outputs`, that of the first, but with the action and the warnings of them all. */
  result?: JobResult;
  /** With `outputs`, the result of each that has been published so far. */
  results?: Record<string, JobResult>;
  error?: JobError;
}
