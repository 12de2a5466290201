import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Slot } from "../slots/slot.ts";

/** Calls into a mount that hangs never return, and cannot be cancelled. They can only be left behind. */
const timeoutMs = 10_000;

async function raceWith<T>(
  work: Promise<T>,
  giveUp: (signal: AbortSignal) => Promise<Error | undefined>,
): Promise<T> {
  const finished = new AbortController();
  const tooLate = giveUp(finished.signal).then((error) => Promise.reject(error));
  try {
    return await Promise.race([work, tooLate]);
  } finally {
    finished.abort();
  }
}

export function unlessSlow<T>(work: Promise<T>): Promise<T> {
  return raceWith(work, (signal) =>
    sleep(timeoutMs, new Error("the file system does not answer"), { signal }),
  );
}

/** Rejects with the slot's reason for stopping, if `work` goes on for too long after that. */
export function unlessStuck<T>(work: Promise<T>, slot: Slot): Promise<T> {
  return raceWith(work, async (signal) => {
    while (!slot.tools.stopReason) await once(slot, "change", { signal });
    return sleep(timeoutMs, slot.tools.stopReason, { signal });
  });
}
