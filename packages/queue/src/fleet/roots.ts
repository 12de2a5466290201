import type { Root } from "@ffleet/job";
import type { Store } from "../store.ts";

const proposalKey = (code: string) => `root-proposal:${code}`;
const proposedSeconds = 86_400;

/** A fleet that is used once a year still knows its disks. */
const keptSeconds = 400 * 86_400;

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

/** What each host has found at each root. Storage decides what a record holds. */
export class RootRecords {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Newest first. */
  recall(root: Root): Promise<{ seat: string; record: unknown; ageMs: number }[]> {
    return this.#store.call(async (client) => {
      const [entries, now] = await Promise.all([client.hgetall(this.#key(root)), this.#store.now()]);
      const all = Object.entries(entries).map(([seat, json]) => {
        const { record, at }: Entry = JSON.parse(json);
        return { seat, record, ageMs: now - at };
      });
      return all.sort((a, b) => a.ageMs - b.ageMs);
    });
  }

  async remember(root: Root, seat: string, record: unknown): Promise<void> {
    const store = this.#store;
    const key = this.#key(root);
    const entry: Entry = { record, at: await store.now() };
    const isNew = await store.write<number>(
      ["HSET", key, seat, JSON.stringify(entry)],
      ["EXPIRE", key, keptSeconds],
    );
    const oldest = isNew ? (await this.recall(root)).slice(maxRecords) : [];
    if (oldest.length > 0) await store.call((client) => client.hdel(key, ...oldest.map(({ seat }) => seat)));
  }

  /** Keeps a record aside until `accept` is given its code. */
  async propose(root: Root, seat: string, record: unknown, code: string): Promise<void> {
    const json = JSON.stringify({ root, seat, record } satisfies RootProposal);
    const key = this.#store.key(proposalKey(code));
    await this.#store.call((client) => client.set(key, json, "EX", proposedSeconds));
  }

  /** Undefined if no worker has proposed anything under this code. */
  async accept(code: string): Promise<RootProposal | undefined> {
    const proposal = await this.#store.readJson<RootProposal>(proposalKey(code));
    if (proposal) await this.remember(proposal.root, proposal.seat, proposal.record);
    return proposal;
  }

  #key({ name, path }: Root): string {
    return this.#store.key(`root:${name ?? path}`);
  }
}
