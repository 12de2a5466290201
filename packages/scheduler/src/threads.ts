import { isUrgent, leaseCores, sum } from "./claims.ts";
import type { Slot, Snapshot } from "./snapshot.ts";

/**
 * Threads beyond their cores for the last encodes of a batch. Threads are fixed when ffmpeg starts, so without these
 * it could not borrow the cores that its neighbours are about to free. Until then it is held to its own.
 */
export function extraThreads(
  { budget, waiting }: Snapshot,
  shares: Map<Slot, number>,
  spareMemory: number,
): Map<Slot, number> {
  const extras = new Map<Slot, number>();
  if (!budget.canNarrow || budget.threads !== undefined || Object.keys(waiting).length > 0) return extras;
  const perThread = ({ demand }: Slot) => demand?.memory.perThread ?? 0;
  let coming = sum([...shares], ([slot, cores]) => (slot.isEnding ? cores : 0));
  let spare =
    spareMemory - sum([...shares], ([slot, cores]) => (cores - leaseCores(budget)) * perThread(slot));
  for (const [slot, cores] of shares) {
    if (!slot.demand || slot.isEnding || isUrgent(slot)) continue;
    const affordable = perThread(slot) > 0 ? Math.floor(spare / perThread(slot)) : Infinity;
    const extra = Math.max(0, Math.min(slot.demand.maxCores - cores, coming, affordable));
    extras.set(slot, extra);
    coming -= extra;
    spare -= extra * perThread(slot);
  }
  return extras;
}
