/** What a slot with remote files is doing at one tick of its clock. */
export interface Tick {
  /** Since the last one. */
  seconds: number;
  hasTool: boolean;
  /** Of all its tools so far, where the system tells. */
  cpuSeconds: number;
  /** Whether a read is waiting for its next bytes, and a figure that changes whenever one gets further. */
  isReading: boolean;
  progress: number;
}

/**
 * How long a slot may do nothing with its core. Only an urgent job's core is out of other urgent jobs' reach. Any
 * other may have to wait long to get its core back, which a few ordinary requests to a store should not cost it.
 */
const patienceSeconds = { urgent: 0.2, other: 1 };

/** A tool that uses less of its core than this has nothing left to work on. */
const busyShare = 0.2;

const longestRestSeconds = 2;

/** Tells from ticks when a slot only waits for a server, and when its tool has something to do again. */
export class Waits {
  /** For how long a read has had no bytes. */
  stalledSeconds = 0;
  #last = { cpuSeconds: 0, progress: 0 };
  #idleSeconds = 0;
  #rest = { seconds: 0, isFed: false };
  #restedSeconds = 0;

  /** For a slot that has a core: whether it should give that up. */
  shouldRest(tick: Tick, isUrgent: boolean): boolean {
    const { seconds, hasTool, isReading, cpuSeconds } = tick;
    const isIdle = !hasTool || (isReading && cpuSeconds - this.#last.cpuSeconds < busyShare * seconds);
    const patience = patienceSeconds[isUrgent ? "urgent" : "other"];
    // It is kept over a rest, so a tool that wakes to a few bytes gives its core up again at once.
    this.#idleSeconds = Math.min(patience, Math.max(0, this.#idleSeconds + (isIdle ? seconds : -seconds)));
    this.#note(tick);
    this.#rest = { seconds: 0, isFed: false };
    return this.#idleSeconds >= patience;
  }

  /**
   * For a slot that rests: whether its tool should go on. While other work wants the core, one that has waited much
   * gathers bytes for longer, or a few slow servers would keep the core busy with their turns.
   */
  shouldWake(tick: Tick, hasSpareCore: boolean): boolean {
    const rest = this.#rest;
    rest.isFed = this.#note(tick) || rest.isFed;
    if (!tick.hasTool) return false;
    rest.seconds += tick.seconds;
    this.#restedSeconds += tick.seconds;
    const isDue = hasSpareCore || rest.seconds >= Math.min(longestRestSeconds, this.#restedSeconds / 2);
    return !tick.isReading || (rest.isFed && isDue);
  }

  /** Returns whether bytes have come. */
  #note({ seconds, cpuSeconds, isReading, progress }: Tick): boolean {
    const isFed = progress !== this.#last.progress;
    this.stalledSeconds = isReading && !isFed ? this.stalledSeconds + seconds : 0;
    this.#last = { cpuSeconds, progress };
    return isFed;
  }
}
