import type { Root } from "@ffleet/job";
import type { Redis } from "ioredis";
import type { Store } from "../store.ts";

/** A fleet that is used once a year still knows its disks. */
const keptSeconds = 400 * 86_400;
const proposedSeconds = 86_400;

/** Each new container is a new host, so the oldest records make way. */
const maxRecords = 100;

interface Entry {
  record: unknown;
  /** By Redis's clock. */
  at: number;
}

/** One host's storage for a root. `seat` is the host's name and its path for the root. */
export interface RootProposal {
  root: Root;
  seat: string;
  record: unknown;
}

async function nowMs(client: Redis): Promise<number> {
  const [seconds, microseconds] = await client.time();
  return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
}

/** What each host has found at each root. Storage decides what a record holds. */
export class RootRecords {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Newest first. */
  recall(root: Root): Promise<{ seat: string; record: unknown; ageMs: number }[]> {
    return this.#store.call(async (client) => {
      const [entries, now] = await Promise.all([client.hgetall(this.#key(root)), nowMs(client)]);
      const all = Object.entries(entries).map(([seat, json]) => {
        const { record, at }: Entry = JSON.parse(json);
        return { seat, record, ageMs: now - at };
      });
      return all.sort((a, b) => a.ageMs - b.ageMs);
    });
  }

  remember(root: Root, seat: string, record: unknown): Promise<void> {
    const key = this.#key(root);
    return this.#store.call(async (client) => {
      const entry: Entry = { record, at: await nowMs(client) };
      const [added] = await Promise.all([
        client.hset(key, seat, JSON.stringify(entry)),
        client.expire(key, keptSeconds),
      ]);
      const oldest = added ? (await this.recall(root)).slice(maxRecords) : [];
      if (oldest.length > 0) await client.hdel(key, ...oldest.map(({ seat }) => seat));
    });
  }

  /** Keeps a record aside until `accept` is given its code. */
  async propose(root: Root, seat: string, record: unknown, code: string): Promise<void> {
    const json = JSON.stringify({ root, seat, record } satisfies RootProposal);
    await this.#store.call((client) => client.set(this.#proposalKey(code), json, "EX", proposedSeconds));
  }

  /** Undefined if no worker has proposed anything under this code. */
  async accept(code: string): Promise<RootProposal | undefined> {
    const json = await this.#store.call((client) => client.get(this.#proposalKey(code)));
    if (json === null) return undefined;
    const proposal: RootProposal = JSON.parse(json);
    await this.remember(proposal.root, proposal.seat, proposal.record);
    return proposal;
  }

  #key({ name, path }: Root): string {
    return this.#store.key(`root:${name ?? path}`);
  }

  #proposalKey(code: string): string {
    return this.#store.key(`root-proposal:${code}`);
  }
}
