import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import type { LogChunk, OutputFacts } from "@ffleet/job";
import {
  type Damage,
  damageBesideJoins,
  type Excerpts,
  noteDamage,
  type Plan,
  type Source,
} from "@ffleet/media";
import { splicing } from "../timeline/splicing.ts";

export interface EncodeOptions {
  /** An empty folder of the job's own. */
  folder: string;
  threads: number;
  /** Rises from 0 to 1 over all passes. */
  onProgress?: (fraction: number) => void;
  /** For progressive HLS, called once when the playlist at this path inside `folder` is playable. */
  onPreview?: (relativePath: string) => void;
  /** Gets what a job's own command logs. */
  onLog?: (chunk: LogChunk) => void;
  /** What one output of a job has measured, kept for the others. */
  shared?: Map<string, unknown>;
}

/** An output that is written but not yet verified, and what was learnt on the way. */
export interface Encoded {
  /** The output file or, for HLS, the folder that holds index.m3u8. */
  path: string;
  damage: Damage;
  /** What making it has shown, for its result. */
  facts?: Pick<OutputFacts, "loudness" | "edit" | "encoder" | "warnings"> & { action?: "remux" };
  /** What became of the plan once its subtitles were read. */
  outcome?: Pick<Plan, "subtitles" | "warnings">;
  /** Of the source, where that was decoded. */
  excerpts?: Excerpts;
  /** How many frames the video must have, where the source's were counted. */
  frames?: number;
}

type PassOptions = Pick<EncodeOptions, "folder" | "onProgress">;

/** Runs a job's ffmpeg commands in its folder, and makes one figure of their progress. */
export class Passes {
  readonly #tools: Tools;
  readonly #seconds: number | undefined;
  readonly #source: Source | undefined;
  readonly #options: PassOptions;
  #done = 0;

  constructor(
    tools: Tools,
    plan: Pick<Plan, "mediaSeconds"> & Partial<Pick<Plan, "source">>,
    options: PassOptions,
  ) {
    this.#tools = plan.source ? splicing(tools, plan.source) : tools;
    this.#seconds = plan.mediaSeconds;
    this.#source = plan.source;
    this.#options = options;
  }

  get folder(): string {
    return this.#options.folder;
  }

  /** `share` is how much of the work still left this pass stands for, so passes can be added without going back. */
  async run(args: string[], share: number, onStderr?: (line: string) => void): Promise<Damage> {
    const from = this.#done;
    const report = (part: number) => {
      this.#done = Math.max(this.#done, from + (1 - from) * share * Math.min(part, 1));
      this.#options.onProgress?.(this.#done);
    };
    const damage: Damage = { errors: 0, lostPackets: {} };
    await this.#tools.ffmpeg(args, {
      cwd: this.#options.folder,
      onProgress: ({ seconds }) => report(this.#seconds ? seconds / this.#seconds : 0),
      onStderr: onStderr ?? ((line) => noteDamage(damage, line)),
    });
    report(1);
    return this.#source ? damageBesideJoins(damage, this.#source.facts) : damage;
  }
}

export async function encodeInOnePass(
  tools: Tools,
  plan: Plan,
  args: string[],
  options: PassOptions,
): Promise<Encoded> {
  const damage = await new Passes(tools, plan, options).run(args, 1);
  return { path: join(options.folder, plan.output.name), damage };
}
