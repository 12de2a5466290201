import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../store.ts";

/** Far longer than any task under a lock takes. */
const longestLockMs = 30_000;

/** Runs a brief task while no other in the fleet has the same name. A holder that dies loses it after `ms`. */
export async function exclusively<T>(
  store: Store,
  name: string,
  ms: number,
  task: () => Promise<T>,
): Promise<T> {
  const lock = { name: `lock:${name}`, token: randomUUID() };
  const take = ["SET", store.key(lock.name), lock.token, "PX", Math.ceil(Math.min(ms, longestLockMs)), "NX"];
  while (!(await store.write<boolean>(take))) await sleep(20);
  try {
    return await task();
  } finally {
    // It goes out with whatever the caller sends next.
    store.run("release-lock", lock).catch(() => {});
  }
}
