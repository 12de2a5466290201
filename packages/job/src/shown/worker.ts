import * as z from "zod";
import { priority } from "../priority.ts";
import { workerStates } from "../state.ts";

export const root = z.object({ name: z.string().optional(), path: z.string() });

/** A place that a worker may read and write. Its `path` is a folder, or an `s3://` or `https://` URL. */
export type Root = z.output<typeof root>;

const hardwareReport = z.object({
  /** Such as `h264_nvenc`, or `nvenc`. */
  name: z.string(),
  isOffered: z.boolean(),
  /** The figures below in words, or why it is not offered. */
  message: z.string(),
  fix: z.string().optional(),
  /** Of 1080p, by the encoder alone. */
  framesPerSecond: z.number().optional(),
  /** The setting at which it scores as the software encoder does by default. Lower is better. */
  quality: z.number().optional(),
  /** How many encodes its device runs at once. */
  sessions: z.int().optional(),
});

/** What a host has found of a hardware encoder, or of a kind of device that it lacks. */
export type HardwareReport = z.output<typeof hardwareReport>;

const heldJob = z.object({
  id: z.string(),
  priority,
  state: z.enum(["running", "suspended"]),
  cores: z.int(),
  runsWith: z.string().optional(),
});

export const worker = z
  .object({
    name: z.string(),
    host: z.string(),
    pid: z.int(),
    /** Of ffleet. */
    version: z.string(),
    /** Only a `ready` worker takes new jobs. One is `paused` when that holds for every priority. */
    state: z.enum(workerStates),
    /** Why it is sick, which means that it can do no job at all. */
    problem: z.string().optional(),
    /** What it cannot do for now, and why: a root that is away or full, or a preset that failed its trial. */
    troubles: z.array(z.string()),
    /** The priorities that it does not take, by a pause of its own or because it is outside its hours. */
    paused: z.array(priority),
    isOutsideHours: z.boolean().optional(),
    /** The core budget. */
    cores: z.int(),
    coresInUse: z.int(),
    /** The memory budget, in bytes. */
    memory: z.number(),
    roots: z.array(root),
    /** `encoders` are those of the built-in presets that it can use. `memory` is the most for one job. */
    abilities: z.object({ presets: z.array(z.string()), encoders: z.array(z.string()), memory: z.number() }),
    ffmpeg: z.string(),
    /** Absent unless `FFLEET_HARDWARE` is set. */
    hardware: z.array(hardwareReport).optional(),
    /** Each once, with the cores of all its tasks. A clip `runsWith` the first of its batch, which has their cores. */
    jobs: z.array(heldJob),
    startedAt: z.iso.datetime(),
  })
  .meta({ id: "Worker" });

/** A live worker, as it last described itself. */
export interface WorkerInfo extends z.output<typeof worker> {}
