import type { FileHandle } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { freeBytes } from "../health.ts";
import { openNameless } from "./scratch.ts";

/** Remote files are fetched and kept in blocks of this size. */
export const blockBytes = 2 ** 17;

/** The index costs memory for each block. */
const mostBlocks = 2 ** 22;

const measureMs = 1000;
const idleMs = 3_600_000;

export interface CacheLimits {
  maxBytes: number;
  /** For the blocks that the disk has not taken, as on a host without a usable scratch folder. */
  memoryBytes: number;
  /** As `FFLEET_MIN_FREE`. */
  minFree: number;
}

/**
 * The blocks of remote files that were read most recently, in one file of the scratch folder.
 * If the disk fails, blocks are only fetched again.
 */
export class Cache {
  readonly folder: string;
  readonly #limits: CacheLimits;
  readonly #memory: LRUCache<string, Buffer>;
  /** The least recently used first. Their positions, counted in blocks, leave no gaps. */
  readonly #index = new Map<string, { position: number; length: number }>();
  readonly #inTurn = pLimit(1);
  #file: FileHandle | undefined;
  #blocksOnDisk = 0;
  #measuredAt = -Infinity;
  #usedAt = 0;
  #isTrimming = false;

  constructor(folder: string, limits: CacheLimits) {
    this.folder = folder;
    this.#limits = limits;
    this.#memory = new LRUCache({ max: limits.memoryBytes / blockBytes });
  }

  /** How many blocks it can hold now. */
  get capacity(): number {
    return Math.max(this.#memory.max, this.#blocksOnDisk);
  }

  /** What it takes of its disk, and gives back as that fills. */
  get bytes(): number {
    return this.#index.size * blockBytes;
  }

  has(key: string): boolean {
    return this.#memory.has(key) || this.#index.has(key);
  }

  async get(key: string): Promise<Buffer | undefined> {
    this.#usedAt = performance.now();
    const entry = this.#index.get(key);
    if (entry && this.#index.delete(key)) this.#index.set(key, entry);
    const known = this.#memory.get(key);
    if (known || !entry) return known;

    const block = Buffer.allocUnsafe(entry.length);
    const read = await this.#file?.read(block, 0, block.length, entry.position * blockBytes).catch(() => {});
    // Another block may have taken its position meanwhile.
    if (this.#index.get(key) !== entry) return undefined;
    if (read?.bytesRead !== block.length) return this.#inTurn(() => this.#discard()).then(() => undefined);
    return block;
  }

  put(key: string, block: Buffer): Promise<void> {
    this.#usedAt = performance.now();
    this.#memory.set(key, block);
    return this.#inTurn(() => this.#write(key, block).catch(() => this.#discard()));
  }

  /** Gives back the space that the disk now needs, or all of it after a long time without use. It may be called often. */
  async trim(): Promise<void> {
    if (!this.#file || this.#isTrimming) return;
    this.#isTrimming = true;
    const isIdle = performance.now() - this.#usedAt > idleMs;
    await this.#inTurn(() => (isIdle ? this.#discard() : this.#fitDisk().catch(() => this.#discard())));
    this.#isTrimming = false;
  }

  async #write(key: string, block: Buffer): Promise<void> {
    if (performance.now() - this.#measuredAt > measureMs) await this.#fitDisk();
    if (this.#blocksOnDisk === 0 || this.#index.has(key)) return;
    const file = (this.#file ??= await openNameless(this.folder));
    const position = this.#freePosition();
    const { bytesWritten } = await file.write(block, 0, block.length, position * blockBytes);
    if (bytesWritten < block.length) return this.#discard();
    this.#index.set(key, { position, length: block.length });
    // Buffers that die young cost the garbage collector least, and the system caches the file anyway.
    if (this.#blocksOnDisk >= this.#memory.max) this.#memory.delete(key);
  }

  #freePosition(): number {
    const [oldest] = this.#index.size < this.#blocksOnDisk ? [] : this.#index;
    if (!oldest) return this.#index.size;
    this.#index.delete(oldest[0]);
    return oldest[1].position;
  }

  /** It takes at most half of the room above the least free space, so it shrinks to nothing as outputs fill the disk. */
  async #fitDisk(): Promise<void> {
    const { maxBytes, minFree } = this.#limits;
    this.#measuredAt = performance.now();
    const room = (await freeBytes(this.folder)) + this.bytes - minFree;
    const blocks = Math.max(0, Math.min(mostBlocks, Math.floor(Math.min(maxBytes, room / 2) / blockBytes)));
    this.#blocksOnDisk = blocks;
    if (this.#index.size <= blocks) return;
    for (const [key, { position }] of this.#index) if (position >= blocks) this.#index.delete(key);
    await this.#file?.truncate(blocks * blockBytes);
  }

  /** Leaves the disk alone until it is next measured. */
  async #discard(): Promise<void> {
    const file = this.#file;
    this.#index.clear();
    this.#file = undefined;
    this.#blocksOnDisk = 0;
    await file?.close().catch(() => {});
  }
}
