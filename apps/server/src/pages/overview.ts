import type { QueueDepth, WorkerInfo } from "@ffleet/job";
import {
  countDeadLetters,
  listHosts,
  newestDeadLetters,
  queueDepths,
  readJobs,
  readTimeline,
  type Store,
} from "@ffleet/queue";
import { type JobBrief, toBrief } from "./job-brief.ts";
import { type Span, toRows } from "./timeline-rows.ts";

const historyMs = 15 * 60_000;
const maxDeadLetters = 20;

/** Jobs are read for their names, and a timeline of tiny clips has more than it could show. */
const maxJobs = 300;

/** All that the fleet page shows. Times are milliseconds on Redis's clock. */
export interface Overview {
  now: number;
  workers: (WorkerInfo & { rows: Span[][] })[];
  queues: QueueDepth[];
  deadLetters: { count: number; ids: string[] };
  jobs: Record<string, JobBrief | undefined>;
}

export async function readOverview(store: Store): Promise<Overview> {
  const [now, hosts, queues, count, ids] = await Promise.all([
    store.now(),
    listHosts(store),
    queueDepths(store),
    countDeadLetters(store),
    newestDeadLetters(store, 0, maxDeadLetters - 1),
  ]);
  const workers = await Promise.all(
    hosts.map(async ({ info, instance }) => {
      return { ...info, rows: toRows(await readTimeline(store, instance), info.jobs, now - historyMs, now) };
    }),
  );
  const latestFirst = workers.flatMap(({ rows }) => rows.flat()).sort((a, b) => b.to - a.to);
  const wanted = new Set([
    ...ids,
    ...queues.flatMap(({ next }) => next ?? []),
    ...[...workers.flatMap(({ jobs }) => jobs.filter(({ runsWith }) => !runsWith)), ...latestFirst].map(
      ({ id }) => id,
    ),
  ]);
  const briefs = (await readJobs(store, [...wanted].slice(0, maxJobs))).map((job) => [job.id, toBrief(job)]);
  return { now, workers, queues, deadLetters: { count, ids }, jobs: Object.fromEntries(briefs) };
}
