import {
  cancelledError,
  FleetError,
  hasEnded,
  type Job,
  type JobSpec,
  leadersOf,
  type Priority,
  shownRequest,
} from "@ffleet/job";

interface Kept {
  job: Job;
  /** Those of the jobs that it comes after which have yet to succeed. */
  leaders: string[];
  /** It was cancelled because a job that it comes after did not succeed. */
  isOrphan?: boolean;
}

/** Jobs in memory, which go through the states that they would in Redis. */
export class MemoryJobs {
  /** Called with the id of each job that changes. */
  onChange: (id: string) => void = () => {};
  readonly #kept = new Map<string, Kept>();
  /** For each key, the last job that ended with it. */
  readonly #endedKeys = new Map<string | undefined, string>();
  #added = 0;

  /** Oldest first. */
  get all(): Job[] {
    return [...this.#kept.values()].map(({ job }) => job);
  }

  /** A copy, as a test must not be able to change what is kept. */
  read(id: string): Job | undefined {
    const kept = this.#kept.get(id);
    if (!kept) return undefined;
    const [leader] = kept.leaders;
    const why = leader ? `waiting for job ${leader} to succeed` : "no worker is running";
    return JSON.parse(
      JSON.stringify({ ...kept.job, waitingReason: kept.job.state === "waiting" ? why : undefined }),
    );
  }

  add(spec: JobSpec): { id: string; created: boolean } {
    const { priority, tenant, key } = spec;
    const twin =
      this.#unfinishedWith(key) ?? (spec.once ? this.read(this.#endedKeys.get(key) ?? "") : undefined);
    if (twin) return { id: twin.id, created: false };
    const id = (++this.#added).toString(16).padStart(16, "0");
    const usage = { cpuSeconds: 0, inputSeconds: 0, inputBytes: 0, outputBytes: 0 };
    const asked = JSON.parse(JSON.stringify({ priority, tenant, ...shownRequest(spec) }));
    const fresh = {
      state: "waiting",
      progress: 0,
      attempts: 0,
      preemptions: 0,
      usage,
      createdAt: new Date().toISOString(),
    };
    const kept = { job: { id, ...asked, ...fresh }, leaders: leadersOf(spec) };
    this.#kept.set(id, kept);
    this.#follow(kept);
    return { id, created: true };
  }

  /** Has a job run, as a worker would. Throws if no worker could lease it. */
  start(id: string): Job {
    const kept = this.#kept.get(id);
    if (!kept) throw new FleetError("JOB_NOT_FOUND", `there is no job ${id}`);
    if (hasEnded(kept.job)) throw new Error(`job ${id} has already ended, as ${kept.job.state}`);
    if (kept.leaders[0]) throw new Error(`job ${id} is waiting for job ${kept.leaders[0]} to succeed`);
    if (kept.job.state === "waiting")
      this.change(id, { state: "running", attempts: 1, worker: "fake", startedAt: new Date().toISOString() });
    return kept.job;
  }

  change(id: string, change: Partial<Job>): void {
    const job = this.#kept.get(id)?.job;
    if (!job) return;
    Object.assign(job, change);
    job.finishedAt = hasEnded(job) ? new Date().toISOString() : undefined;
    if (hasEnded(job)) this.#endedKeys.set(job.key, id);
    this.onChange(id);
    for (const kept of this.#kept.values()) if (kept.leaders.includes(id)) this.#follow(kept);
  }

  setPriority(id: string, priority: Priority): void {
    const job = this.#kept.get(id)?.job;
    if (job && !hasEnded(job)) this.change(id, { priority });
  }

  cancel(id: string): void {
    const kept = this.#kept.get(id);
    if (!kept || (hasEnded(kept.job) && !kept.isOrphan)) return;
    kept.isOrphan = false;
    this.change(id, { state: "cancelled", error: cancelledError });
  }

  /** False if an unfinished job has its key. */
  reopen({ id, key, priority }: Job, to = priority): boolean {
    if (this.#unfinishedWith(key)) return false;
    const fresh = { progress: 0, attempts: 0, error: undefined, worker: undefined, startedAt: undefined };
    this.change(id, { state: "waiting", priority: to, ...fresh });
    return true;
  }

  forget(id: string): void {
    this.#kept.delete(id);
    this.onChange(id);
  }

  #unfinishedWith(key: string | undefined): Job | undefined {
    return key === undefined ? undefined : this.all.find((job) => job.key === key && !hasEnded(job));
  }

  #follow(kept: Kept): void {
    const { job } = kept;
    const stateOf = (id: string) => this.#kept.get(id)?.job.state;
    kept.leaders = kept.leaders.filter((id) => stateOf(id) !== "succeeded");
    const hopeless = kept.leaders.find((id) => ["failed", "cancelled", undefined].includes(stateOf(id)));
    if (kept.isOrphan && !hopeless) kept.isOrphan = !this.reopen(job);
    if (!hopeless || hasEnded(job)) return;
    kept.isOrphan = true;
    const message = `job ${hopeless}, which it comes after, is unknown or did not succeed`;
    this.change(job.id, { state: "cancelled", error: { ...cancelledError, message } });
  }
}
