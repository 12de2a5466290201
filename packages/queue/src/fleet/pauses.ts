import { type Priority, priorities } from "@ffleet/job";
import { defineScript } from "../redis/script.ts";
import type { Store } from "../store.ts";

/** The whole fleet, unless narrowed to a priority, and to a worker or a tenant. */
export interface PauseScope {
  priority?: Priority;
  worker?: string;
  tenant?: string;
}

/** `leasing` takes no new jobs; `now` also suspends the running ones. */
export type PauseDepth = "leasing" | "now";

const script = defineScript<
  Omit<PauseScope, "priority"> & { priorities: readonly Priority[]; depth?: PauseDepth }
>("set-pause");

/** Without a depth, it undoes the pause of just this scope. */
export function pause(store: Store, { priority, ...scope }: PauseScope, depth?: PauseDepth): Promise<void> {
  return store.run(script, { ...scope, priorities: priority ? [priority] : priorities, depth });
}

/** Undoes the fleet's pause of a priority, and leaves those of single workers and tenants. */
export function resumePriority(store: Store, priority: Priority): Promise<void> {
  return pause(store, { priority });
}

/** Without a worker or a tenant, it undoes their own pauses too, those of workers that are down included. */
export async function resume(store: Store, scope: PauseScope): Promise<void> {
  await pause(store, scope);
  if (scope.worker !== undefined || scope.tenant !== undefined) return;
  for (const kind of ["worker", "tenant"] as const) {
    for (const name of await store.call((client) => client.smembers(store.key(`paused-${kind}s`))))
      await pause(store, { ...scope, [kind]: name });
  }
}

/** Those that are paused for the whole fleet. */
export async function pausedPriorities(store: Store): Promise<Priority[]> {
  const paused = await store.call((client) => client.hkeys(store.key("pauses")));
  return priorities.filter((priority) => paused.includes(priority));
}
