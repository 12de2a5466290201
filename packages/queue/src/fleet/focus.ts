import type { Store } from "../store.ts";

/*
 *   focus:<id>   the times in a job's input that its viewers are at
 */

export interface Focus {
  seconds: number[];
  /** It was set so lately that someone is still watching. */
  isPresent: boolean;
}

const keptMs = 24 * 3_600_000;
const presentMs = 60_000;

export async function setFocus(store: Store, id: string, seconds: number[]): Promise<void> {
  await store.call((client) => client.set(store.key(`focus:${id}`), JSON.stringify(seconds), "PX", keptMs));
}

/** Undefined if none was set in the last day. */
export async function readFocus(store: Store, id: string): Promise<Focus | undefined> {
  const key = store.key(`focus:${id}`);
  const [json, leftMs] = await store.call((client) => Promise.all([client.get(key), client.pttl(key)]));
  return json ? { seconds: JSON.parse(json), isPresent: keptMs - leftMs < presentMs } : undefined;
}
