import { FleetError } from "@ffleet/job";

export interface Limits {
  /** Seconds of running time for all of a job's tools together. */
  timeout: number;
  /** Seconds that a tool may run without getting any further. */
  noProgressTimeout: number;
}

/** Moving an MP4's index to the front rewrites the whole file and reports nothing meanwhile. */
const slowestDiskBytesPerSecond = 5e6;

/** Judges running time against the limits. It is told how much time passed, so suspended time never counts. */
export class Watchdog {
  limits: Limits;
  #elapsed = 0;
  #silent = 0;
  #bytesWritten = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  get elapsed(): number {
    return this.#elapsed;
  }

  noteProgress(bytesWritten = 0): void {
    this.#silent = 0;
    this.#bytesWritten = bytesWritten;
  }

  /** For a tool that has read further, but has nothing to report yet. */
  noteReading(): void {
    this.#silent = 0;
  }

  /** Returns the breach, if these seconds make one. */
  advance(seconds: number): FleetError | undefined {
    this.#elapsed += seconds;
    this.#silent += seconds;
    const { timeout, noProgressTimeout } = this.limits;
    if (this.#elapsed > timeout) {
      return new FleetError("TIMEOUT", `still running after its timeout of ${round(timeout)} s`);
    }
    if (this.#silent > noProgressTimeout + this.#bytesWritten / slowestDiskBytesPerSecond) {
      return new FleetError("NO_PROGRESS", `made no progress for ${round(this.#silent)} s`);
    }
    return undefined;
  }
}

function round(seconds: number): number {
  return Math.round(seconds * 10) / 10;
}
