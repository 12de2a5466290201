import { isRetried, type JobError, type Result, type Usage } from "@ffleet/job";
import { entryName, type Task, toFailure } from "../jobs/record.ts";
import { type Grant, Lease } from "./lease.ts";
import type { TaskFailure } from "./task-lease.ts";

/** A hold on a whole job. */
export class JobLease extends Lease {
  readonly isResumed: boolean;
  /** Set when the job is back from its tasks: what they were made from, and why they stopped short if they did. */
  readonly returned: { fingerprint: string; failure: TaskFailure | undefined } | undefined;
  /** An earlier holder had begun to publish the last output. Its holder clears this once it has looked. */
  mayBePublished: boolean;

  constructor(grant: Grant) {
    super(grant);
    this.mayBePublished = grant.record.mayBePublished === true;
    const { fingerprint, verdict } = grant.record.split ?? {};
    this.isResumed = grant.record.split !== undefined;
    this.returned =
      fingerprint === undefined ? undefined : { fingerprint, failure: verdict && JSON.parse(verdict) };
  }

  /** `usage` is what it read and made, beside the CPU time that its leases have been charged. */
  succeed(result: Result, usage: Partial<Omit<Usage, "cpuSeconds">> = {}): Promise<void> {
    const done = { progress: 100, error: undefined };
    return this.end(
      "succeed",
      { result: JSON.stringify(result), usage },
      done,
      `succeeded (${result.action})`,
    );
  }

  /**
   * Queues one or more tasks as BullMQ children, in this order and ahead of new jobs, and lets go of the job. It is
   * leased again when they have ended. `total` is the weight of all its tasks, those that were done before included.
   */
  split(missing: Task[], total: number): Promise<void> {
    const { id, spec } = this;
    const tasks = missing.map((task) => ({
      id: `${id}-${task.index}`,
      name: `${entryName(spec)} (task ${task.index})`,
      data: JSON.stringify({ id, task }),
    }));
    const done = missing.reduce((rest, { weight }) => rest - weight, total);
    const input = { tasks, attempts: spec.attempts, total, done, fingerprint: missing[0]?.fingerprint };
    return this.end("split", input, { progress: 0 }, `split: ${missing.length} tasks to do`);
  }

  /** Forgets how its tasks ended, so that it is made whole or split anew. */
  unsplit(): Promise<void> {
    return this.write("report", { forgetsTasks: true });
  }

  cancel(error: JobError): Promise<void> {
    return this.end("stop", { state: "cancelled", failure: toFailure(error) }, { error }, error.message);
  }

  protected failForGood(error: JobError): Promise<void> {
    const failure = toFailure(error);
    const blamesInput = /^INPUT_|^NO_USABLE_STREAM$/.test(error.code) && !isRetried(error.code);
    return this.end("stop", { state: "failed", failure, blamesInput }, { error }, failure.reason);
  }

  /** A task that failed for good has had the job's attempts already. */
  protected override isFinal(error: JobError): boolean {
    return (
      (this.returned?.failure?.error?.code === error.code && error.code !== "INPUT_CHANGED") ||
      super.isFinal(error)
    );
  }
}
