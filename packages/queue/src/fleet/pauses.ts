import { type PauseScope, type Priority, priorities } from "@ffleet/job";
import type { Store } from "../store.ts";

/** `leasing` takes no new jobs; `now` also suspends the running ones. */
export type PauseDepth = "leasing" | "now";

/** Without a depth, it undoes the pause of just this scope. */
export function setPause(
  store: Store,
  { priority, ...scope }: PauseScope,
  depth?: PauseDepth,
): Promise<void> {
  return store.run("set-pause", { ...scope, priorities: priority ? [priority] : priorities, depth });
}

/** Without a worker or a tenant, it undoes their own pauses too, those of workers that are down included. */
export async function resume(store: Store, scope: PauseScope): Promise<void> {
  await setPause(store, scope);
  if (scope.worker !== undefined || scope.tenant !== undefined) return;
  for (const kind of ["worker", "tenant"] as const) {
    for (const name of await store.call((client) => client.smembers(store.key(`paused-${kind}s`))))
      await setPause(store, { ...scope, [kind]: name });
  }
}

/** Those that are paused for the whole fleet. */
export async function pausedPriorities(store: Store): Promise<Priority[]> {
  const paused = await store.call((client) => client.hkeys(store.key("pauses")));
  return priorities.filter((priority) => paused.includes(priority));
}
