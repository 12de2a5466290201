import {
  cancelledError,
  hasEnded,
  type Job,
  type JobError,
  type OutputSpec,
  shownRequest,
} from "@ffleet/job";
import { toUsage } from "../lanes/usage.ts";
import { type Activity, type JobRecord, resultsOf, type StoredJob } from "./record.ts";
import { specIn } from "./stored-spec.ts";

/** The last percents of a split job are its join's. */
const tasksShare = 0.97;

/** A job that waits starts over, except for the tasks that it has finished. */
function progressOf({ id, state, split, holders }: JobRecord, activity: Activity): number {
  if (state === "succeeded") return 1;
  const own = holders[id] || hasEnded({ state }) ? (activity.progress ?? 0) / 100 : 0;
  if (!split?.total) return own;
  const underWay = Object.values(holders).reduce(
    (sum, { weight = 0, progress = 0 }) => sum + (weight * progress) / 100,
    0,
  );
  return Math.min(1, (split.done + underWay) / split.total) * tasksShare + own * (1 - tasksShare);
}

function speedOf({ holders }: JobRecord): number | undefined {
  const total = Object.values(holders).reduce(
    (sum, { speed = 0, isSuspended }) => sum + (isSuspended ? 0 : speed),
    0,
  );
  return Number(total.toPrecision(3)) || undefined;
}

function errorOf({ state, cancel, after }: JobRecord, { error }: Activity): JobError | undefined {
  if (state === "failed")
    return error ?? { code: "WORKER_LOST", message: "the job failed, and its worker did not report why" };
  if (state !== "cancelled") return undefined;
  if (error?.code === "CANCELLED" || error?.code === "SUPERSEDED") return error;
  if (cancel !== "after") return cancelledError;
  return { ...cancelledError, message: `job ${after}, which it comes after, is unknown or did not succeed` };
}

/** In the order of the job's outputs, which Redis does not keep. */
function resultsIn(record: JobRecord, outputs: Record<string, OutputSpec>): Job["results"] {
  const results = new Map(Object.entries(resultsOf(record)));
  const published = Object.entries(outputs).flatMap(([name, { output }]) => {
    const result = results.get(name);
    return result ? [[name, { output, ...result }] as const] : [];
  });
  return Object.fromEntries(published);
}

function iso(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : new Date(ms).toISOString();
}

/** A loop, as `Object.fromEntries` would take as long as all the rest of `toJob`. */
function withoutUndefined<T extends object>(fields: T): T {
  const defined = {} as T;
  for (const name in fields) if (fields[name] !== undefined) defined[name] = fields[name];
  return defined;
}

/** A job as its users see it. */
export function toJob(
  { record, entry }: StoredJob,
  whyWaiting?: (record: JobRecord, activity: Activity) => string,
): Job {
  const spec = specIn(entry.data);
  const activity: Activity = JSON.parse(entry.progress ?? "{}");
  const { id, state, priority, tenant, holders, split } = record;
  const { input, output, outputs } = spec;
  const isHeld = state === "running" || state === "suspended";
  const results = outputs && resultsIn(record, outputs);
  const result = state === "succeeded" && entry.result ? JSON.parse(entry.result) : undefined;
  // It is that of the first output that was made, which an optional one may not have been.
  const made = result?.action === "keep" ? input : (Object.values(results ?? {})[0]?.output ?? output);
  const job: Job = {
    id,
    state,
    priority,
    tenant,
    ...shownRequest(spec),
    progress: Math.round(progressOf(record, activity) * 1000) / 1000,
    speed: speedOf(record),
    waitingReason: state === "waiting" ? whyWaiting?.(record, activity) : undefined,
    preview: isHeld ? activity.preview : undefined,
    worker: Object.values(holders)[0]?.worker ?? activity.worker,
    attempts: Math.min(Math.max(entry.attempts + (isHeld ? 1 : 0), split?.attempts ?? 0), spec.attempts),
    preemptions: record.preemptions,
    usage: toUsage(record.usage),
    createdAt: new Date(Number(record.order) / 1000).toISOString(),
    startedAt: iso(activity.startedAt),
    finishedAt: iso(record.finishedAt),
    result: result && { output: made, ...result },
    results,
    error: errorOf(record, activity),
  };
  return withoutUndefined(job);
}
