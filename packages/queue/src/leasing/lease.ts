import { setTimeout as sleep } from "node:timers/promises";
import {
  backoffMs,
  hasCode,
  isRetried,
  type JobError,
  type JobSpec,
  type Priority,
  type Result,
} from "@ffleet/job";
import { type Needs, noNeeds } from "@ffleet/routing";
import { type Focus, readFocus } from "../fleet/focus.ts";
import {
  type Activity,
  type Entry,
  type JobRecord,
  resultsOf,
  storedNeeds,
  toFailure,
} from "../jobs/record.ts";
import { toLuaJson } from "../lua/json.ts";
import type { Store } from "../store.ts";
import { KeepAlive } from "./keep-alive.ts";
import { type Fence, noteStaging, type Staging } from "./staging.ts";

/** The job is, or may by now be, another worker's. Its holder must stop and report nothing. */
export class LeaseLost extends Error {
  constructor() {
    super("the lease could not be confirmed");
  }
}

export interface Grant {
  store: Store;
  record: JobRecord;
  spec: JobSpec;
  /** What was leased: the job's own entry, or a task's. */
  entry: Entry & { id: string };
  isCapped: boolean;
  lock: { token: string; ms: number; sentAt: number };
}

/** One worker's hold on a job or on one of its tasks. It renews itself until it is ended or lost. */
export abstract class Lease {
  /** The job's. */
  readonly id: string;
  readonly spec: JobSpec;
  readonly needs: Needs;
  /** Those of its needs that some host is known to lack. */
  readonly lacks: Needs | undefined;
  /** Names what is held, the same for each of its leases. */
  readonly work: string;
  /** Rises with each lease. */
  readonly serial: number;
  readonly priority: Priority;
  /** When the job was added, in microseconds. */
  readonly addedAt: number;
  /** Counted from 1. It exceeds the job's attempts when the last one was lost with its worker. */
  readonly attempt: number;
  /** For how long at least one of the job's tasks has been running. */
  readonly taskSeconds: number;
  /** The outputs that had been published when it began, by name. */
  readonly results: Record<string, Result>;
  /** Whether the job's tenant had a `maxCores` when it began. */
  readonly isCapped: boolean;
  /** The CPU seconds that this lease has taken so far. Each report charges them to the job and its tenant. */
  meter: () => number = () => 0;
  readonly #store: Store;
  readonly #fence: Fence;
  readonly #keepAlive: KeepAlive;
  #activity: Activity;
  /** Undefined after a claim that Redis may not have got. */
  #cores: number | undefined;
  #isEnding = false;

