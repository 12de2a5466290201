import { EventEmitter } from "node:events";
import { FleetError, type HardwareReport, hasCode } from "@ffleet/job";
import {
  answerHostCalls,
  answerSurveys,
  LeaseLost,
  Leaser,
  listenForWakes,
  RootRecords,
  Store,
} from "@ffleet/queue";
import { type Log, Loop } from "@ffleet/service";
import { MarkerFiles, showRoot } from "@ffleet/storage";
import { Hardware } from "./abilities/hardware.ts";
import { Health } from "./abilities/health.ts";
import { Router } from "./abilities/router.ts";
import { Trials } from "./abilities/trials.ts";
import type { WorkerContext } from "./context.ts";
import type { WorkEvents } from "./events.ts";
import type { Host } from "./host.ts";
import { Dispatcher } from "./loops/dispatcher.ts";
import { HealthCheck } from "./loops/health-check.ts";
import { Presence } from "./loops/presence.ts";
import { sweepIntervalMs, sweepOnce } from "./loops/sweeper.ts";
import { type Occupy, occupy } from "./pipeline/occupy.ts";
import { Probes } from "./probes.ts";
import { Displaced } from "./slots/slot.ts";

/** What a lost pub/sub message costs. */
const pollMs = 250;
const healthMs = 1000;
/** A device may have been busy, or its driver not loaded yet. */
const retrialMs = 300_000;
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
  work?: Occupy;
}

interface WorkerEvents {
  /** Work must wait for the host or its storage to recover. */
  outage: [problem: string];
  /** Its Redis is unfit for a queue, so it should be stopped. */
  fatal: [error: FleetError];
  /** It has drained, or been idle for `FFLEET_EXIT_WHEN_IDLE`, so it should be stopped. */
  done: [];
}

/** The one process on a host that leases jobs. */
export class Worker extends EventEmitter<WorkerEvents> {
  readonly work = new EventEmitter<WorkEvents>();
  readonly #context: WorkerContext;
  readonly #presence: Presence;
  readonly #dispatcher: Dispatcher;
  readonly #healthCheck: HealthCheck;
  readonly #dispatching: Loop;
  readonly #markerFiles: MarkerFiles;
  readonly #chores: Loop[];
  #retrials: NodeJS.Timeout | undefined;
  #lastTrouble: string | undefined;

