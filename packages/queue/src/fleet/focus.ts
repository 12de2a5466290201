import { defineScript } from "../redis/script.ts";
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

const write = defineScript<{ id: string; json: string }>(
  "setFocus",
  `call('SET', key('focus:' .. input.id), input.json, 'PX', ${keptMs})`,
);

const read = defineScript<string, { json: string | false; leftMs: number }>(
  "readFocus",
  `evenWhenFull()
  return { json = call('GET', key('focus:' .. input)), leftMs = call('PTTL', key('focus:' .. input)) }`,
);

export function setFocus(store: Store, id: string, seconds: number[]): Promise<void> {
  return store.run(write, { id, json: JSON.stringify(seconds) });
}

/** Undefined if none was set in the last day. */
export async function readFocus(store: Store, id: string): Promise<Focus | undefined> {
  const { json, leftMs } = await store.run(read, id);
  return json ? { seconds: JSON.parse(json), isPresent: keptMs - leftMs < presentMs } : undefined;
}
