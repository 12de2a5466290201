import {
  FleetError,
  hasCode,
  isRetried,
  LeftAlone,
  type OutputFacts,
  type Result,
  type Warning,
} from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { assertUnchanged, hashOutput, keptResult } from "@ffleet/storage";
import type { Attempt, Report } from "../attempt/attempt.ts";
import type { Target } from "../attempt/workspace.ts";

/** Whether an error is about one output, and not about the job, its input or this host. */
function concernsOne(error: unknown): error is Error {
  if (hasCode(error, "CANCELLED", "WORKER_LOST", "INPUT_CHANGED", "REDIS_UNREACHABLE", "ENOSPC"))
    return false;
  return error instanceof FleetError || (error instanceof Error && "syscall" in error);
}

/** Another try or another host may still make these, so they decide how a job goes on. */
function mayPass(error: Error): boolean {
  return !(error instanceof FleetError) || isRetried(error.code) || error.code === "UNSUPPORTED";
}

/** What has become of each of a job's outputs in this attempt. */
export class Outputs {
  readonly all: Target[];
  readonly #attempt: Attempt<JobLease>;
  readonly #results = new Map<Target, Result>();
  readonly #failures = new Map<Target, Error>();
  readonly #leftOut = new Map<Target, Error>();

  private constructor(attempt: Attempt<JobLease>, all: Target[]) {
    this.#attempt = attempt;
    this.all = all;
  }

  /** Begins with the outputs that are already there. */
  static async find(attempt: Attempt<JobLease>, targets: Target[]): Promise<Outputs> {
    const { context, lease } = attempt;
    const { preset, input } = lease.spec;
    if (!lease.returned) context.log.info({ preset, priority: lease.priority, input }, "job started");
    const outputs = new Outputs(attempt, targets);
    for (const target of targets) {
      await outputs.try(target, async () => {
        if (target.problem) throw target.problem;
        await target.workspace.fence();
        const found = await target.workspace.findOutput();
        if (!found) return;
        if (found.sha256 === target.earlier?.sha256) outputs.#results.set(target, target.earlier);
        else await outputs.#note(target, found);
      });
    }
    lease.mayBePublished = false;
    return outputs;
  }

  /** Those that are still to be made. */
  get pending(): Target[] {
    const decided = [this.#results, this.#failures, this.#leftOut];
    return this.all.filter((target) => !decided.some((outcomes) => outcomes.has(target)));
  }

  /** Does some work for one output. If that fails, the job goes on with its others. */
  async try<T>(target: Target, work: () => Promise<T>): Promise<T | undefined> {
    this.#attempt.setCurrentTarget(target);
    try {
      return await work();
    } catch (error) {
      if (this.#attempt.slot.tools.stopReason) throw error;
      if (error instanceof LeftAlone) await this.#keep(target, error);
      else if (concernsOne(error)) this.#failures.set(target, error);
      else throw error;
      return undefined;
    }
  }

  /** An input that is to be replaced, and that someone else has written to meanwhile, is theirs. Throws any other error. */
  async leaveChanged(error: unknown): Promise<Report> {
    const { lease, slot, sources } = this.#attempt;
    const [target] = this.all;
    if (!lease.spec.replace || !target || slot.tools.stopReason) throw error;
    if (!hasCode(error, "INPUT_CHANGED") && (await sources[0]?.isUnchanged())) throw error;
    this.#failures.clear();
    await this.#keep(target, new LeftAlone("it changed during the job", { isLasting: false }));
    return this.conclude();
  }

  resultOf(target: Target): Result | undefined {
    return this.#results.get(target);
  }

  leaveOut(target: Target, why: Error): void {
    this.#leftOut.set(target, why);
  }

  /** Puts a verified output in place, if its inputs are still what it was made from. */
  async publish(target: Target, path: string, facts: OutputFacts): Promise<void> {
    const { lease } = this.#attempt;
    const { workspace, sources } = target;
    const hashed = await hashOutput(path, facts, workspace.hasPreview);
    await Promise.all(sources.map(assertUnchanged));
    const isLast = this.pending.length === 1;
    const result = await workspace.publish(hashed, () => lease.confirm({ isLast }));
    if (workspace.hasPreview) await workspace.keepForViewers(facts.durationSeconds ?? 0);
    await this.#note(target, result);
  }

  /** The job's success. Throws the failure of an output, if there is one. */
  conclude(): Report {
    const made = this.all.flatMap((target) => {
      const result = this.#results.get(target);
      return result ? { target, result } : [];
    });
    const failures = [...this.#failures].sort(([, a], [, b]) => Number(mayPass(b)) - Number(mayPass(a)));
    const [first] = made;
    if (failures.length > 0 || !first) throw this.#blame(failures.length > 0 ? failures : [...this.#leftOut]);

    const leftOut = Array.from(this.#leftOut, ([target, { message }]): Warning => {
      return { code: "OUTPUT_LEFT_OUT", message: this.#about(target, `left out, as ${message}`) };
    });
    const warnings = made.flatMap(({ target, result }) =>
      result.warnings.map(({ code, message }) => ({ code, message: this.#about(target, message) })),
    );
    const actions = made.map(({ result }) => result.action);
    const action =
      (["transcode", "remux", "keep"] as const).find((action) => actions.includes(action)) ?? "skip";
    const fresh = made
      .map(({ result }) => result)
      .filter(({ action }) => action !== "skip" && action !== "keep");
    return this.#succeed({ ...first.result, action, warnings: [...warnings, ...leftOut] }, fresh);
  }

  async #keep(target: Target, { message: reason, isLasting }: LeftAlone): Promise<void> {
    const [input] = target.sources;
    if (isLasting) {
      await assertUnchanged(input);
      await target.workspace.remember(reason);
    }
    await this.#note(target, keptResult(input, reason));
  }

  async #note(target: Target, result: Result): Promise<void> {
    const { lease } = this.#attempt;
    this.#results.set(target, result);
    if (lease.spec.outputs) await lease.noteResult(target.name, result);
  }

  #about({ name }: Target, message: string): string {
    return this.#attempt.lease.spec.outputs ? `${name}: ${message}` : message;
  }

  /** The first error, with a message that tells of them all. */
  #blame(failures: [Target, Error][]): Error {
    const [target, error = new Error("the job has no outputs")] = failures[0] ?? [];
    if (target) this.#attempt.setCurrentTarget(target);
    error.message = failures.map(([failed, { message }]) => this.#about(failed, message)).join("; ");
    return error;
  }

  #succeed(result: Result, fresh: Result[]): Report {
    const attempt = this.#attempt;
    const { context, lease } = attempt;
    const { action, warnings } = result;
    const inputSeconds = Math.max(0, ...fresh.map(({ durationSeconds = 0 }) => durationSeconds));
    const usage = {
      inputSeconds,
      inputBytes: attempt.sources.reduce((sum, { identity }) => sum + identity.bytes, 0),
      outputBytes: fresh.reduce((sum, { bytes }) => sum + bytes, 0),
    };
    return async () => {
      await lease.succeed(result, fresh.length > 0 ? usage : {});
      const { preset, output } = lease.spec;
      const stats = attempt.stats(inputSeconds, lease.taskSeconds);
      context.events.emit("attempt", { preset, priority: lease.priority, outcome: { action }, ...stats });
      context.log.info({ action, output, ...stats, warnings: warnings[0] && warnings }, "job succeeded");
    };
  }
}
