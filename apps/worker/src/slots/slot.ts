import { EventEmitter, once, setMaxListeners } from "node:events";
import { Runner } from "@ffleet/ffmpeg";
import { type Priority, presetsNeeded, Unsupported } from "@ffleet/job";
import { JobLease, type Lease } from "@ffleet/queue";
import { coarse } from "@ffleet/routing";
import { type Action, type Demand, memoryFor, type Reason, type Slot as SlotView } from "@ffleet/scheduler";
import type { Reader } from "@ffleet/storage";
import bytes from "bytes";
import type { Host } from "../host.ts";

/** The job must leave this host and go back to its queue, through no fault of its own. */
export class Displaced extends Error {
  readonly isPreemption: boolean;

  constructor(reason: Reason | (string & {})) {
    super(reason);
    this.isPreemption = reason === "preempted";
  }
}

/** The job's encode could never fit in this host's memory. */
export class OverMemory extends Unsupported {
  readonly memory: number;

  constructor(memory: number, limit: number) {
    super(
      `it would take about ${bytes(memory)} of memory, and this host has ${bytes(limit)} for one job`,
      [],
    );
    this.memory = memory;
  }
}

/** Whether it is past halfway, or back from its tasks for the join. */
function isEnding(lease: Lease): boolean {
  return (lease.activity.progress ?? 0) >= 50 || (lease instanceof JobLease && lease.returned !== undefined);
}

interface SlotEvents {
  /** The scheduler should look at it again. */
  change: [];
  suspended: [reason: Reason];
  resumed: [];
  /** It has given up its core to wait for a server. */
  waiting: [];
  grant: [];
}

/** A place on this host for one ffmpeg at a time. It carries out the scheduler's actions on real processes. */
export class Slot extends EventEmitter<SlotEvents> {
  readonly id: string;
  /** One, or several tiny clips. */
  readonly leases: [Lease, ...Lease[]];
  /** The `maxRunning` of each of its presets that has one. */
  readonly limits: Record<string, number>;
  /** Its tools run only while the slot has a core. */
  readonly tools: Runner;
  /** Set if its job has remote files. */
  readonly reader: Reader | undefined;
  priority: Priority;
  isPaused = false;
  /** It waits in line for its tenant's `maxCores`. */
  isOverLimit = false;
  /** Another host that could do its job has an idle core. */
  hasIdlePeer = false;
  /** This host has a core that no work wants. */
  hasSpareCore = false;
  readonly #host: Host;
  readonly #stopped = new AbortController();
  #isWaiting = false;
  #isWindingUp = false;
  #isOpening: boolean;
  #isPinned = false;
  #cores = 0;
  #memory = 0;
  #demand: Demand | undefined;
  #threads: number | undefined;
  #suspendedAt: number | undefined;
  #pinning = Promise.resolve();

  constructor(lease: Lease, host: Host) {
    super();
    // Each lease listens.
    this.setMaxListeners(0);
    this.id = `${lease.work}.${lease.serial}`;
    this.leases = [lease];
    const own = host.presets.filter(({ name }) => presetsNeeded(lease.spec).includes(name));
    this.limits = Object.fromEntries(
      own.flatMap(({ name, maxRunning }) => (maxRunning ? [[name, maxRunning]] : [])),
    );
    this.priority = lease.priority;
    this.#host = host;
    setMaxListeners(0, this.stopped);
    const { storage } = host;
    this.reader = storage.hasRemoteFiles(lease.spec) ? storage.remote?.relay.reader(this.stopped) : undefined;
    // A lease counts against its tenant's limit only for as long as it has a core.
    this.#isOpening = this.reader !== undefined && !lease.isCapped;
    this.tools = new Runner(host.installation, {
      ...host.confinement,
      relay: this.reader,
      onHeldBack: () => this.wake(),
      isWaiting: () => this.isUnderWay,
      onThreads: () => this.#pin(),
      reserve: (base, run) =>
        this.#threads === undefined
          ? this.withGrant({ maxCores: 1, memory: { base, perThread: 0 } }, run)
          : run(),
    });
    this.tools.suspend();
  }

  get isUrgent(): boolean {
    return this.priority === "urgent";
  }

  /** Aborts when it is stopped, or its work is done. */
  get stopped(): AbortSignal {
    return this.#stopped.signal;
  }

  /** Whether it has given up its core to wait for a server. */
  get isWaiting(): boolean {
    return this.#isWaiting;
  }

  /**
   * It has remote files and has yet to need a tool. A core is kept for it, but is taken from no other job until then,
   * so a server that never answers displaces nothing.
   */
  get isOpening(): boolean {
    return this.#isOpening;
  }

  get isWindingUp(): boolean {
    return this.#isWindingUp;
  }

  /** Whether its time counts: it is neither paused nor waiting for a core. */
  get isUnderWay(): boolean {
    return this.#cores > 0 || ((this.#isWaiting || this.#isOpening) && !this.isPaused);
  }

  get isSuspended(): boolean {
    return this.#cores === 0 && (!this.#isWaiting || this.#suspendedAt !== undefined);
  }

