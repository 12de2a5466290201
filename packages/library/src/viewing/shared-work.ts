import { unlessAborted } from "@ffleet/storage";

interface Work<T> {
  result: Promise<T>;
  waiting: number;
  abandoned: AbortController;
  timer?: NodeJS.Timeout;
}

/** Work that is done once for all who wait for it, and given up when the last of them has gone. */
export class SharedWork<T> {
  readonly #underWay = new Map<string, Work<T>>();
  readonly #graceMs: number;

  /** Work that is costly to begin again goes on for `graceMs` with nobody waiting, in case they ask again. */
  constructor({ graceMs = 0 } = {}) {
    this.#graceMs = graceMs;
  }

  /** Rejects as soon as `signal` aborts. `begin` gets a signal that aborts when nobody waits any more. */
  async wait(key: string, signal: AbortSignal, begin: (abandoned: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const work = this.#underWay.get(key) ?? this.#begin(key, begin);
    clearTimeout(work.timer);
    work.waiting += 1;
    try {
      return await unlessAborted(() => work.result, signal);
    } finally {
      work.waiting -= 1;
      if (work.waiting === 0 && signal.aborted) this.#abandon(key, work);
    }
  }

  #begin(key: string, begin: (abandoned: AbortSignal) => Promise<T>): Work<T> {
    const abandoned = new AbortController();
    const result = begin(abandoned.signal).finally(() => this.#forget(key, work));
    const work: Work<T> = { result, waiting: 0, abandoned };
    this.#underWay.set(key, work);
    return work;
  }

  #abandon(key: string, work: Work<T>): void {
    const end = () => {
      this.#forget(key, work);
      work.abandoned.abort();
    };
    if (this.#graceMs === 0) end();
    else work.timer = setTimeout(end, this.#graceMs).unref();
  }

  #forget(key: string, work: Work<T>): void {
    if (this.#underWay.get(key) === work) this.#underWay.delete(key);
  }
}
