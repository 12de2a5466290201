import type { ErrorCode, Priority, WorkerInfo } from "@ffleet/job";
import type { TimelineEvent } from "@ffleet/queue";

/** A period in which a job had the same cores on a worker. None means suspended. */
export interface Span {
  id: string;
  priority: Priority;
  cores: number;
  from: number;
  to: number;
  /** Set on the last span of an attempt that failed. */
  failure?: ErrorCode;
}

/** Each stay of a job on the worker, as its spans, in order of arrival. */
function toStays(events: TimelineEvent[], held: WorkerInfo["jobs"], now: number): Span[][] {
  // The list of events is bounded, so a long job's arrival may have dropped out of it.
  const earlier = held
    .filter(({ id, runsWith }) => !runsWith && !events.some((event) => event.id === id))
    .map((job): TimelineEvent => ({ ...job, at: events[0]?.at ?? now }));
  const stays: Span[][] = [];
  const open = new Map<string, Span[]>();
  for (const { at, id, priority, cores = 0, failure } of [...earlier, ...events]) {
    if (failure) {
      const failed = stays.findLast(([first]) => first?.id === id)?.at(-1);
      if (failed) failed.failure = failure;
      continue;
    }
    const stay = open.get(id) ?? [];
    const last = stay.at(-1);
    if (last) last.to = at;
    if (priority === undefined) {
      open.delete(id);
      continue;
    }
    if (!last) stays.push(stay);
    stay.push({ id, priority, cores, from: at, to: now });
    open.set(id, stay);
  }
  return stays;
}

/** A worker's timeline since `from`, in as few rows as will do. A job keeps its row while it is suspended. */
export function toRows(
  events: TimelineEvent[],
  held: WorkerInfo["jobs"],
  from: number,
  now: number,
): Span[][] {
  const rows: Span[][] = [];
  for (const stay of toStays(events, held, now)) {
    const spans = stay.filter((span) => span.to > Math.max(from, span.from));
    const start = spans[0]?.from;
    if (start === undefined) continue;
    const free = rows.find((row) => (row.at(-1)?.to ?? 0) <= start);
    if (free) free.push(...spans);
    else rows.push(spans);
  }
  return rows;
}
