import { FleetError } from "@ffleet/job";
import type { Slot } from "../slots/slot.ts";
import { Waits } from "./waits.ts";

const tickMs = 100;

interface Limits {
  /** The job's own, if it has one. */
  timeout: number | undefined;
  noProgressTimeout: number;
}

const round = (seconds: number) => Math.round(seconds * 10) / 10;

/**
 * Times all of an attempt, where the tools' watchdog times only them, and has its slot give up its core while it only
 * waits for a server. It stands still while the slot is paused or waits for a core. Returns the function that stops it.
 */
export function startClock(slot: Slot, { timeout = Infinity, noProgressTimeout }: Limits): () => void {
  const { tools, reader } = slot;
  if (timeout === Infinity && !reader) return () => {};
  const waits = new Waits();
  let [last, elapsed] = [performance.now(), 0];

  function stop(code: "TIMEOUT" | "NO_PROGRESS", message: string): void {
    const why = reader?.isWaiting ? ", waiting for the server of a remote file" : "";
    slot.stop(new FleetError(code, message + why, tools.current), "terminate");
  }

  const timer = setInterval(() => {
    const now = performance.now();
    // A long gap means that this process was frozen or the machine slept, which is not the job's fault.
    const seconds = Math.min(now - last, 1000) / 1000;
    last = now;
    if (tools.stopReason || !slot.isUnderWay) return;
    elapsed += seconds;
    if (elapsed > timeout) return stop("TIMEOUT", `still running after its timeout of ${round(timeout)} s`);
    if (!reader) return;

    const { isWaiting: isReading, progress } = reader;
    const { pid, cpuSeconds } = tools;
    const tick = { seconds, hasTool: pid !== undefined, cpuSeconds, isReading, progress };
    if (slot.isWaiting) {
      if (waits.shouldWake(tick, slot.hasSpareCore)) slot.wake();
    } else if (waits.shouldRest(tick, slot.isUrgent)) slot.rest();
    if (!tick.hasTool && waits.stalledSeconds > noProgressTimeout)
      stop("NO_PROGRESS", `made no progress for ${round(waits.stalledSeconds)} s`);
  }, tickMs);
  return () => clearInterval(timer);
}
