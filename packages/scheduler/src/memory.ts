import { rank } from "@ffleet/job";
import { isUrgent, leaseCores, memoryFor, outweighs, sum } from "./claims.ts";
import type { Slot, Snapshot } from "./snapshot.ts";

export interface MemoryShares {
  /** Slots whose encode must wait for memory. */
  short: Set<Slot>;
  /** Slots that must leave so that another's encode fits. */
  evicted: Set<Slot>;
  /** Bytes left for further threads. */
  spare: number;
}

/** The fewest slots, lowest priority and least work first, that hold `bytes` between them. */
function victimsFor(bytes: number, candidates: Slot[]): Slot[] {
  const cheapestFirst = candidates.toSorted(
    (a, b) => rank(b.priority) - rank(a.priority) || a.workedSeconds - b.workedSeconds,
  );
  const victims = new Set<Slot>();
  const freed = () => sum([...victims], (slot) => slot.memory);
  for (const slot of cheapestFirst) if (freed() < bytes) victims.add(slot);
  for (const slot of [...victims].reverse()) if (freed() - slot.memory >= bytes) victims.delete(slot);
  return [...victims];
}

/** A paused job could keep its memory for ever, so in the end it yields to any work. */
function mayEvict(slot: Slot, victim: Slot): boolean {
  if (isUrgent(slot)) return !isUrgent(victim) || victim.isPaused;
  return victim.isPaused && outweighs(slot.suspendedSeconds, victim);
}

/** Decides which planned encodes fit in memory. One that is larger than the whole budget runs alone. */
export function shareMemory({ budget, slots }: Snapshot): MemoryShares {
  const short = new Set<Slot>();
  const evicted = new Set<Slot>();
  let reserved = sum(slots, (slot) => slot.memory);
  const asking = slots.filter((slot) => !slot.isStopping && !slot.isPaused);

  for (const slot of asking.toSorted((a, b) => rank(a.priority) - rank(b.priority))) {
    if (!slot.demand) continue;
    const need = memoryFor(slot.demand, leaseCores(budget));
    const excess = Math.min(reserved + need - budget.memory, reserved);
    // Small jobs do not slip past one that waits, or it could wait for ever.
    if (excess <= 0 && (short.size === 0 || isUrgent(slot))) {
      reserved += need;
      continue;
    }
    if (short.size === 0) {
      const missing = excess - sum(slots, (other) => (other.isStopping ? other.memory : 0));
      const candidates = slots.filter(
        (other) => !other.isStopping && other.memory > 0 && mayEvict(slot, other),
      );
      if (sum(candidates, (other) => other.memory) >= missing) {
        for (const victim of victimsFor(missing, candidates)) evicted.add(victim);
      }
    }
    short.add(slot);
  }
  return { short, evicted, spare: short.size > 0 ? 0 : Math.max(0, budget.memory - reserved) };
}
