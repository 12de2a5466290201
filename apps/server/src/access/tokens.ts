import type { Token } from "@ffleet/job";
import {
  isTextOf,
  readToken,
  type Store,
  type StoredToken,
  tokenIdIn,
  tokenIds,
  tokensVersion,
} from "@ffleet/queue";
import { Loop } from "@ffleet/service";
import { shared } from "../shared-read.ts";

/** A revoked token must stop within a second. */
const [pollMs, trustMs] = [250, 750];

/** The tokens that this server has seen. Each is read from Redis once, and dropped when a poll finds it revoked. */
export class Tokens {
  /** Called with the id of each that is dropped. */
  onRevoked: (id: string) => void = () => {};
  readonly #store: Store;
  readonly #known = new Map<string, StoredToken>();
  /** Trouble with Redis shows in the requests, which then check for themselves. */
  readonly #poll = new Loop(
    pollMs,
    async () => (this.#known.size > 0 ? this.#refresh() : undefined),
    () => {},
  );
  #version: string | null | undefined;
  #checkedAt = -Infinity;
  readonly #refresh = shared(() => this.#check());

  constructor(store: Store) {
    this.#store = store;
    this.#poll.wake();
  }

  /** Undefined unless the text is that of a live token. */
  async byText(text: string | undefined): Promise<Token | undefined> {
    const id = tokenIdIn(text ?? "");
    const stored = id === undefined ? undefined : await this.find(id);
    return stored && isTextOf(text ?? "", stored) ? stored.token : undefined;
  }

  async byId(id: string): Promise<Token | undefined> {
    return (await this.find(id))?.token;
  }

  /** Rejects if Redis is away, as the token may have been revoked meanwhile. */
  async find(id: string): Promise<StoredToken | undefined> {
    if (performance.now() - this.#checkedAt > trustMs) await this.#refresh();
    while (!this.#known.has(id)) {
      const version = this.#version;
      const stored = await readToken(this.#store, id);
      if (!stored) return undefined;
      // A revocation that was noticed during the read may have been this token's.
      if (version === this.#version && !this.#known.has(id)) this.#known.set(id, stored);
    }
    return this.#known.get(id);
  }

  knows({ token }: StoredToken): boolean {
    return this.#known.has(token.id);
  }

  drop(id: string): void {
    if (this.#known.delete(id)) this.onRevoked(id);
  }

  close(): Promise<void> {
    return this.#poll.stop();
  }

  /** Drops those that have been revoked. */
  async #check(): Promise<void> {
    const askedAt = performance.now();
    const version = await tokensVersion(this.#store);
    if (version !== this.#version) {
      // Changing it first has the reads that are under way made again, so that they are not missed here.
      this.#version = undefined;
      const known = [...this.#known.keys()];
      const live = new Set(await tokenIds(this.#store));
      for (const id of known) if (!live.has(id)) this.drop(id);
      this.#version = version;
    }
    this.#checkedAt = askedAt;
  }
}