  /** Whether it has had its core taken away, as against not having had one yet. */
  get hasLostCore(): boolean {
    return this.#suspendedAt !== undefined;
  }

  view(): SlotView {
    const isStopping = this.tools.stopReason !== undefined;
    // Clearing up after its last process needs no core.
    const isVacated = isStopping && this.tools.pid === undefined;
    return {
      id: this.id,
      priority: this.priority,
      cores: isVacated ? 0 : this.#cores,
      memory: this.#memory,
      demand: this.#demand,
      threads: this.#threads,
      isEnding: this.leases.every(isEnding),
      isStopping,
      isPaused: this.isPaused || this.isOverLimit || this.#isWaiting,
      isOverLimit: this.isOverLimit,
      hasIdlePeer: this.hasIdlePeer,
      limits: this.limits,
      workedSeconds: this.tools.runningSeconds,
      suspendedSeconds: (performance.now() - (this.#suspendedAt ?? performance.now())) / 1000,
    };
  }

  /** Waits for the cores and memory of an encode, runs it with its thread count, and gives them back. */
  async withGrant<T>(
    demand: Demand & { isPinned?: boolean },
    encode: (threads: number) => Promise<T>,
  ): Promise<T> {
    const { budget, memoryLimit } = this.#host;
    const memory = coarse(memoryFor(demand, budget.threads ?? 1));
    if (memory > memoryLimit) throw new OverMemory(memory, memoryLimit);
    // Borrowed cores would take its tenant over its limit.
    this.#demand = this.leases[0].isCapped ? { ...demand, maxCores: 1 } : demand;
    this.#isPinned = demand.isPinned ?? false;
    this.#isWaiting = this.#isOpening = false;
    this.emit("change");
    try {
      while (this.#threads === undefined) {
        if (this.tools.stopReason) throw this.tools.stopReason;
        await once(this, "grant");
      }
      return await encode(this.#threads);
    } finally {
      this.#demand = undefined;
      this.#threads = undefined;
      this.#memory = 0;
      void this.#pin();
      this.emit("change");
    }
  }

  /** Moves files to or from a store, for which it needs no core. */
  transfer<T>(move: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.tools.pid === undefined) this.rest();
    return move(this.stopped);
  }

  /** Gives up its core while it waits for a server. It asks for one again on `wake`, or when a tool is to start. */
  rest(): void {
    const { tools } = this;
    const isBusy =
      this.#demand || tools.isHoldingBack || (tools.pid !== undefined && !this.#host.budget.canSuspend);
    if (isBusy || this.#isWaiting) return;
    this.#isWaiting = true;
    this.#isOpening = false;
    this.#cores = 0;
    tools.suspend();
    void this.#pin();
    this.emit("waiting");
    this.emit("change");
  }

  /** Lets other work have its core: it will start no more tools, and only waits for the disk and for Redis. */
  windUp(): void {
    this.#isWindingUp = true;
    this.emit("change");
  }

  wake(): void {
    if (!this.#isWaiting && !this.#isOpening) return;
    this.#isWaiting = this.#isOpening = false;
    this.emit("change");
  }

  async apply(action: Action): Promise<void> {
    // It may have begun to wait since the scheduler looked.
    if (this.#isWaiting && action.type !== "evict") return;
    switch (action.type) {
      case "evict":
        return this.stop(new Displaced(action.reason), "kill");
      case "suspend":
        this.tools.suspend();
        this.#cores = 0;
        this.#suspendedAt = performance.now();
        this.emit("suspended", action.reason);
        return this.#pin();
      case "encode":
        this.#demand = undefined;
        this.#threads = action.threads;
        this.#memory = action.memory;
        this.emit("grant");
        return this.#run(action.cores);
      case "run":
        return this.#run(action.cores);
    }
  }

  stop(reason: Error, how: "terminate" | "kill"): void {
    const isNews = this.tools.stopReason === undefined;
    this.tools.stop(reason, how);
    this.#stopped.abort(reason);
    this.emit("grant");
    if (isNews) this.emit("change");
  }

  close(): void {
    this.#stopped.abort();
  }

  async #run(cores: number): Promise<void> {
    this.#cores = cores;
    await this.#pin();
    if (!this.#isWaiting) this.tools.resume();
    if (this.#suspendedAt !== undefined) this.emit("resumed");
    this.#suspendedAt = undefined;
  }

  /** Holds the process to the slot's cores while it has more threads than that. */
  #pin(): Promise<void> {
    this.#pinning = this.#pinning.then(() => {
      const { pid } = this.tools;
      const isEncoding = this.#cores > 0 && this.#threads !== undefined;
      const isNarrowed =
        isEncoding && (this.#isPinned || this.#host.pinsAlways || this.#cores < (this.#threads ?? 0));
      if (!isNarrowed) return this.#host.affinity?.release(this, pid);
      return pid === undefined ? undefined : this.#host.affinity?.narrow(this, pid, this.#cores);
    });
    return this.#pinning;
  }
}
