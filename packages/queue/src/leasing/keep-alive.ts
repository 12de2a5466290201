/** Renews a lock, and gives it up before Redis does when no renewal is confirmed in time. */
export class KeepAlive {
  readonly #controller = new AbortController();
  readonly #ms: number;
  readonly #renew: () => Promise<boolean>;
  #renewal: NodeJS.Timeout | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #isStopped = false;

  /** `sentAt` is when the lock was asked for, on the `performance.now()` clock. */
  constructor(ms: number, sentAt: number, renew: () => Promise<boolean>) {
    this.#ms = ms;
    this.#renew = renew;
    this.#confirmed(sentAt);
  }

  /** Aborts once the lock is lost, or may be. */
  get lost(): AbortSignal {
    return this.#controller.signal;
  }

  get isStopped(): boolean {
    return this.#isStopped;
  }

  lose(): void {
    if (this.#isStopped) return;
    this.stop();
    this.#controller.abort();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#renewal);
    clearTimeout(this.#deadline);
  }

  // The lock's time runs from when Redis got the request, so ours runs from when it was sent.
  #confirmed(sentAt: number): void {
    const after = (share: number) => sentAt + this.#ms * share - performance.now();
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.lose(), after(0.85));
    this.#renewal = setTimeout(() => void this.#tryRenewal(), after(0.2));
  }

  async #tryRenewal(): Promise<void> {
    const sentAt = performance.now();
    const isHeld = await this.#renew().catch(() => undefined);
    if (this.#isStopped) return;
    if (isHeld === undefined) this.#renewal = setTimeout(() => void this.#tryRenewal(), 100);
    else if (isHeld) this.#confirmed(sentAt);
    else this.lose();
  }
}
