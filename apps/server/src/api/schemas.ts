import {
  builtInPresets,
  type Job,
  type JobError,
  jobSpec,
  outputSpec,
  outputsRequest,
  pageOptions,
  priority,
  states,
  succeedsInput,
  type Tenant,
  type WorkerInfo,
  workerStates,
} from "@ffleet/job";
import * as z from "zod";

const time = z.iso.datetime();
const fields = z.record(z.string(), z.unknown());

const jobError = z
  .looseObject({
    code: z.string(),
    message: z.string(),
    command: z.array(z.string()).optional(),
    stderr: z.string().optional(),
    exitCode: z.int().optional(),
  })
  .meta({ id: "Error" }) as z.ZodType<JobError>;

const usage = z.object({
  cpuSeconds: z.number(),
  inputSeconds: z.number(),
  inputBytes: z.int(),
  outputBytes: z.int(),
});

const result = z.object({
  output: z.string(),
  action: z.enum(["transcode", "remux", "skip", "keep"]),
  reason: z.string().optional(),
  bytes: z.int(),
  sha256: z.string(),
  contentType: z.string(),
  durationSeconds: z.number().optional(),
  width: z.int().optional(),
  height: z.int().optional(),
  encoder: z.string().optional(),
  loudness: z
    .object({
      before: z.number(),
      after: z.number(),
      gain: z.number().optional(),
      limiting: z.number().optional(),
      truePeak: z.number().optional(),
      range: z.number().optional(),
    })
    .optional(),
  edit: z
    .object({
      introSeconds: z.number(),
      trimmedStartSeconds: z.number(),
      trimmedEndSeconds: z.number(),
      outroSeconds: z.number(),
    })
    .optional(),
  timeMap: z.array(z.object({ start: z.number(), end: z.number(), at: z.number() })).optional(),
  shrink: z
    .object({ crf: z.int(), score: z.number(), worstScore: z.number(), savedBytes: z.int() })
    .optional(),
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
});

export const jobFields = z.object({
  id: z.string(),
  state: z.enum(states),
  priority,
  tenant: z.string(),
  preset: z.string(),
  options: fields,
  input: z.string(),
  output: z.string(),
  outputs: z
    .record(
      z.string(),
      z.object({ preset: z.string(), options: fields, output: z.string(), optional: z.boolean().optional() }),
    )
    .optional(),
  edit: fields.optional(),
  replace: z.literal(true).optional(),
  groups: z.array(z.string()),
  key: z.string().optional(),
  meta: fields,
  progress: z.number().min(0).max(1),
  speed: z.number().optional(),
  waitingReason: z.string().optional(),
  preview: z.string().optional(),
  worker: z.string().optional(),
  attempts: z.int(),
  preemptions: z.int(),
  usage,
  createdAt: time,
  startedAt: time.optional(),
  finishedAt: time.optional(),
  result: result.optional(),
  results: z.record(z.string(), result).optional(),
  error: jobError.optional(),
});

export const job: z.ZodType<Job> = jobFields.meta({ id: "Job" });

export const addedJob = jobFields.partial().extend({ id: z.string(), created: z.boolean() }).meta({
  id: "AddedJob",
  description: "The job. Only id and created, if Redis went away right after accepting it.",
});

export const addOutcome = z.union([
  z.object({ ok: z.literal(true), job: addedJob }),
  z.object({ ok: z.literal(false), error: jobError }),
]);

export const worker: z.ZodType<WorkerInfo> = z
  .object({
    name: z.string(),
    host: z.string(),
    pid: z.int(),
    version: z.string(),
    state: z.enum(workerStates),
    problem: z.string().optional(),
    troubles: z.array(z.string()),
    paused: z.array(priority),
    isOutsideHours: z.boolean().optional(),
    cores: z.int(),
    coresInUse: z.int(),
    memory: z.number(),
    roots: z.array(z.object({ name: z.string().optional(), path: z.string() })),
    abilities: z.object({ presets: z.array(z.string()), encoders: z.array(z.string()), memory: z.number() }),
    ffmpeg: z.string(),
    hardware: z
      .array(
        z.object({
          name: z.string(),
          isOffered: z.boolean(),
          message: z.string(),
          fix: z.string().optional(),
          framesPerSecond: z.number().optional(),
          quality: z.number().optional(),
          sessions: z.int().optional(),
        }),
      )
      .optional(),
    jobs: z.array(
      z.object({
        id: z.string(),
        priority,
        state: z.enum(["running", "suspended"]),
        cores: z.int(),
        runsWith: z.string().optional(),
      }),
    ),
    startedAt: time,
  })
  .meta({ id: "Worker" });

export const tenant: z.ZodType<Tenant> = z
  .object({
    name: z.string(),
    weight: z.number(),
    maxCores: z.int().optional(),
    paused: z.array(priority),
    waiting: z.int(),
    running: z.int(),
    suspended: z.int(),
    cores: z.int(),
    usage: z.array(usage.extend({ day: z.iso.date() })),
  })
  .meta({ id: "Tenant" });

/** An object with these fields, for each preset with its own options. */
function byPreset({ replace, ...shape }: z.ZodRawShape) {
  return [
    ...Object.entries(builtInPresets).map(([name, { options, description }]) =>
      z
        .strictObject({
          ...shape,
          ...(name === "ffmpeg" && "input" in shape && { input: jobSpec.shape.input.optional() }),
          ...(replace && succeedsInput(name) && { replace, output: jobSpec.shape.output.optional() }),
          preset: z.literal(name),
          options: options.optional(),
        })
        .meta({ title: name, description }),
    ),
    z
      .strictObject({
        ...shape,
        preset: z.string().regex(new RegExp(`^(?!(${Object.keys(builtInPresets).join("|")})$)`)),
        options: fields.optional(),
      })
      .meta({ title: "operator" }),
  ];
}

const outputRequest = z.union(byPreset(outputSpec.shape)).meta({ id: "OutputRequest" });

/** For the document only: the SDK checks requests, an operator's presets included. */
export const jobRequest = z
  .union([
    ...byPreset(jobSpec.shape),
    z
      .strictObject({ ...outputsRequest.shape, outputs: z.record(z.string(), outputRequest) })
      .meta({ title: "outputs", description: "Several outputs of one input, by name" }),
  ])
  .meta({ id: "JobRequest" });

export const byId = z.object({ id: z.string() });

export const byName = z.object({ name: z.string() });

export const toPriority = z.strictObject({ priority });

export const paging = {
  ...pageOptions.shape,
  limit: z
    .preprocess(
      (text) => (/^\d+$/.test(String(text)) ? Number(text) : text),
      pageOptions.shape.limit.unwrap(),
    )
    .optional(),
};

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** A list that has only one page. */
export function whole<Item>(items: Item[]) {
  return { items, nextCursor: null };
}

const problem = z.object({ error: jobError }).meta({ id: "Problem" });

/** A route's answers: this one, or an error. */
export function answers<Body extends z.ZodType>(body: Body) {
  return { 200: body, "4xx": problem, "5xx": problem };
}
