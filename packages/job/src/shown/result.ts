import * as z from "zod";

export const warning = z.object({ code: z.string(), message: z.string() });

/** Something that the output lacks or that was odd about the input. It never holds a path. */
export type Warning = z.output<typeof warning>;

const loudness = z.object({
  /** Integrated loudness in LUFS. */
  before: z.number(),
  after: z.number(),
  /** In dB. Where the gain moves, this is its median. */
  gain: z.number().optional(),
  /** The most that the limiter took from speech, in dB. */
  limiting: z.number().optional(),
  /** Of the output, in dBTP. */
  truePeak: z.number().optional(),
  /** The output's loudness range, in LU. */
  range: z.number().optional(),
});

/** The results of 0.1.0 have only `before` and `after`. */
export type Loudness = z.output<typeof loudness>;

const edit = z.object({
  introSeconds: z.number(),
  trimmedStartSeconds: z.number(),
  trimmedEndSeconds: z.number(),
  outroSeconds: z.number(),
});

/** What was added to an episode and taken off it. A time in the input moves by the intro, less the trimmed start. */
export type Edit = z.output<typeof edit>;

const keptPart = z.object({ start: z.number(), end: z.number(), at: z.number() });

/** A part of the input, from `start` to `end`, that the output has from `at` on. All are in seconds. */
export type KeptPart = z.output<typeof keptPart>;

export const jobResult = z.object({
  /** Its location. That of a file which was kept as it is, is the input's. */
  output: z.string(),
  /**
   * `remux` when no stream was encoded again; `skip` when this very output was already there; `keep` when `shrink` has
   * left the input as it is. Nothing is written then, so `bytes` is the input's size and `sha256` is empty.
   */
  action: z.enum(["transcode", "remux", "skip", "keep"]),
  /** Why the action is `keep`. */
  reason: z.string().optional(),
  bytes: z.int(),
  sha256: z.string(),
  contentType: z.string(),
  durationSeconds: z.number().optional(),
  width: z.int().optional(),
  height: z.int().optional(),
  /** Of a video: ffmpeg's name for what made its picture, such as `libx264`, or `copy`. An output of 0.2.0 has none. */
  encoder: z.string().optional(),
  loudness: loudness.optional(),
  edit: edit.optional(),
  /** For a job with an `edit`: the map from the input's times to the output's. */
  timeMap: z.array(keptPart).optional(),
  /** The scores are SSIM against the original, from 0 to 1: the mean of the checked frames, and their worst 16 in a row. */
  shrink: z
    .object({ crf: z.int(), score: z.number(), worstScore: z.number(), savedBytes: z.int() })
    .optional(),
  warnings: z.array(warning),
});

/** A result as a job shows it. */
export interface JobResult extends z.output<typeof jobResult> {}

/** A result as a receipt has it: without a location, as its folder may be moved. */
export type Result = Omit<JobResult, "output">;

/** What verification learnt about an output. */
export type OutputFacts = Omit<Result, "bytes" | "sha256">;
