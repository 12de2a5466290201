import { connect, type Socket } from "node:net";
import { type ConnectionOptions, connect as connectTls } from "node:tls";
import type { Endpoint } from "@ffleet/settings";
import { AbstractConnector, Redis } from "ioredis";
import { disconnect } from "./disconnect.ts";

/*
 * A fleet's keys share one hash tag, so of a whole Cluster it needs one node. ioredis's Cluster client is not used:
 * it would read TIME and INFO from any node, send commands again after their caller gave up, and follow a slot that
 * is half migrated, where a script would see only some of the keys.
 */

const askMs = 1000;

type NodeOptions = Endpoint & { username?: string; password?: string; tls?: ConnectionOptions };

/** The master that holds the tag's slot, then its replicas. */
async function findHolders(node: NodeOptions, hashTag: string): Promise<Endpoint[]> {
  const client = new Redis({ ...node, retryStrategy: null, connectTimeout: askMs, commandTimeout: askMs });
  client.on("error", () => {});
  try {
    const [slot, ranges] = await Promise.all([client.cluster("KEYSLOT", hashTag), client.cluster("SLOTS")]);
    const [, , ...holders] = ranges.find(([first, last]) => first <= slot && slot <= last) ?? [];
    return holders.map(([host, port]) => ({ host: host || node.host, port }));
  } catch {
    return [];
  } finally {
    disconnect(client);
  }
}

/** Makes each connection to the master that holds `hashTag` at that moment. */
export function slotConnector(
  seeds: Endpoint[],
  hashTag: string,
  optionsFor: (node: Endpoint) => NodeOptions,
): new () => AbstractConnector {
  let holders: Endpoint[] = [];

  async function findMaster(): Promise<Endpoint | undefined> {
    // The last master is asked last: it is the likeliest to be dead, or to have been replaced unawares.
    for (const node of [...holders.slice(1), ...seeds, ...holders.slice(0, 1)]) {
      const found = await findHolders(optionsFor(node), hashTag);
      if (found.length === 0) continue;
      holders = found;
      return found[0];
    }
    // Connecting to a seed then reports the cause, and is retried like any connection.
    return seeds[0];
  }

  return class extends AbstractConnector {
    constructor() {
      super(askMs);
    }

    async connect(): Promise<Socket> {
      this.connecting = true;
      const master = await findMaster();
      if (!master || !this.connecting) throw new Error("Connection is closed.");
      const { host, port, tls } = optionsFor(master);
      this.stream = tls ? connectTls({ host, port, ...tls }) : connect({ host, port });
      return this.stream.once("error", (error) => {
        this.firstError = error;
      });
    }
  };
}
