import type { Slot } from "./snapshot.ts";

const hasBegun = (slot: Slot) => slot.cores > 0 || slot.workedSeconds > 0;

/**
 * Holds each preset to its `maxRunning`. A suspended ffmpeg keeps its session on a device, so an urgent job gets one
 * only when another job is `evicted`, and is `heldBack` until that job's process has gone. `live` is in order of right.
 */
export function shareLimits(live: Slot[], all: Slot[]): { evicted: Set<Slot>; heldBack: Set<Slot> } {
  const evicted = new Set<Slot>();
  const heldBack = new Set<Slot>();
  for (const slot of live) {
    for (const [preset, most] of Object.entries(slot.limits ?? {})) {
      const usesIt = (other: Slot) => other.limits?.[preset] !== undefined;
      if (live.filter(usesIt).indexOf(slot) >= most) evicted.add(slot);
      else if (!hasBegun(slot) && all.filter(usesIt).filter(hasBegun).length >= most) heldBack.add(slot);
    }
  }
  return { evicted, heldBack };
}
