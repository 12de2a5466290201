import * as z from "zod";
import type { JobEdit } from "../edit.ts";
import type { JobError } from "../errors.ts";
import { priority } from "../priority.ts";
import { states } from "../state.ts";
import { jobResult } from "./result.ts";

const fields = z.record(z.string(), z.unknown());

export const jobError = z
  .looseObject({
    code: z.string(),
    message: z.string(),
    command: z.array(z.string()).optional(),
    stderr: z.string().optional(),
    exitCode: z.int().optional(),
  })
  .meta({ id: "Error" }) as z.ZodType<JobError>;

export const usage = z.object({
  /** Of ffmpeg and ffprobe, over all attempts and tasks. */
  cpuSeconds: z.number(),
  /** The length of the media that was converted. */
  inputSeconds: z.number(),
  inputBytes: z.int(),
  outputBytes: z.int(),
});

/** What a job has cost. A job that fails, or that finds its output already there, has only CPU time. */
export type Usage = z.output<typeof usage>;

export const logPage = z.object({
  /** `progress` is the text of ffmpeg's `-progress`. */
  chunks: z.array(z.object({ stream: z.enum(["stderr", "progress"]), text: z.string() })),
  /** Where the next page begins. */
  cursor: z.string(),
});

export type LogPage = z.output<typeof logPage>;

/** A piece of what a job's own ffmpeg command has written. It may end in the middle of a line. */
export type LogChunk = LogPage["chunks"][number];

const output = z.object({
  preset: z.string(),
  options: fields,
  output: z.string(),
  optional: z.boolean().optional(),
});

/** One of the `outputs` of a job. */
export type OutputSpec = z.output<typeof output>;

export const jobFields = z.object({
  id: z.string(),
  state: z.enum(states),
  priority,
  tenant: z.string(),
  preset: z.string(),
  options: fields,
  /** Empty for a command that has none. */
  input: z.string(),
  output: z.string(),
  /** Where the request had them. `preset`, `options` and `output` are then those of the first. */
  outputs: z.record(z.string(), output).optional(),
  edit: (fields as z.ZodType<JobEdit>).optional(),
  /** Its output takes the place of its input. */
  replace: z.literal(true).optional(),
  groups: z.array(z.string()),
  key: z.string().optional(),
  meta: fields,
  /** From 0 to 1. */
  progress: z.number().min(0).max(1),
  /** While running: seconds of media encoded per second. */
  speed: z.number().optional(),
  waitingReason: z.string().optional(),
  /** While progressive HLS is encoded: where its playlist can already be played. */
  preview: z.string().optional(),
  /** The worker that holds the job, or last held it. */
  worker: z.string().optional(),
  attempts: z.int(),
  preemptions: z.int(),
  usage,
  createdAt: z.iso.datetime(),
  startedAt: z.iso.datetime().optional(),
  finishedAt: z.iso.datetime().optional(),
  /** With `outputs`, that of the first, but with the action and the warnings of them all. */
  result: jobResult.optional(),
  /** With `outputs`, the result of each that has been published so far. */
  results: z.record(z.string(), jobResult).optional(),
  error: jobError.optional(),
});

export const job = jobFields.meta({ id: "Job" });

/** A job, as the SDK and `--json` show it. Times are ISO 8601 with milliseconds. */
export interface Job extends z.output<typeof jobFields> {}
