import type { JobError } from "@ffleet/job";
import { type Task, toFailure } from "../jobs/record.ts";
import { type Grant, Lease } from "./lease.ts";

/** Why a job's tasks stopped short: one failed for good, they do not fit their disk, or else the job must be encoded whole. */
export interface TaskFailure {
  error?: JobError;
  /** The spare bytes that the disk must have. */
  neededBytes?: number;
}

/** A hold on one task of a job. However it ends, its entry is removed: the job's own lease alone ends the job. */
export class TaskLease extends Lease {
  readonly task: Task;
  readonly isResumed = false;

  constructor(grant: Grant, task: Task) {
    super(grant);
    this.task = task;
  }

  /** Tasks share the job's timeout, and those that run at the same time use it up only once. */
  override get timeLeft(): number | undefined {
    return this.spec.timeout && Math.max(0.1, this.spec.timeout - this.taskSeconds);
  }

  /** Its file is a checkpoint now. */
  finish(): Promise<void> {
    return this.#leave("finished", { weight: this.task.weight });
  }

  /** Stops the job's other tasks too, and leaves the failure to the job's next holder. */
  giveUp(failure: TaskFailure): Promise<void> {
    const { error, neededBytes } = failure;
    const why =
      (error && toFailure(error).reason) ??
      (neededBytes === undefined
        ? "the video cannot be cut exactly, so the job will be encoded in one piece"
        : "the job does not fit its disk, so its chunks have been removed");
    return this.#leave(why, { weight: 0, verdict: JSON.stringify(failure) });
  }

  /** The job has been cancelled, or has no more use for its tasks. */
  cancel(error: JobError): Promise<void> {
    return this.#leave(error.message, { weight: 0 });
  }

  protected failForGood(error: JobError): Promise<void> {
    return this.giveUp({ error });
  }

  /** No other try at this task can find the input as it was. */
  protected override isFinal(error: JobError): boolean {
    return error.code === "INPUT_CHANGED" || super.isFinal(error);
  }

  #leave(log: string, outcome: { weight: number; verdict?: string }): Promise<void> {
    return this.end("end-task", outcome, { error: undefined }, log);
  }
}
