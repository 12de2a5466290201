import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";
import type { JobRecord } from "./record.ts";

/** A task that has yet to end. */
export interface OpenTask {
  index: number;
  state: "waiting" | "running" | "suspended";
  worker?: string;
  /** From 0 to 1. */
  progress: number;
}

/** What a job's own view leaves out. */
export interface Inspection {
  /** Its latest lines, oldest first. */
  log: string[];
  /** If it is split: how many tasks it was split into, how many of them are left, and those that run or are next. */
  tasks?: { count: number; left: number; open: OpenTask[] };
}

type Inspected = Partial<JobRecord> & Record<"log" | "waiting", LuaList<string>>;

export async function inspectJob(store: Store, id: string): Promise<Inspection> {
  const { log, split, holders = {}, waiting } = await store.run<Inspected>("inspect-job", id);
  if (!split?.total) return { log: toList(log) };
  const open = [...Object.keys(holders), ...toList(waiting)]
    .filter((entry) => entry !== id)
    .map((entry): OpenTask => {
      const { worker, progress = 0, isSuspended } = holders[entry] ?? {};
      const state = worker === undefined ? "waiting" : isSuspended ? "suspended" : "running";
      return { index: Number(entry.slice(id.length + 1)), state, worker, progress: progress / 100 };
    })
    .sort((a, b) => a.index - b.index);
  return { log: toList(log), tasks: { count: split.count, left: split.open, open } };
}
