import type { ErrorCode, Priority, Result, WorkerInfo } from "@ffleet/job";

/** One try at one job that has ended. */
export interface AttemptReport {
  preset: string;
  priority: Priority;
  /** What a success did, or the code of a failure or a cancellation. */
  outcome: { action: Result["action"] } | { code: ErrorCode };
  /** How long its tools ran, suspensions left out. */
  seconds: number;
  /** Those seconds over the media's. */
  realtimeFactor?: number;
}

/** What a worker's parts say of their work, for whoever measures it. */
export interface WorkEvents {
  attempt: [report: AttemptReport];
  /** An attempt at this job, or at one of its tasks, has failed. */
  failure: [id: string, code: ErrorCode];
  /** How many slots are at work. */
  slots: [running: number];
  preempted: [how: "suspend" | "evict"];
  /** The worker as it is about to describe itself to the fleet. */
  presence: [info: Omit<WorkerInfo, "paused">];
}
