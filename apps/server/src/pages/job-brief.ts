import { fileName, type Job, presetsNeeded } from "@ffleet/job";

/** What a row or a bar shows of a job. */
export function toBrief(job: Job) {
  const { id, state, priority, tenant, progress, speed, waitingReason, createdAt, finishedAt } = job;
  return {
    id,
    state,
    priority,
    tenant,
    progress,
    speed,
    waitingReason,
    createdAt,
    finishedAt,
    name: fileName(job.input || job.output),
    presets: presetsNeeded(job).join(", "),
    error: job.error && { code: job.error.code, message: job.error.message },
  };
}

export type JobBrief = ReturnType<typeof toBrief>;
