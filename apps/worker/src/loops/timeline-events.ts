import type { WorkerInfo } from "@ffleet/job";
import type { TimelineEvent } from "@ffleet/queue";

type Event = Omit<TimelineEvent, "at">;

/** A batch of clips is drawn as its first. A job that only moves files is not drawn, as no cores means suspended. */
function byJob(jobs: WorkerInfo["jobs"]): Map<string, Event> {
  const drawn = jobs.filter(
    ({ state, cores, runsWith }) => !runsWith && (cores > 0 || state === "suspended"),
  );
  return new Map(drawn.map(({ id, priority, cores }) => [id, { id, priority, cores }]));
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
