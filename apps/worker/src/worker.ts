import { EventEmitter } from "node:events";
import { FleetError, hasCode } from "@ffleet/job";
import { answerSurveys, LeaseLost, Leaser, listenForWakes, RootRecords, Store } from "@ffleet/queue";
import { type Log, Loop } from "@ffleet/service";
import { Marks, showRoot } from "@ffleet/storage";
import QuickLRU from "quick-lru";
import type { Context } from "./context.ts";
import type { WorkEvents } from "./events.ts";
import { Health } from "./health.ts";
import type { Host } from "./host.ts";
import { Dispatcher } from "./loops/dispatcher.ts";
import { Presence } from "./loops/presence.ts";
import { sweepIntervalMs, sweepOnce } from "./loops/sweeper.ts";
import { occupy } from "./slots/occupy.ts";
import { Displaced } from "./slots/slot.ts";

/** What a lost pub/sub message costs. */
const pollMs = 250;
const healthMs = 1000;
/** How long a worker that is out of grace waits for a Redis that is away. Its jobs then cost an attempt each. */
const handBackMs = 3000;

export interface WorkerOptions {
  host: Host;
  /** A Redis URL or a socket's path. */
  address: string;
  log: Log;
  /** Its queue ends with this process, as under `ffleet run`. */
  isTransient?: boolean;
  /** Does a slot's work. A benchmark of the scheduler stands in for it. */
  work?: Context["occupy"];
}

interface WorkerEvents {
  /** Work must wait for the host or its storage to recover. */
  outage: [problem: string];
  /** Its Redis is unfit for a queue, so it should be stopped. */
  fatal: [error: FleetError];
}

/** The one process on a host that leases jobs. */
export class Worker extends EventEmitter<WorkerEvents> {
  readonly work = new EventEmitter<WorkEvents>();
  readonly #context: Context;
  readonly #leaser: Leaser;
  readonly #presence: Presence;
  readonly #dispatcher: Dispatcher;
  readonly #dispatching: Loop;
  readonly #marks: Marks;
  readonly #chores: Loop[];
  #lastTrouble: string | undefined;
  #lastProblem: string | undefined;

  constructor({ host, address, log, isTransient = false, work = occupy }: WorkerOptions) {
    super();
    const { FFLEET_PREFIX: prefix, FFLEET_LEASE: lease } = host.settings;
    const store = new Store({ address, prefix });
    if (!isTransient) host.storage.join(new RootRecords(store));
    this.#context = {
      host,
      store,
      health: new Health(host),
      log: log.child({ worker: host.name }),
      events: this.work,
      plans: new QuickLRU({ maxSize: 32 }),
      occupy: work,
      isTransient,
      onOutage: (problem) => this.emit("outage", problem),
    };
    const sweepMs = sweepIntervalMs(lease);
    const onError = (error: unknown) => this.#onError(error);
    this.#leaser = new Leaser(store, { leaseMs: lease * 1000, stalledCheckMs: sweepMs / 2 });
    this.#marks = new Marks(host.settings.FFLEET_ROOTS, host.storage.remote);
    this.#presence = new Presence(this.#context);
    this.#dispatcher = new Dispatcher(this.#context, this.#leaser, this.#presence, () =>
      this.#dispatching.wake(),
    );
    this.#dispatching = new Loop(pollMs, () => this.#dispatcher.runOnce(), onError);
    this.#chores = [
      new Loop(healthMs, () => this.#checkHealth(), onError),
      new Loop(sweepMs, () => this.#sweep(), onError),
    ];
  }

  get isHealthy(): boolean {
    return this.#context.store.isConnected && !this.#context.health.problem;
  }

  /** It need not reach Redis yet: it keeps trying. */
  async start(): Promise<void> {
    const { host, store, log } = this.#context;
    const { budget, budgetSource, installation, settings } = host;
    log.info(
      {
        cores: budget.cores,
        coresFrom: budgetSource,
        memoryMb: Math.round(budget.memory / 2 ** 20),
        roots: settings.FFLEET_ROOTS.map(showRoot),
        ffmpeg: `${installation.ffmpeg} ${installation.version}`,
        redis: store.address,
      },
      "worker started",
    );
    await this.#checkHealth();
    listenForWakes(store, this.#presence.instance, (work) => {
      if (!work || this.#dispatcher.hasRoomFor(work)) this.#dispatching.wake();
    });
    if (!this.#context.isTransient) answerSurveys(store, host.name, (asked) => this.#marks.answer(asked));
    for (const loop of [this.#dispatching, ...this.#chores]) loop.wake();
  }

  /** Takes no more jobs, gives running ones the grace period, then hands them back without spending an attempt. */
  async stop(graceSeconds: number): Promise<void> {
    const { store, log } = this.#context;
    log.info({ graceSeconds }, "worker stopping");
    this.#dispatcher.quiet();
    const grace = setTimeout(() => this.hurry(), graceSeconds * 1000);
    await this.#dispatcher.untilIdle();
    clearTimeout(grace);
    await this.#dispatching.stop();
    if (store.isConnected) await this.#presence.withdraw().catch(() => {});
    await this.#leaser.close();
    await Promise.all([...this.#chores.map((loop) => loop.stop()), store.close(), this.#marks.clear()]);
    log.info("worker stopped");
  }

  /** Ends the grace period now. */
  hurry(): void {
    const { store } = this.#context;
    setTimeout(() => store.isConnected || void store.close(), handBackMs).unref();
    this.#dispatcher.interrupt(new Displaced("the worker is stopping"), "terminate");
  }

  /** Stops at once and tells the queue nothing, for when that is about to end too. Partial files are removed. */
  async abandon(): Promise<void> {
    const stopped = this.stop(0);
    this.#dispatcher.interrupt(new LeaseLost(), "kill");
    // A job that is waiting for Redis to come back would otherwise wait out its lease.
    await Promise.all([stopped, this.#context.store.close()]);
  }

  async #checkHealth(): Promise<void> {
    const { health, log } = this.#context;
    await health.runOnce();
    const { problem, hang } = health;
    if (hang) this.#dispatcher.interruptStuck(hang);
    if (problem && !this.#lastProblem) log.error({ problem }, "this host is sick and takes no jobs");
    if (!problem && this.#lastProblem) log.info("this host has recovered");
    if (problem) this.emit("outage", problem);
    this.#lastProblem = problem;
  }

  async #sweep(): Promise<void> {
    await sweepOnce(this.#context, this.#leaser);
    if (this.#lastTrouble) this.#context.log.info("Redis is reachable again");
    this.#lastTrouble = undefined;
  }

  #onError(error: unknown): void {
    const { store, log } = this.#context;
    if (store.isClosed) return;
    if (!(error instanceof FleetError)) return log.error({ err: error }, "unexpected error");
    if (hasCode(error, "INVALID_SETTINGS")) this.emit("fatal", error);
    else if (error.message !== this.#lastTrouble) log.warn({ cause: error.message }, "waiting for Redis");
    this.#lastTrouble = error.message;
  }
}
