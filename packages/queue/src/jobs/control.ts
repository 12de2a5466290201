import type { Priority } from "@ffleet/job";
import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";
import { catchUp } from "./catch-up.ts";

type Applied = { seen: number; changed: LuaList<string> };

/** Returns the ids of the jobs that it changed. */
async function apply(store: Store, script: string, ids: string[], priority?: Priority): Promise<string[]> {
  const all: string[] = [];
  for (let done = 0; done < ids.length; ) {
    const { seen, changed } = await store.run<Applied>(script, { ids: ids.slice(done, done + 50), priority });
    all.push(...toList(changed));
    done += seen;
  }
  return all;
}

/** A waiting job goes to the back of its new priority, and raising it ends its backoff. A running one runs on. */
export async function setPriority(store: Store, ids: string[], priority: Priority): Promise<void> {
  await apply(store, "promote", ids, priority);
}

/** A waiting job is cancelled now. A running one is stopped by its holder. */
export async function requestCancel(store: Store, ids: string[]): Promise<void> {
  await apply(store, "cancel", ids);
}

/**
 * Queues dead letters again under their own ids, with all their attempts and with the jobs that were cancelled because
 * they come after them. One whose key an unfinished job has stays dead. Returns the ids of those that it queued.
 */
export function replay(store: Store, ids: string[], priority?: Priority): Promise<string[]> {
  return apply(store, "replay", ids, priority);
}

/** Forgets dead letters, and returns their ids. */
export async function purge(store: Store, ids: string[]): Promise<string[]> {
  await catchUp(store, 60_000);
  return apply(store, "purge", ids);
}

/** Forgets a job however it ended. False if it has not ended, or is not there. */
export async function deleteJob(store: Store, id: string): Promise<boolean> {
  await catchUp(store, 60_000);
  return (await apply(store, "delete", [id])).length > 0;
}
