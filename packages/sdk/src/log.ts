import { setTimeout as sleep } from "node:timers/promises";
import { isUnreachable, type LogChunk } from "@ffleet/job";
import type { WaitOptions } from "./types.ts";
import type { Connection } from "./watcher.ts";

const pollMs = 100;

/** Reads a job's log until the job has ended. The wait for that decides which outages to sit out. */
export async function* followLog(
  { driver, watcher }: Connection,
  id: string,
  { signal }: WaitOptions = {},
): AsyncGenerator<LogChunk> {
  const left = new AbortController();
  const stop = signal ? AbortSignal.any([left.signal, signal]) : left.signal;
  async function untilEnded(): Promise<boolean> {
    for await (const _ of watcher.watch([id], { signal: stop }));
    return true;
  }
  const ending = untilEnded();
  ending.catch(() => {});
  try {
    for (let after: string | undefined, hasEnded = false; !hasEnded; ) {
      hasEnded = await Promise.race([ending, sleep(pollMs, false, { signal: left.signal })]);
      const page = await driver.readLog(id, after).catch((error: unknown) => {
        if (hasEnded || !isUnreachable(error)) throw error;
      });
      after = page?.cursor ?? after;
      yield* page?.chunks ?? [];
    }
  } finally {
    left.abort();
  }
}
