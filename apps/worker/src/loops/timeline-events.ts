import type { WorkerInfo } from "@ffleet/job";
import type { TimelineEvent } from "@ffleet/queue";

type Event = Omit<TimelineEvent, "at">;

/** A job whose tasks run side by side is drawn as one, with all their cores. */
function byJob(jobs: WorkerInfo["jobs"]): Map<string, Event> {
  const events = new Map<string, Event>();
  for (const { id, priority, cores } of jobs)
    events.set(id, { id, priority, cores: cores + (events.get(id)?.cores ?? 0) });
  return events;
}

/** What has changed between two lists of a worker's jobs: first those that have left. */
export function timelineEvents(before: WorkerInfo["jobs"], after: WorkerInfo["jobs"]): Event[] {
  const [old, now] = [byJob(before), byJob(after)];
  const hasChanged = ({ id, priority, cores }: Event) =>
    old.get(id)?.cores !== cores || old.get(id)?.priority !== priority;
  return [
    ...[...old.keys()].filter((id) => !now.has(id)).map((id) => ({ id })),
    ...[...now.values()].filter(hasChanged),
  ];
}
