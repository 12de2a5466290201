import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, hasEnded, isUnreachable, type Job } from "@ffleet/job";
import type { Driver } from "./driver.ts";

const pollMs = 1000;
const batchSize = 200;

/** The pause after a read of news, where many jobs are followed. Their changes then come in bursts, each worth one read. */
const gatherMs = 50;

/** A wait outlasts a restart of Redis or of the server, but does not hang on one that stays away. */
const outageMs = 30_000;

export function notFound(id: string): FleetError {
  return new FleetError("JOB_NOT_FOUND", `there is no job ${id}; it may have expired or been purged`);
}

function firstOf<T>(items: Iterable<T>, count = batchSize): T[] {
  const batch: T[] = [];
  for (const item of items) if (batch.push(item) === count) break;
  return batch;
}

function fingerprint({
  state,
  priority,
  progress,
  attempts,
  startedAt,
  preview,
  waitingReason,
}: Job): string {
  return [state, priority, progress, attempts, startedAt, preview, waitingReason].join("\n");
}

export interface WatchOptions {
  signal?: AbortSignal;
  /** Pass over jobs that have just expired or been purged, or over all that are not there, instead of rejecting. */
  skips?: "forgotten" | "missing";
}

/** What the handles of a client share. */
export interface Connection {
  driver: Driver;
  watcher: Watcher;
}

/** One call of `watch`. */
interface Watch {
  /** What has been read of its jobs since it last looked. */
  news: Map<string, Job | "forgotten" | "lost">;
  /** Whether any of its jobs has been read yet. From then on it waits through an outage of Redis. */
  hasBegun: boolean;
  failure?: unknown;
  wake: () => void;
}

/**
 * Follows jobs for any number of waiters at the cost of one. Messages say which jobs to read again, and a poll that
 * goes round them all makes up for lost ones.
 */
export class Watcher {
  readonly #driver: Driver;
  /** By job, in the order in which the poll comes to them. */
  readonly #watches = new Map<string, Set<Watch>>();
  readonly #stale = new Set<string>();
  #poll: NodeJS.Timeout | undefined;
  #isListening = false;
  #isReading = false;
  /** Whether a message about one of its jobs has come since the last poll. */
  #hasHeard = false;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** Yields each job as it is now and at each change, until all have ended. */
  async *watch(ids: string[], { signal, skips }: WatchOptions = {}): AsyncGenerator<Job> {
    const watch: Watch = { news: new Map(), hasBegun: false, wake: () => {} };
    /** What was last yielded of each job that has not ended. */
    const open = new Map(ids.map((id) => [id, ""]));
    const wake = () => watch.wake();
    signal?.addEventListener("abort", wake);
    this.#add(watch, ids);
    try {
      while (open.size > 0) {
        if (watch.news.size === 0 && !watch.failure && !signal?.aborted)
          await new Promise<void>((resolve) => (watch.wake = resolve));
        signal?.throwIfAborted();
        if (watch.failure) throw watch.failure;
        for (const [id, job] of firstOf(watch.news)) {
          const seen = open.get(id);
          watch.news.delete(id);
          if (typeof job === "string" || hasEnded(job)) {
            open.delete(id);
            this.#remove(watch, id);
          } else open.set(id, fingerprint(job));
          if (typeof job !== "string") {
            if (seen !== fingerprint(job)) yield job;
          } else if (!skips) throw notFound(id);
          else if (job === "lost" && skips === "forgotten")
            throw new FleetError("JOB_NOT_FOUND", `job ${id} is gone: Redis has lost its data`);
        }
      }
    } finally {
      signal?.removeEventListener("abort", wake);
      for (const id of open.keys()) this.#remove(watch, id);
    }
  }

  #add(watch: Watch, ids: string[]): void {
    if (ids.length === 0) return;
    for (const id of ids) this.#watches.set(id, (this.#watches.get(id) ?? new Set()).add(watch));
    if (this.#driver.losesChanges) this.#poll ??= setInterval(() => this.#pollSome(), pollMs);
    this.#read(ids);
    if (this.#isListening) return;
    this.#isListening = true;
    this.#driver.listen((id) => {
      if (id === undefined) this.#read(this.#watches.keys());
      else if (this.#watches.has(id)) {
        this.#hasHeard = true;
        this.#read([id]);
      }
    });
  }

  #remove(watch: Watch, id: string): void {
    const watches = this.#watches.get(id);
    watches?.delete(watch);
    watch.news.delete(id);
    if (watches?.size === 0) this.#watches.delete(id);
    if (this.#watches.size > 0) return;
    clearInterval(this.#poll);
    this.#poll = undefined;
  }

  #pollSome(): void {
    // While messages come, few are being lost.
    const count = this.#hasHeard ? batchSize / 10 : batchSize;
    this.#hasHeard = false;
    for (const [id, watches] of firstOf(this.#watches, count)) {
      this.#watches.delete(id);
      this.#watches.set(id, watches);
      this.#stale.add(id);
    }
    this.#read([]);
  }

  #read(ids: Iterable<string>): void {
    for (const id of ids) this.#stale.add(id);
    if (!this.#isReading) void this.#readStale();
  }

  async #readStale(): Promise<void> {
    this.#isReading = true;
    for (let lastAnswer = performance.now(); this.#stale.size > 0; ) {
      const taken = firstOf(this.#stale);
      for (const id of taken) this.#stale.delete(id);
      // A watch that comes while this read is under way must not be given what it finds, which may be out of date.
      const batch = new Map(
        taken.flatMap((id) => (this.#watches.has(id) ? [[id, [...(this.#watches.get(id) ?? [])]]] : [])),
      );
      try {
        this.#deliver(batch, await this.#driver.lookUp([...batch.keys()]));
        lastAnswer = performance.now();
        if (this.#watches.size > batchSize / 10 && taken.length < batchSize) await sleep(gatherMs);
      } catch (error) {
        const mayPass = isUnreachable(error) && !this.#driver.isClosed;
        this.#fail(error, mayPass && performance.now() - lastAnswer < outageMs);
        for (const id of batch.keys()) this.#stale.add(id);
        await sleep(100);
      }
    }
    this.#isReading = false;
  }

  #deliver(batch: Map<string, Watch[]>, { jobs, lost }: { jobs: Job[]; lost: string[] }): void {
    const found = new Map(jobs.map((job) => [job.id, job]));
    for (const [id, watches] of batch) {
      for (const watch of watches.filter((watch) => this.#watches.get(id)?.has(watch))) {
        watch.news.set(id, found.get(id) ?? (lost.includes(id) ? "lost" : "forgotten"));
        watch.hasBegun = true;
        watch.wake();
      }
    }
  }

  #fail(error: unknown, sparesBegun: boolean): void {
    for (const [id, watches] of this.#watches) {
      for (const watch of watches) {
        if (sparesBegun && watch.hasBegun) continue;
        watch.failure = error;
        watch.wake();
        this.#remove(watch, id);
      }
    }
  }
}
