import type { Slot } from "../slots/slot.ts";

/** Calls into a mount that hangs never return, and cannot be cancelled. They can only be left behind. */
export function isLate(work: Promise<unknown>, ms = 10_000): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, true);
    work.finally(() => clearTimeout(timer)).then(() => resolve(false), reject);
  });
}

/** Rejects with the slot's reason for stopping, if `work` goes on for too long after that. */
export function unlessStuck<T>(work: Promise<T>, { stopped }: Slot): Promise<T> {
  return new Promise((resolve, reject) => {
    const startTimer = () => void isLate(work).then((isStuck) => isStuck && reject(stopped.reason), reject);
    if (stopped.aborted) startTimer();
    stopped.addEventListener("abort", startTimer);
    work.finally(() => stopped.removeEventListener("abort", startTimer)).then(resolve, reject);
  });
}
