import { loadavg } from "node:os";
import { FleetError, hasCode, locationsRead, mayHaveChunks } from "@ffleet/job";
import { type Lease, LeaseLost, LogWriter, readSignatures } from "@ffleet/queue";
import type { Demand } from "@ffleet/scheduler";
import type { Signature, Source } from "@ffleet/storage";
import type { Cost, EncodeOptions } from "@ffleet/transcode";
import type { WorkerContext } from "../context.ts";
import { Displaced, type Slot } from "../slots/slot.ts";
import { startClock } from "./clock.ts";
import { diagnose } from "./diagnose.ts";
import { reportFailure } from "./failure.ts";
import { limitsFor } from "./limits.ts";
import { type Located, locate } from "./locate.ts";
import { isLate, unlessStuck } from "./timeouts.ts";
import { type Target, Workspace } from "./workspace.ts";

/** Tells the queue how an attempt went. It is called once the staging folder is gone. */
export type Report = () => Promise<void>;

/** Some ffmpeg work that runs under one grant of cores and memory. */
interface Step {
  cost: Cost & Pick<Demand, "isBrief">;
  mediaSeconds: number | undefined;
  /** The part of the lease's progress that it stands for; all of it unless set. */
  span?: [from: number, to: number];
  /** For the job's log. */
  what: string;
}

/** One worker's try at what one lease holds: what every pipeline needs, from lease to report. */
export class Attempt<Held extends Lease = Lease> {
  readonly context: WorkerContext;
  readonly lease: Held;
  readonly slot: Slot;
  /** While set, an encode may make no progress for only so many seconds, unless the operator has said otherwise. */
  patience: number | undefined;
  #targets: Target[] = [];
  #current: Target | undefined;
  #threads = 1;

  constructor(context: WorkerContext, lease: Held, slot: Slot) {
    this.context = { ...context, log: context.log.child({ job: lease.id, attempt: lease.attempt }) };
    this.lease = lease;
    this.slot = slot;
  }

