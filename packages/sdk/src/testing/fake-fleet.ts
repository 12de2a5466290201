import {
  builtInPresets,
  contentTypeOf,
  extensionFor,
  extensionOf,
  type FailureCode,
  FleetError,
  failureCodes,
  indexFor,
  isBuiltIn,
  type Job,
  type JobResult,
  type MediaInfo,
  mediaInfo,
  type OperatorPreset,
  type OutputSpec,
  operatorPreset,
  resolveRecipe,
  type Usage,
  unsign,
  validate,
} from "@ffleet/job";
import * as z from "zod";
import { Client } from "../client.ts";
import { type Memory, memoryDriver } from "./memory-driver.ts";
import { memoryFiles } from "./memory-files.ts";
import { MemoryJobs } from "./memory-jobs.ts";

export interface FakeFleetOptions {
  /** The operator's presets that its workers would offer. */
  presets?: (Partial<OperatorPreset> & { name: string })[];
}

/** What differs from a made-up result. `results` is for the job's `outputs`, by name. */
export type FakeResult = Partial<JobResult> & {
  results?: Record<string, Partial<JobResult>>;
  usage?: Partial<Usage>;
};

const madeUpFacts = { durationSeconds: 10, width: 1280, height: 720, loudness: { before: -23, after: -16 } };

/** It has every fact that its preset's type promises. */
function madeUpResult(output: OutputSpec, presets: OperatorPreset[]): JobResult {
  const recipe = resolveRecipe(output, presets);
  const contentType = contentTypeOf(extensionFor(recipe) || extensionOf(indexFor(recipe) ?? ""));
  const promised: readonly string[] = isBuiltIn(output.preset) ? builtInPresets[output.preset].facts : [];
  const isVideo = isBuiltIn(output.preset) && builtInPresets[output.preset].plays === "video";
  const facts = Object.fromEntries(Object.entries(madeUpFacts).filter(([name]) => promised.includes(name)));
  return {
    output: output.output,
    action: "transcode",
    bytes: 1000,
    sha256: "0".repeat(64),
    contentType,
    ...facts,
    ...(isVideo && { encoder: "libx264" }),
    warnings: [],
  };
}

/**
 * A `Fleet` for tests, with the same validation, that needs no Redis, ffmpeg or timers. It has no workers: a job waits
 * until the test has it run, succeed or fail.
 */
export class FakeFleet extends Client {
  /** The size of each file that has been uploaded and not deleted, by its location. */
  readonly uploads: ReadonlyMap<string, number>;
  readonly #memory: Memory;

  constructor({ presets = [] }: FakeFleetOptions = {}) {
    const memory: Memory = {
      jobs: new MemoryJobs(),
      presets: presets.map((preset) =>
        validate(operatorPreset, { args: [], ...preset }, { code: "INVALID_SETTINGS" }),
      ),
      probes: new Map(),
      usage: new Map(),
    };
    const uploads = new Map<string, number>();
    super(memoryDriver(memory), () => memoryFiles(uploads, memory.jobs));
    this.uploads = uploads;
    this.#memory = memory;
  }

  /** Has a job be running, with this much done, from 0 to 1. Like the next two, it returns the job as it then is. */
  progress(id: string, fraction: number): Job {
    const progress = validate(z.number().min(0).max(1), fraction, { at: ["fraction"] });
    return this.#run(id, () => ({ progress }));
  }

  succeed(id: string, { results: given = {}, usage: used, ...result }: FakeResult = {}): Job {
    const { presets } = this.#memory;
    return this.#run(id, (job) => {
      const named = Object.entries(job.outputs ?? {}).map(
        ([name, output]) => [name, { ...madeUpResult(output, presets), ...given[name] }] as const,
      );
      const whole = { ...(named[0]?.[1] ?? madeUpResult(job, presets)), ...result };
      const outputBytes = named.reduce((sum, [, { bytes }]) => sum + bytes, 0) || whole.bytes;
      const usage = { ...job.usage, inputSeconds: whole.durationSeconds ?? 0, outputBytes, ...used };
      this.#bill(job.tenant, usage);
      return {
        state: "succeeded",
        progress: 1,
        result: whole,
        results: job.outputs && Object.fromEntries(named),
        usage,
      };
    });
  }

  /** Makes it a dead letter at once, whatever attempts it has left. */
  fail(id: string, code: FailureCode, message = `the job failed with ${code}`): Job {
    validate(z.enum(failureCodes), code, { at: ["code"] });
    return this.#run(id, () => ({ state: "failed", error: { code, message } }));
  }

  /** Sets what `probe` gives, or the code that it rejects with, for one input or for all others. */
  setProbe(answer: Partial<MediaInfo> | FailureCode, input = ""): void {
    const blank = { bytes: 1000, container: "mov", audio: [], subtitles: [], chapters: [] };
    this.#memory.probes.set(
      unsign(input),
      typeof answer === "string"
        ? new FleetError(answer, `the probe failed with ${answer}`)
        : validate(mediaInfo, { ...blank, ...answer }),
    );
  }

  #run(id: string, change: (job: Job) => Partial<Job>): Job {
    const { jobs } = this.#memory;
    const job = jobs.start(id);
    jobs.change(id, change(job));
    return jobs.read(id) ?? job;
  }

  #bill(tenant: string, usage: Usage): void {
    const day = new Date().toISOString().slice(0, 10);
    const days = this.#memory.usage.get(tenant) ?? [];
    const total = days.find((other) => other.day === day);
    if (!total) this.#memory.usage.set(tenant, [...days, { day, ...usage }]);
    else
      for (const name of ["cpuSeconds", "inputSeconds", "inputBytes", "outputBytes"] as const)
        total[name] += usage[name];
  }
}
