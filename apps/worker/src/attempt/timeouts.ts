import type { Slot } from "../slots/slot.ts";

/** Calls into a mount that hangs never return, and cannot be cancelled. They can only be left behind. */
const timeoutMs = 10_000;

export function unlessSlow<T>(work: Promise<T>, error?: Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(error ?? new Error("the file system does not answer")), timeoutMs);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** Rejects with the slot's reason for stopping, if `work` goes on for too long after that. */
export function unlessStuck<T>(work: Promise<T>, { stopped }: Slot): Promise<T> {
  return new Promise((resolve, reject) => {
    const startTimer = () => void unlessSlow(work, stopped.reason).catch(reject);
    if (stopped.aborted) startTimer();
    stopped.addEventListener("abort", startTimer);
    work.finally(() => stopped.removeEventListener("abort", startTimer)).then(resolve, reject);
  });
}
