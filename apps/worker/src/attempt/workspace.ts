import { cancelledError, FleetError, hasCode, isRetried, type Result } from "@ffleet/job";
import { areCheckpointsShared, exclusively, forgetStaging, type Lease } from "@ffleet/queue";
import {
  type Checkpoints,
  type Destination,
  type Footprint,
  type HashedOutput,
  type Stage,
  sha256,
} from "@ffleet/storage";
import type { WorkerContext } from "../context.ts";
import type { Slot } from "../slots/slot.ts";
import type { Located } from "./locate.ts";

/** How long a preview outlasts its job, beyond the time it takes to watch. */
const previewSlackSeconds = 3600;

/** One output of a job, with the workspace in which an attempt makes it. */
export type Target = Located & { workspace: Workspace };

/** One lease's private staging folder for one output, and the publishing from there. */
export class Workspace {
  readonly checkpoints: Checkpoints;
  readonly keepsCheckpoints: boolean;
  /** Viewers have been offered its staged playlist. */
  hasPreview = false;
  /** When it was last looked for, the output differed from this job's only in its labels. */
  relabels: Result | undefined;
  readonly #context: WorkerContext;
  readonly #lease: Lease;
  readonly #destination: Destination;
  readonly #stage: Stage;
  readonly #note: { output: string; name: string };
  #folder: string | undefined;
  #isNoted = false;
  #isKept = false;
  #areCheckpointsWanted = false;

  constructor(
    { context, lease, slot }: { context: WorkerContext; lease: Lease; slot: Slot },
    { destination }: Located,
    { position, keepsCheckpoints }: { position: number; keepsCheckpoints: boolean },
  ) {
    // Outputs may be neighbours, and each needs a folder of its own.
    const work = position === 0 ? lease.work : `${lease.work}_${position}`;
    const holder = { work, lease: lease.serial, isTransient: context.isTransient };
    this.#stage = destination.stage(holder, slot);
    this.checkpoints = this.#stage.checkpoints;
    this.keepsCheckpoints = keepsCheckpoints;
    this.#context = context;
    this.#lease = lease;
    this.#destination = destination;
    this.#note = { output: destination.location, name: this.#stage.name };
  }

  /** Removes what earlier leases have staged, so that a stale worker cannot publish it. */
  fence(): Promise<void> {
    return this.#stage.fence();
  }

  /** A `skip` result, if this very output is already there. */
  async findOutput(): Promise<Result | undefined> {
    const { result, relabels, isReceiptDue } = await this.#destination.check();
    this.relabels = relabels;
    if (!isReceiptDue) return result;
    try {
      const folder = await this.open();
      return (await this.#exclusively(() => this.#destination.adopt(folder))).result;
    } catch (error) {
      // Without `overwrite` the new receipt only spares the next job some reading, so a read-only output still skips.
      const isDenied = hasCode(error, "EACCES", "EPERM", "EROFS", "ENOSPC", "STORAGE_FAILED");
      if (isDenied && !this.#lease.spec.overwrite && !this.#lease.spec.replace) return result;
      throw error;
    }
  }

  /** Throws an `Outage` rather than write to a full disk, or into the folder beneath an unmounted root. */
  assertWritable(): Promise<void> {
    return this.#context.health.assertWritable(this.#lease, this.#destination.disk);
  }

  async open(): Promise<string> {
    if (this.#folder) return this.#folder;
    this.#isNoted = true;
    await this.#lease.noteStaging(this.#note);
    this.#folder = await this.#stage.open();
    return this.#folder;
  }

  /** For a fresh start within one lease. */
  async empty(): Promise<void> {
    await this.#stage.remove();
    this.#folder = undefined;
  }

  /** Has the checkpoints swept once the job can never run again. */
  noteCheckpoints(): Promise<void> {
    return this.#lease.noteStaging({
      output: this.#note.output,
      name: this.checkpoints.name,
      isCheckpoint: true,
    });
  }

  /** The job goes on after this lease has ended well. */
  keepCheckpoints(): void {
    this.#areCheckpointsWanted = true;
  }

  /** Offers a staged playlist as the job's preview, once viewers can reach it. */
  show(playlist: string): void {
    this.#stage.show(playlist).then(
      (preview) => {
        this.hasPreview = true;
        this.#lease.report({ preview });
      },
      (error: unknown) => this.#context.log.debug({ err: error }, "no preview"),
    );
  }

  /** A folder of its own with the files of the one that it is to replace. */
  async copyPublished(): Promise<string> {
    await this.open();
    return this.#stage.copyPublished();
  }

  footprint(): Promise<Footprint> {
    return this.#stage.footprint();
  }

  /** `confirm` is asked at the last moment, and answers false for a job that has been cancelled. */
  async publish(hashed: HashedOutput, confirm: () => Promise<boolean>): Promise<Result> {
    await this.open();
    return this.#stage.publish(hashed, (commit) =>
      this.#exclusively(async () => {
        if (!(await confirm())) throw new FleetError(cancelledError.code, cancelledError.message);
        return commit();
      }),
    );
  }

  async remember(reason: string): Promise<void> {
    await this.#destination.remember(reason, await this.open());
  }

  /** Leaves the folder to the sweeper, so that a viewer who began on the preview plays through to the end. */
  async keepForViewers(mediaSeconds: number): Promise<void> {
    await this.#lease.noteStaging({
      ...this.#note,
      keepMs: (mediaSeconds + previewSlackSeconds) * 1000,
    });
    this.#isKept = !this.#context.isTransient;
  }

  /** If this fails, the note stays and the sweeper tries again. */
  async close(failure: Error | undefined): Promise<void> {
    if (this.#isNoted) await this.#stage.remove(this.#isKept);
    if (this.#isOver(failure) && this.keepsCheckpoints) await this.#clearCheckpoints();
    if (!this.#isNoted || this.#isKept) return;
    const { health, store } = this.#context;
    if (store.isConnected && (!failure || (await health.canReach(this.#note.output))))
      await forgetStaging(store, { id: this.#lease.id, name: this.#note.name });
  }

  /** A dead letter keeps its checkpoints for a replay. `ffleet run` keeps them only if a rerun may succeed. */
  #isOver(failure: Error | undefined): boolean {
    if (hasCode(failure, "CANCELLED", "SUPERSEDED")) return true;
    if (this.#areCheckpointsWanted) return false;
    return (
      !failure || (this.#context.isTransient && failure instanceof FleetError && !isRetried(failure.code))
    );
  }

  async #clearCheckpoints(): Promise<void> {
    const job = { output: this.#note.output, id: this.#lease.id };
    if (!(await areCheckpointsShared(this.#context.store, job))) await this.checkpoints.clear();
  }

  #exclusively<T>(task: () => Promise<T>): Promise<T> {
    const { store, host } = this.#context;
    const name = sha256(this.#destination.lockName);
    return this.#lease.persistently(() => exclusively(store, name, host.settings.FFLEET_LEASE * 1000, task));
  }
}