  constructor({ host, address, log, isTransient = false, work = occupy }: WorkerOptions) {
    super();
    const { FFLEET_PREFIX: prefix, FFLEET_LEASE: lease } = host.settings;
    const store = new Store({ address, prefix, isWorker: true });
    if (!isTransient) host.storage.join(new RootRecords(store));
    const health = new Health(host);
    // A passing fleet has no other host to leave a preset to, and its jobs will show what is wrong with one.
    const trials = new Trials(host, isTransient);
    this.#context = {
      host,
      store,
      health,
      trials,
      hardware: new Hardware(host),
      router: new Router({ host, store, health, trials, isTransient }),
      log: log.child({ worker: host.name }),
      events: this.work,
      isTransient,
      onOutage: (problem) => this.emit("outage", problem),
    };
    const onError = (error: unknown) => this.#onError(error);
    const leaser = new Leaser(store, {
      worker: host.name,
      cores: host.budget.threads ?? 1,
      leaseMs: lease * 1000,
    });
    this.#markerFiles = new MarkerFiles(host.settings.FFLEET_ROOTS, host.storage.remote);
    this.#presence = new Presence(this.#context);
    const runAgain = () => this.#dispatching.wake();
    this.#dispatcher = new Dispatcher(this.#context, {
      leaser,
      presence: this.#presence,
      occupy: work,
      runAgain,
    });
    this.#healthCheck = new HealthCheck(this.#context, this.#dispatcher);
    this.#dispatching = new Loop(pollMs, () => this.#dispatch(), onError);
    this.#chores = [
      new Loop(healthMs, () => this.#healthCheck.runOnce(), onError),
      new Loop(sweepIntervalMs(lease), () => this.#sweep(), onError),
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
    await Promise.all([this.#healthCheck.runOnce(), this.#tryPresets(budget.maxRunning)]);
    listenForWakes(store, this.#presence.instance, (work) => {
      if (!work || this.#dispatcher.hasRoomFor(work)) this.#dispatcher.wake();
    });
    if (!this.#context.isTransient) {
      const probes = new Probes(host);
      answerHostCalls(store, this.#presence.instance, {
        probe: (request) => probes.probe(request),
        removeOutput: ({ output, sha256, folders }) =>
          host.storage.of(output, folders).removeOutput(output, sha256),
      });
      answerSurveys(store, host.name, (asked) => this.#markerFiles.answer(asked));
    }
    for (const loop of [this.#dispatching, ...this.#chores]) loop.wake();
    this.#startHardware();
    this.#retrials = setInterval(() => {
      void this.#tryPresets(1);
      void this.#context.hardware.tryAll();
    }, retrialMs).unref();
  }

  /** Takes no more jobs, gives running ones the grace period, then hands them back without spending an attempt. */
  async stop(graceSeconds: number): Promise<void> {
    const { store, log } = this.#context;
    log.info({ graceSeconds }, "worker stopping");
    this.#dispatcher.stopLeasing();
    const grace = setTimeout(() => this.hurry(), graceSeconds * 1000);
    await this.#dispatcher.slots.untilIdle();
    clearTimeout(grace);
    clearInterval(this.#retrials);
    await this.#context.hardware.stop();
    await this.#dispatching.stop();
    if (store.isConnected) await this.#presence.withdraw().catch(() => {});
    await Promise.all([...this.#chores.map((loop) => loop.stop()), store.close(), this.#markerFiles.clear()]);
    log.info("worker stopped");
  }

  /** Ends the grace period now. */
  hurry(): void {
    const { store } = this.#context;
    setTimeout(() => store.isConnected || void store.close(), handBackMs).unref();
    for (const slot of this.#dispatcher.slots.all)
      slot.stop(new Displaced("the worker is stopping"), "terminate");
  }

  /** Stops at once and tells the queue nothing, for when that is about to end too. Partial files are removed. */
  async abandon(): Promise<void> {
    const stopped = this.stop(0);
    for (const slot of this.#dispatcher.slots.all) slot.stop(new LeaseLost(), "kill");
    // A job that is waiting for Redis to come back would otherwise wait out its lease.
    await Promise.all([stopped, this.#context.store.close()]);
  }

  async #dispatch(): Promise<number | undefined> {
    const dispatcher = this.#dispatcher;
    const nextMs = await dispatcher.runOnce();
    const { host, isTransient } = this.#context;
    const mostIdleSeconds = (isTransient ? undefined : host.settings.FFLEET_EXIT_WHEN_IDLE) ?? Infinity;
    if (dispatcher.slots.idleSeconds > (dispatcher.isDraining ? 0 : mostIdleSeconds)) this.emit("done");
    return nextMs;
  }

  /** Only the jobs that could use an encoder wait for its trial. A passing fleet tries only those that its jobs ask for. */
  #startHardware(): void {
    const { hardware, log, isTransient } = this.#context;
    const tell = ({ name, isOffered, message, fix }: HardwareReport) =>
      isOffered
        ? log.info({ encoder: name, found: message }, "a hardware encoder has passed its trial")
        : log.warn({ encoder: name, problem: message, fix }, "a hardware encoder is not offered");
    hardware.reports.forEach(tell);
    hardware.on("report", tell);
    if (!isTransient) void hardware.tryAll();
  }

  async #tryPresets(concurrency: number): Promise<void> {
    const { trials, log } = this.#context;
    await trials.run(concurrency);
    for (const [preset, problem] of trials.failures)
      log.error({ preset, problem }, "a preset failed its trial encode, and is not offered");
  }

  async #sweep(): Promise<void> {
    await sweepOnce(this.#context);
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
