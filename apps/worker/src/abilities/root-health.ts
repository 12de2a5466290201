import { isUrl } from "@ffleet/job";
import type { HostRoot, Troubles } from "@ffleet/routing";
import type { Watch } from "@ffleet/storage";
import { isLate } from "../attempt/timeouts.ts";
import type { Host } from "../host.ts";
import { measureDisk } from "./disks.ts";

/** A hung network mount never answers at all. */
const answerMs = 10_000;

/** Longer than a sleeping NAS takes to spin up. */
const hangMs = 60_000;

/** One root of this host, as it was last found. */
export class RootHealth {
  trouble: Troubles["roots"][string] | undefined;
  readonly #watch: Watch;
  readonly #host: Host;
  #inspection: { done: Promise<void>; since: number } | undefined;

  constructor(watch: Watch, host: Host) {
    this.#watch = watch;
    this.#host = host;
  }

  get root(): HostRoot {
    const { root, disk, isReadOnly } = this.#watch;
    const isLinked = !isUrl(root.path) && disk !== root.path;
    return { ...root, ...(isLinked && { realPath: disk }), ...(isReadOnly && { isReadOnly }) };
  }

  /** Why it can be neither read nor written, if it cannot. */
  get fault(): string | undefined {
    return this.trouble?.isReadable ? undefined : this.trouble?.problem;
  }

  /** It has been silent for so long that the jobs which wait for it should go elsewhere. */
  get hangs(): boolean {
    return this.#inspection !== undefined && performance.now() - this.#inspection.since > hangMs;
  }

  async check(): Promise<void> {
    // One inspection at a time, or a hung mount would take all of Node's I/O threads.
    this.#inspection ??= { done: this.#inspect(), since: performance.now() };
    const { done, since } = this.#inspection;
    if (await isLate(done, Math.max(0, since + answerMs - performance.now())))
      this.trouble = { problem: `root ${this.#watch.label} does not answer` };
  }

  /** As `check`, by an inspection that begins after this call: one under way may predate the trouble. */
  async checkAfresh(): Promise<void> {
    this.#watch.doubt?.();
    if (this.#inspection) await this.check();
    await this.check();
  }

  async #inspect(): Promise<void> {
    try {
      const problem = await this.#watch.check();
      this.trouble = problem ? { problem } : await this.#lackOfRoom();
    } finally {
      this.#inspection = undefined;
    }
  }

  async #lackOfRoom(): Promise<RootHealth["trouble"]> {
    const { disk, label, isReadOnly } = this.#watch;
    const room = isReadOnly ? undefined : await measureDisk(disk, this.#host).catch(() => undefined);
    return room && room.spareBytes < 0
      ? { problem: `root ${label}: ${room.problem}`, isReadable: true }
      : undefined;
  }
}
