import { BullMQAdapter } from "@bull-board/api/bullMQAdapter";
import { type Job, type Priority, priorities, type State } from "@ffleet/job";
import type { Queue } from "bullmq";
import { pausedPriorities } from "../fleet/pauses.ts";
import { purge, replay } from "../jobs/control.ts";
import { inspectJob } from "../jobs/inspect.ts";
import { countJobs, listIds, newestDeadLetters, newestIds } from "../jobs/list.ts";
import { readJobs } from "../jobs/read.ts";
import { toFailure } from "../jobs/record.ts";
import type { Store } from "../store.ts";

type Status = ReturnType<BullMQAdapter["getJobStatuses"]>[number];
type Entry = NonNullable<Awaited<ReturnType<BullMQAdapter["getJob"]>>>;

/** Bull Board has no word for a cancelled job but `failed`. */
const statusOf: Record<State, Status> = {
  waiting: "waiting",
  running: "active",
  suspended: "active",
  succeeded: "completed",
  failed: "failed",
  cancelled: "failed",
};

const timeOf = (iso: string | undefined) => (iso === undefined ? undefined : Date.parse(iso));

interface View {
  name: string;
  description: string;
  states: State[];
  priority?: Priority;
}

type Queues = Record<"jobs" | "deadLetters", Queue>;

/** Some of the fleet's jobs, shown as a queue. Its buttons are off, as they would bypass the lanes. */
export class JobsView extends BullMQAdapter {
  protected readonly store: Store;
  readonly #view: View;
  readonly #deadLetters: Queue;

  constructor(store: Store, queues: Queues, view: View, readOnlyMode = true) {
    super(queues.jobs, { readOnlyMode, description: view.description });
    this.store = store;
    this.#view = view;
    this.#deadLetters = queues.deadLetters;
  }

  override getName(): string {
    return this.#view.name;
  }

  override getJobStatuses(): Status[] {
    return [...new Set(this.#view.states.map((state) => statusOf[state]))];
  }

  override async isPaused(): Promise<boolean> {
    return (await pausedPriorities(this.store)).some((priority) => priority === this.#view.priority);
  }

  override async getJobCounts() {
    const byState = await countJobs(this.store, { priority: this.#view.priority });
    const none = { latest: 0, active: 0, waiting: 0, completed: 0, failed: 0, delayed: 0, paused: 0 };
    const counts = { ...none, prioritized: 0, "waiting-children": 0 };
    for (const state of this.#view.states) counts[statusOf[state]] += byState[state];
    return counts;
  }

  override async getJobs(statuses: Status[], start = 0, end = -1) {
    const states = this.#view.states.filter((state) => statuses.includes(statusOf[state]));
    const ids = await Promise.all(states.map((state) => this.#idsIn(state, start, end)));
    const entries = await Promise.all(
      (await readJobs(this.store, ids.flat())).map((job) => this.toEntry(job)),
    );
    return entries.filter((entry) => entry !== undefined);
  }

  /** It finds a job that has since gone to another view too, as one does that is retried from its own page. */
  override async getJob(id: string) {
    const [job] = await readJobs(this.store, [id]);
    return job && this.toEntry(job);
  }

  override async getJobLogs(id: string): Promise<string[]> {
    return (await inspectJob(this.store, id)).log;
  }

  protected async toEntry(job: Job): Promise<Entry | undefined> {
    const entry = (await super.getJob(job.id)) ?? (await this.#deadLetters.getJob(job.id));
    const failure = job.error && toFailure(job.error);
    return (
      entry &&
      Object.assign(entry, {
        name: job.state === "suspended" ? `${entry.name} (suspended)` : entry.name,
        priority: 0,
        opts: { attempts: entry.opts.attempts },
        progress: Math.floor(job.progress * 100),
        timestamp: timeOf(job.createdAt),
        processedOn: timeOf(job.startedAt ?? job.finishedAt),
        finishedOn: timeOf(job.finishedAt),
        ...(failure && { failedReason: failure.reason, stacktrace: [failure.stack] }),
        getState: async () => statusOf[job.state],
      })
    );
  }

  async #idsIn(state: State, start: number, end: number): Promise<string[]> {
    const { priority } = this.#view;
    if (state === "failed") return newestDeadLetters(this.store, start, end);
    if (priority) return newestIds(this.store, priority, state, start, end);
    const lists = await Promise.all(priorities.map((each) => newestIds(this.store, each, state, 0, end)));
    return lists.flat().slice(start, end < 0 ? undefined : end + 1);
  }
}

/** Retry replays a dead letter, and clean purges it. */
export class DeadLettersView extends JobsView {
  constructor(store: Store, queues: Queues) {
    const description = "Failed jobs. Retry replays one, and clean purges it.";
    super(store, queues, { name: "dead-letters", description, states: ["failed"] }, false);
  }

  override async clean(): Promise<void> {
    for await (const page of listIds(this.store, { states: ["failed"] }))
      await purge(
        this.store,
        page.map(({ id }) => id),
      );
  }

  protected override async toEntry(job: Job): Promise<Entry | undefined> {
    const entry = await super.toEntry(job);
    const actions = { retry: () => replay(this.store, [job.id]), remove: () => purge(this.store, [job.id]) };
    return entry && Object.assign(entry, actions);
  }
}
