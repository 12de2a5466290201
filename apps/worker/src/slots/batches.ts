import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Slot } from "./slot.ts";

/** More clips in one process save next to nothing, and more would be redone after one bad one. */
export const maxClips = 50;

/** Gathering a batch takes less than this, unless a disk hangs. */
const turnSeconds = 0.5;

/** A slot takes no more than one core's share of the jobs that wait or have only just begun, so that no core is left idle. */
export function batchShare(waiting: number, others: Slot[], maxRunning: number): number {
  const begun = others
    .filter(({ tools }) => tools.runningSeconds < turnSeconds)
    .flatMap(({ leases }) => leases);
  return Math.min(maxClips, Math.ceil((waiting + begun.length) / maxRunning));
}

/**
 * Has a host's slots gather their clips one after another. Side by side they would share Node's one thread, and all
 * their cores would be idle until the last had finished.
 */
export class GatheringTurns {
  #last: Promise<unknown> = Promise.resolve();

  /** Resolves when the slot's turn begins. It lasts until the slot's encode may start. */
  take(slot: Slot): Promise<unknown> {
    const begins = this.#last;
    const granted = once(slot, "grant", { signal: slot.stopped }).catch(() => {});
    this.#last = begins.then(() => Promise.race([granted, sleep(turnSeconds * 1000, null, { ref: false })]));
    return begins;
  }
}
