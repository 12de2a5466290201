/** Enough frames that the jitter of their times evens out. */
const span = 24;

/** The share of a stream for which a rate must hold to count as kept up. */
const sustained = 0.1;

/** Finds the fastest rate that a stream keeps up, whatever its pauses and jitter, in constant memory. */
export class Pace {
  readonly #recent: number[] = [];
  /** How often `span` packets took each number of milliseconds. */
  readonly #counts = new Map<number, number>();

  add(time: number): void {
    if (this.#recent.push(time) <= span) return;
    const milliseconds = Math.round((time - (this.#recent.shift() ?? time)) * 1000);
    if (milliseconds > 0) this.#counts.set(milliseconds, (this.#counts.get(milliseconds) ?? 0) + 1);
  }

  get rate(): number | undefined {
    const counts = [...this.#counts].sort(([a], [b]) => a - b);
    let left = counts.reduce((total, [, count]) => total + count, 0) * sustained;
    for (const [milliseconds, count] of counts) {
      left -= count;
      if (left <= 0) return (span * 1000) / milliseconds;
    }
    const half = this.#recent.length >> 1;
    const lengths = this.#recent.slice(half).map((time, n) => time - (this.#recent[n] ?? time));
    const shortest = Math.min(...lengths);
    return half > 0 && shortest > 0 ? half / shortest : undefined;
  }
}
