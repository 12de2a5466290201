import { type Job, type Priority, priority as prioritySchema, validate } from "@ffleet/job";
import type { Connection } from "./watcher.ts";

/** Well over the 2 s in which a worker ends an ffmpeg. Only a frozen or dead one takes longer. */
const cancelTimeoutMs = 10_000;

export function checkPriority(priority: Priority): Priority {
  return validate(prioritySchema, priority, { at: ["priority"] });
}

export async function promoteJobs({ driver }: Connection, ids: string[], priority: Priority): Promise<Job[]> {
  await driver.setPriority(ids, priority);
  return driver.read(ids);
}

/** The jobs once their cancellation has taken effect, or as they are at the timeout. */
export async function untilCancelled({ watcher }: Connection, ids: string[]): Promise<Job[]> {
  const latest = new Map<string, Job>();
  const signal = AbortSignal.timeout(cancelTimeoutMs + ids.length);
  try {
    for await (const job of watcher.watch(ids, { signal, skips: "missing" })) latest.set(job.id, job);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return [...latest.values()];
}

export async function cancelJobs(connection: Connection, ids: string[]): Promise<Job[]> {
  await connection.driver.cancel(ids);
  return untilCancelled(connection, ids);
}
