import type { Priority } from "./priority.ts";

/** A place that a worker may read and write. */
export interface Root {
  name?: string;
  /** A folder, or an `s3://` or `https://` URL. */
  path: string;
}

export const workerStates = ["ready", "paused", "sick", "draining", "stopping"] as const;

/** What a host has found of a hardware encoder, or of a kind of device that it lacks. */
export interface HardwareReport {
  /** Such as `h264_nvenc`, or `nvenc`. */
  name: string;
  isOffered: boolean;
  /** The figures below in words, or why it is not offered. */
  message: string;
  fix?: string;
  /** Of 1080p, by the encoder alone. */
  framesPerSecond?: number;
  /** The setting at which it scores as the software encoder does by default. Lower is better. */
  quality?: number;
  /** How many encodes its device runs at once. */
  sessions?: number;
}

/** A live worker, as it last described itself. */
export interface WorkerInfo {
  name: string;
  host: string;
  pid: number;
  /** Of ffleet. */
  version: string;
  /** Only a `ready` worker takes new jobs. One is `paused` when that holds for every priority. */
  state: (typeof workerStates)[number];
  /** Why it is sick, which means that it can do no job at all. */
  problem?: string;
  /** What it cannot do for now, and why: a root that is away or full, or a preset that failed its trial. */
  troubles: string[];
  /** The priorities that it does not take, by a pause of its own or because it is outside its hours. */
  paused: Priority[];
  isOutsideHours?: boolean;
  /** The core budget. */
  cores: number;
  coresInUse: number;
  /** The memory budget, in bytes. */
  memory: number;
  roots: Root[];
  /** `encoders` are those of the built-in presets that it can use. `memory` is the most for one job. */
  abilities: { presets: string[]; encoders: string[]; memory: number };
  ffmpeg: string;
  /** Absent unless `FFLEET_HARDWARE` is set. */
  hardware?: HardwareReport[];
  /** Each once, with the cores of all its tasks. A clip `runsWith` the first of its batch, which has their cores. */
  jobs: {
    id: string;
    priority: Priority;
    state: "running" | "suspended";
    cores: number;
    runsWith?: string;
  }[];
  startedAt: string;
}
