import type { Store } from "../store.ts";

const restMs = 60_000;
const restsUntil = new WeakMap<Store, number>();

/**
 * Has BullMQ show the entries of 0.2.0 as it does ours. That release has the same format, and may still be adding to
 * it, so this is never done for good. A call works for up to a second, and once nothing is left, calls rest for a minute.
 */
export async function mendEntries(store: Store): Promise<void> {
  if (performance.now() < (restsUntil.get(store) ?? 0)) return;
  const deadline = performance.now() + 1000;
  const hasTime = () => performance.now() < deadline;
  while ((await store.run<boolean>("move-dead-letters")) && hasTime());
  for (let right: number | undefined = 0; right !== undefined && hasTime(); )
    right = await store.run<number | undefined>("mend-priorities", right);
  if (hasTime()) restsUntil.set(store, performance.now() + restMs);
}
