import { setTimeout as sleep } from "node:timers/promises";
import { blockBytes } from "./cache.ts";
import type { RemoteFile } from "./remote-file.ts";
import { unlessAborted } from "./retries.ts";

/** A remote file while jobs have it open. */
export interface Lent {
  file: RemoteFile;
  /** Each job that has it open is told of a read that failed. */
  holders: Set<(error: unknown) => void>;
}

/** Sockets soak up megabytes that nobody reads, so a tool that has had enough gets this long to hang up. */
const lingerMs = 10;

/** The reads of one job, by its tools and in this process. They all end when the job is stopped. */
export class Reader {
  readonly #lent: ReadonlyMap<string, Lent>;
  readonly #proxyUrl: () => string;
  readonly #signal: AbortSignal;
  readonly #waits = new Set<{ file: RemoteFile }>();
  #blocks = 0;

  constructor(lent: ReadonlyMap<string, Lent>, proxyUrl: () => string, signal: AbortSignal) {
    this.#lent = lent;
    this.#proxyUrl = proxyUrl;
    this.#signal = signal;
  }

  get env(): Record<string, string> {
    return { http_proxy: this.#proxyUrl(), no_proxy: "" };
  }

  /** Whether a read is waiting for its next bytes. */
  get isWaiting(): boolean {
    return this.#waits.size > 0;
  }

  /** Changes whenever a read gets further. A server without ranges sends all that lies before a read's place first. */
  get progress(): number {
    const before = [...this.#waits].filter(({ file }) => file.version.ignoresRanges);
    return before.reduce((blocks, { file }) => blocks + file.arrived, this.#blocks);
  }

  /** For readers of headers in this process. */
  file(path: string): { size: number; read: (offset: number, length: number) => Promise<Uint8Array> } {
    const size = this.#opened(path).file.version.bytes;
    const read = async (from: number, length: number) => {
      const pieces: Buffer[] = [];
      for await (const piece of this.bytes(path, from, Math.min(from + length, size))) pieces.push(piece);
      return Buffer.concat(pieces);
    };
    return { size, read };
  }

  /** ffmpeg asks for all the rest of a file and hangs up at its next seek, so reading ahead starts small and grows. */
  async *bytes(path: string, from: number, to: number, hungUp?: AbortSignal): AsyncGenerator<Buffer> {
    const lent = this.#opened(path);
    const { file } = lent;
    const [first, end] = [Math.floor(from / blockBytes), Math.ceil(to / blockBytes)];
    let asked = first;
    const next = async (n: number) => {
      const ahead = Math.min(Math.max(1, 2 * (n - first)), file.mostAhead);
      if (asked - n <= ahead / 2 || file.lacks(n)) {
        asked = Math.min(n + ahead, end);
        if (hungUp && n > first && file.lacks(asked - 1))
          await sleep(lingerMs, undefined, { signal: hungUp });
        file.prefetch(n, asked);
      }
      return file.block(n);
    };
    for (let n = first; from < to && n < end; n++) {
      const block = await this.#wait(lent, () => next(n), hungUp);
      yield block.subarray(Math.max(0, from - n * blockBytes), to - n * blockBytes);
    }
  }

  async #wait({ file, holders }: Lent, read: () => Promise<Buffer>, hungUp?: AbortSignal): Promise<Buffer> {
    const wait = { file };
    this.#waits.add(wait);
    try {
      const block = await unlessAborted(read, hungUp ?? this.#signal);
      this.#blocks++;
      return block;
    } catch (error) {
      // Before the connection drops, so that the job is stopped before its tool can make anything of that.
      if (!(hungUp ?? this.#signal).aborted) for (const onFailure of holders) onFailure(error);
      throw error;
    } finally {
      this.#waits.delete(wait);
    }
  }

  #opened(path: string): Lent {
    this.#signal.throwIfAborted();
    const lent = this.#lent.get(path);
    if (!lent) throw new Error(`${path} is not open`);
    return lent;
  }
}