  /** Never rejects. What cannot be reported is recovered when its lease runs out. */
  async run(pipeline: (attempt: this) => Promise<Report>): Promise<void> {
    const { context, lease, slot } = this;
    this.#begin();
    const stopClock = startClock(slot, { ...limitsFor(this.#ownLimits), timeout: lease.timeLeft });
    try {
      const outcome = await unlessStuck(pipeline(this), slot).catch((error: unknown) =>
        diagnose(slot.tools.stopReason ?? error, context, lease, this.#current),
      );
      // Before the report, so that whoever sees the job end finds no partial file.
      await this.#close(outcome instanceof Error ? outcome : undefined);
      await (outcome instanceof Error ? reportFailure(outcome, context, lease, this.stats()) : outcome());
    } catch (error) {
      lease.abandon();
      const fields = error instanceof LeaseLost ? {} : { err: error };
      context.log.warn(fields, "lease lost: this worker has stopped the job, and it will be taken up again");
    } finally {
      stopClock();
    }
  }

  /** Finds the files of each of the job's outputs on this host, unless that has been done. */
  async locate(known?: Located[]): Promise<Target[]> {
    const { context, lease, slot } = this;
    const remote = {
      signatureOf: await this.#signatures(),
      onFailure: (error: Error) => slot.stop(error, "kill"),
    };
    const located = known ?? (await locate(context.host, lease, slot.stopped, remote));
    const checkpointTarget = located.find(({ conversion }) => mayHaveChunks(conversion.recipe));
    this.#targets = located.map((output, position) => ({
      ...output,
      workspace: new Workspace(this, output, { position, keepsCheckpoints: output === checkpointTarget }),
    }));
    this.#current = this.#targets[0];
    return this.#targets;
  }

  /** All that the job reads, each once. */
  get sources(): Source[] {
    return [...new Set(this.#targets.flatMap(({ sources }) => sources))];
  }

  /** The output beside which the job's parts are made and kept: the first that can be cut into chunks. */
  checkpointTarget(): Target {
    const checkpointTarget = this.#targets.find(({ workspace }) => workspace.keepsCheckpoints);
    if (!checkpointTarget) throw new TypeError("no output of this job has chunks");
    return checkpointTarget;
  }

  /** A failure from here on is diagnosed by this output's disk and inputs. */
  setCurrentTarget(target: Target): void {
    this.#current = target;
  }

  assertAttemptLeft(): void {
    const { attempts } = this.lease.spec;
    if (this.lease.attempt <= attempts) return;
    throw new FleetError(
      "WORKER_LOST",
      `its worker died or lost touch with Redis during attempt ${attempts} of ${attempts}`,
    );
  }

  /** Runs ffmpeg work within its limits once the scheduler has granted it cores and memory, and reports its progress. */
  encode<T>(step: Step, workspace: Workspace, run: (options: EncodeOptions) => Promise<T>): Promise<T> {
    const { lease, slot } = this;
    const [from, to] = step.span ?? [0, 1];
    this.#setLimits(step, this.patience);
    return slot.withGrant(step.cost, async (threads) => {
      this.#threads = Math.max(this.#threads, threads);
      const before = slot.tools.runningSeconds;
      lease.report({}, `${step.what}, with ${threads} thread(s)`);
      const log = new LogWriter(this.context.store, lease.id);
      return run({
        folder: await workspace.open(),
        threads,
        onProgress: (fraction) => {
          const speed = (fraction * (step.mediaSeconds ?? 0)) / (slot.tools.runningSeconds - before);
          // The last percent is verification's and publishing's.
          lease.report({
            progress: Math.max(
              lease.activity.progress ?? 0,
              Math.floor((from + (to - from) * fraction) * 990) / 10,
            ),
            speed: speed > 0 && speed < Infinity ? Number(speed.toPrecision(3)) : undefined,
          });
        },
        onPreview: (path) => workspace.show(path),
        onLog: (chunk) => log.add(chunk),
      }).finally(() => {
        if (this.patience) this.#setLimits(step);
        return log.flush();
      });
    });
  }

  stats(mediaSeconds?: number, earlierSeconds = 0) {
    const seconds = earlierSeconds + this.slot.tools.runningSeconds;
    return {
      seconds: Number(seconds.toFixed(2)),
      realtimeFactor: mediaSeconds ? Number((seconds / mediaSeconds).toPrecision(3)) : undefined,
      threads: this.#threads,
      loadAverage: Number(loadavg()[0]?.toFixed(2)),
    };
  }

  async #close(failure: Error | undefined): Promise<void> {
    try {
      const closing = Promise.all(this.#targets.map(({ workspace }) => workspace.close(failure)));
      if (await isLate(closing)) throw new Error("the file system does not answer");
    } catch (err) {
      // Without Redis only the notes are left, and the outage is logged elsewhere.
      if (hasCode(err, "REDIS_UNREACHABLE")) return;
      this.context.log.warn({ err }, "temporary files could not be removed; a later sweep will try again");
    }
  }

  async #signatures(): Promise<((location: string) => Signature) | undefined> {
    const { lease, context } = this;
    if (!locationsRead(lease.spec).some((location) => location.startsWith("https:"))) return undefined;
    const read = () => lease.persistently(() => readSignatures(context.store, lease.id));
    const signatures = await read();
    return (location) => ({ query: signatures[location], reread: async () => (await read())[location] });
  }

  #begin(): void {
    const { lease, slot } = this;
    const { host, log, events } = this.context;
    const startedAt = (lease.isResumed && lease.activity.startedAt) || Date.now();
    // A slot may be suspended while it still gathers its clips.
    const isSuspended = slot.hasLostCore || undefined;
    const fresh = { speed: undefined, preview: undefined, isSuspended, waitingReason: undefined };
    lease.meter = () => slot.tools.cpuSeconds / slot.leases.length;
    lease.report({ ...fresh, progress: 0, worker: host.name, startedAt }, `attempt ${lease.attempt} started`);
    this.#setLimits();

    lease.lost.addEventListener("abort", () => slot.stop(new Displaced("a lease was lost"), "kill"));
    slot.on("suspended", (reason) => {
      if (reason === "preempted") {
        lease.countPreemption();
        events.emit("preempted", "suspend");
      }
      lease.report({ isSuspended: true }, `suspended: ${reason}`);
      log.info({ reason }, "job suspended");
    });
    slot.once("waiting", () => lease.report({}, "holds no core while it waits for a server"));
    slot.on("resumed", () => {
      lease.report({ isSuspended: undefined }, "resumed");
      log.info("job resumed");
    });
  }

  /** Those that the job and the operator have set. */
  get #ownLimits() {
    return { timeout: this.lease.timeLeft, noProgressTimeout: this.context.host.settings.FFLEET_NO_PROGRESS };
  }

  #setLimits(step?: Step, patience?: number): void {
    const { timeout, noProgressTimeout = patience } = this.#ownLimits;
    this.slot.tools.setLimits(
      limitsFor({ timeout, noProgressTimeout }, step, this.slot.tools.runningSeconds),
    );
  }
}
