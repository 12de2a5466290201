import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";

/** What a script needs in order to refuse a stale holder. */
export interface Fence {
  id: string;
  entry: string;
  token: string;
}

/** A staging folder, noted before it is made so that it can be swept once nobody needs it. */
export interface Staging {
  /** The location of the output beside which it is. */
  output: string;
  name: string;
  /** It outlasts its lease for this long from now, for the viewers of a preview. */
  keepMs?: number;
  /** It holds finished tasks, and stays for as long as its job may run again: a dead letter may be replayed. */
  isCheckpoint?: boolean;
}

export interface StagingNote extends Staging, Fence {
  /** How often it could not be removed. */
  misses?: number;
}

/** Tries go on for about two weeks. */
const maxMisses = 30;

export function noteStaging(store: Store, staging: StagingNote): Promise<void> {
  return store.run("note-staging", staging);
}

export async function forgetStaging(store: Store, { id, name }: { id: string; name: string }): Promise<void> {
  await store.call((client) => client.hdel(store.key(`staging:${id}`), name));
}

/** Puts off the next try at removing it, for twice as long each time and up to a day. In the end it is given up. */
export function postponeStaging(store: Store, { misses = 0, ...staging }: StagingNote): Promise<void> {
  if (misses >= maxMisses) return forgetStaging(store, staging);
  return noteStaging(store, { ...staging, keepMs: Math.min(2 ** misses, 86_400) * 1000, misses: misses + 1 });
}

/** Whether a job other than this one may yet need the checkpoints for an output. */
export function areCheckpointsShared(store: Store, job: { output: string; id: string }): Promise<boolean> {
  return store.run("are-checkpoints-shared", job);
}

/** Some of the staging folders that nobody needs. Unless one is forgotten, it is offered again after `againMs`. */
export async function takeAbandonedStaging(store: Store, againMs: number) {
  const { notes, hasMore } = await store.run<{ notes: LuaList<StagingNote>; hasMore: boolean }>(
    "take-abandoned-staging",
    Math.round(againMs),
  );
  return { notes: toList(notes), hasMore };
}
