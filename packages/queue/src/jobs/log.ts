import { setTimeout as sleep } from "node:timers/promises";
import type { LogChunk, LogPage } from "@ffleet/job";
import type { Store } from "../store.ts";

/*
 *   log:<id>   a stream of what a job's own command has written to stderr and to -progress, in batches
 */

const keptMs = 600_000;
const mostBatches = 200;
const mostCharacters = 2 ** 17;
const batchMs = 50;

const gap: LogChunk = { stream: "stderr", text: "\n[ffleet: the log came too fast, and some is left out]\n" };

/** Sends a command's log in batches. Whatever Redis does not take is lost, as no job should wait for its log. */
export class LogWriter {
  readonly #store: Store;
  readonly #key: string;
  #batch: LogChunk[] = [];
  #characters = 0;
  #isSending = false;

  constructor(store: Store, id: string) {
    this.#store = store;
    this.#key = store.key(`log:${id}`);
  }

  add(chunk: LogChunk): void {
    if (this.#characters <= mostCharacters) this.#batch.push(chunk);
    else if (this.#batch.at(-1) !== gap) this.#batch.push(gap);
    this.#characters += chunk.text.length;
    if (!this.#isSending) void this.#keepSending();
  }

  /** Redis gets what there is before any command that is sent later. */
  flush(): void {
    const batch = this.#batch.splice(0);
    this.#characters = 0;
    if (batch.length === 0 || !this.#store.isConnected) return;
    this.#store.client
      .multi()
      .xadd(this.#key, "MAXLEN", mostBatches, "*", "chunks", JSON.stringify(batch))
      .pexpire(this.#key, keptMs)
      .exec()
      .catch(() => {});
  }

  async #keepSending(): Promise<void> {
    for (this.#isSending = true; this.#batch.length > 0; await sleep(batchMs)) this.flush();
    this.#isSending = false;
  }
}

/** All that is kept after a cursor. */
export async function readLog(store: Store, id: string, after = "0"): Promise<LogPage> {
  const found = await store.call((client) => client.xread("STREAMS", store.key(`log:${id}`), after));
  const batches = found?.[0]?.[1] ?? [];
  return {
    chunks: batches.flatMap(([, [, json = "[]"]]): LogChunk[] => JSON.parse(json)),
    cursor: batches.at(-1)?.[0] ?? after,
  };
}