  constructor({ store, record, spec, entry, isCapped, lock }: Grant) {
    this.id = record.id;
    this.spec = spec;
    this.needs = JSON.parse(record.needs);
    this.lacks = record.lacks && JSON.parse(record.lacks);
    this.work = entry.id;
    this.serial = record.leases;
    this.priority = record.priority;
    this.addedAt = Number(record.order);
    this.attempt = entry.attempts + 1;
    this.taskSeconds = (record.split?.busyMs ?? 0) / 1000;
    this.results = resultsOf(record);
    this.isCapped = isCapped;
    this.#cores = record.holders[entry.id]?.cores;
    this.#store = store;
    this.#fence = { id: record.id, entry: entry.id, token: lock.token };
    this.#activity = JSON.parse(entry.progress ?? "{}");
    this.#keepAlive = new KeepAlive(lock.ms, lock.sentAt, async () => {
      return (await store.run<unknown>("renew", { ...this.#fence, ms: lock.ms })) !== undefined;
    });
  }

  /** Whether it carries on from an earlier lease, rather than start over. */
  abstract readonly isResumed: boolean;

  /** Ends the job as cancelled. */
  abstract cancel(error: JobError): Promise<void>;

  /** Ends the lease after a failure that will not be retried. */
  protected abstract failForGood(error: JobError): Promise<void>;

  /** What is left of the job's own timeout, if it has one. */
  get timeLeft(): number | undefined {
    return this.spec.timeout;
  }

  get lost(): AbortSignal {
    return this.#keepAlive.lost;
  }

  /** False once it has been ended or lost. */
  get isHeld(): boolean {
    return !this.#keepAlive.isStopped;
  }

  get activity(): Activity {
    return this.#activity;
  }

  /** Tells the job's watchers, and adds a line to its log. A report that fails is made up for by the next. */
  report(change: Activity, log?: string): void {
    this.#send("report", { report: this.#nextReport(change, log) }).catch(() => {});
  }

  /** Whether it has a place among its tenant's claims on cores. */
  get hasClaim(): boolean {
    return Boolean(this.#cores) || this.#isEnding;
  }

  /** Counts so many cores against its tenant. False if the new claim is over `maxCores`, or Redis cannot say. */
  async claim(cores: number): Promise<boolean> {
    if (cores === this.#cores || this.#isEnding) return true;
    if (!this.#store.isConnected) return false;
    this.#cores = cores;
    return this.#send<boolean>("claim", { cores }).catch(() => {
      this.#cores = undefined;
      return false;
    });
  }

  countPreemption(): void {
    this.#send("report", { isPreempted: true }).catch(() => {});
  }

  noteStaging(staging: Staging): Promise<void> {
    return this.persistently(() => noteStaging(this.#store, { ...staging, ...this.#fence }));
  }

  /** Keeps the plan for the job's other leases, until the job ends. */
  storePlan(plan: unknown): Promise<void> {
    return this.write("report", { plan: JSON.stringify(plan) });
  }

  /** Where the job's viewers are. */
  readFocus(): Promise<Focus | undefined> {
    return this.persistently(() => readFocus(this.#store, this.id));
  }

  readPlan(): Promise<unknown> {
    return this.persistently(() => this.#store.readJson(`plan:${this.id}`));
  }

  /** Has a published output show among the job's `results`. */
  noteResult(name: string, result: Result): Promise<void> {
    return this.write("report", { published: { name, result: JSON.stringify(result) } });
  }

  /** Call just before publishing. False if the job was cancelled. Once its last output is confirmed, a cancel is too late. */
  confirm({ isLast = true } = {}): Promise<boolean> {
    return this.write("confirm", { isLast });
  }

  /** Repeats a Redis call through an outage for as long as the lease may last. */
  async persistently<T>(call: () => Promise<T>): Promise<T> {
    while (!this.lost.aborted && !this.#store.isClosed) {
      try {
        return await call();
      } catch (error) {
        if (!hasCode(error, "REDIS_UNREACHABLE")) throw error;
        await sleep(100);
      }
    }
    throw new LeaseLost();
  }

  /** Spends an attempt. Returns whether there will be another. */
  async fail(error: JobError): Promise<boolean> {
    if (this.isFinal(error)) return this.failForGood(error).then(() => false);
    const failure = toFailure(error);
    const delayMs = backoffMs(this.attempt, Math.random());
    await this.end("retry", { failure, delayMs }, { error }, failure.reason);
    return true;
  }

  /** Puts it back at the front of its lane, without spending an attempt. With `delayMs`, it first stands aside. */
  handBack(reason: string, delayMs = 0): Promise<void> {
    const waitingReason = delayMs > 0 ? reason : undefined;
    return this.end("hand-back", { delayMs }, { waitingReason }, `handed back: ${reason}`);
  }

  /** Puts it back for a host that meets these needs, in its old place in line and without spending an attempt. */
  reroute(reason: string, needs: Needs, lacks: Needs): Promise<void> {
    return this.end("hand-back", { delayMs: 0, ...storedNeeds(needs, lacks) }, {}, `handed back: ${reason}`);
  }

  /** The job has the disk space that it waited for, and its other leases are not to wait for that again. */
  async forgetSpace(): Promise<void> {
    if (Object.keys(this.needs.space).length === 0) return;
    const { needs, lacks = noNeeds } = this;
    await this.write("report", storedNeeds({ ...needs, space: {} }, { ...lacks, space: {} }));
  }

  /** Lets the lease run out: at once, if Redis can be told. */
  abandon(): void {
    this.#keepAlive.stop();
    if (this.#store.isConnected) this.#store.run("renew", { ...this.#fence, ms: 1 }).catch(() => {});
  }

  protected isFinal({ code }: JobError): boolean {
    return !isRetried(code) || this.attempt >= this.spec.attempts;
  }

  protected write<Output = void>(script: string, input: object): Promise<Output> {
    return this.persistently(() => this.#send(script, input));
  }

  protected async end(script: string, input: object, change: Activity, log: string): Promise<void> {
    this.#isEnding = true;
    const last = { ...change, speed: undefined, preview: undefined, isSuspended: undefined };
    const report = this.#nextReport(last, log);
    await this.write(script, { ...input, report }).finally(() => this.#keepAlive.stop());
  }

  #nextReport(change: Activity, line?: string) {
    this.#activity = { ...this.#activity, ...change };
    const who = [this.#activity.worker ?? "a worker", ...this.work.split("-").slice(1)].join(", task ");
    return {
      activity: toLuaJson(this.#activity),
      // Since the lease began, so that a write which is repeated charges nothing twice.
      cpuSeconds: this.meter(),
      attempt: this.attempt,
      log: line && `${new Date().toISOString()} ${who}: ${line}`,
    };
  }

  /** A holder's script answers with nothing if the lease is lost. */
  async #send<Output>(script: string, input: object): Promise<Output> {
    const answer = await this.#store.run<{ output: Output } | undefined>(script, {
      ...input,
      ...this.#fence,
    });
    if (answer) return answer.output;
    this.#keepAlive.lose();
    throw new LeaseLost();
  }
}
