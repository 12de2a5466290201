import type { Stats } from "node:fs";
import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { FleetError, hasCode, ignoring } from "@ffleet/job";
import pMap from "p-map";
import writeFileAtomic from "write-file-atomic";

const format = 1;

/** FAT keeps times no finer, so a file or a folder may change again within this long and keep its time. */
const timeGrainMs = 2000;

/** What differs after any change. Undefined while a further change could still leave it as it is. */
function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string | undefined {
  return Math.abs(Date.now() - mtimeMs) > timeGrainMs ? [ino, size, mtimeMs, ctimeMs].join() : undefined;
}

interface Known<Value> {
  stamp: string | undefined;
  value: Value | undefined;
}

/** Records of one kind, a file each. Each is replaced in one step, so processes share them without a lock. */
export class RecordStore<Value> {
  readonly #folder: string;
  #stamp: string | undefined;
  #known = new Map<string, Known<Value>>();
  #values: Value[] = [];
  #lastLook: Promise<unknown> = Promise.resolve();
  #nextLook: Promise<Value[]> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A record that a power cut left unreadable counts as absent. */
  async read(key: string): Promise<Value | undefined> {
    let record: { format?: unknown; value: Value };
    try {
      record = JSON.parse(await readFile(this.#path(key), "utf8"));
    } catch (error) {
      if (error instanceof SyntaxError || hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
    if (record.format === format) return record.value;
    const found = `${this.#path(key)} has format ${JSON.stringify(record.format)}`;
    throw new FleetError("INVALID_SETTINGS", `${found}, and this version of ffleet reads format ${format}`);
  }

  /** A flush can take seconds on a disk that is busy with the backlog, so it is only for what cannot be learnt again. */
  async write(key: string, value: Value, { fsync = false } = {}): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    await writeFileAtomic(this.#path(key), JSON.stringify({ format, value }), { fsync });
    this.#stamp = undefined;
  }

  async remove(key: string): Promise<void> {
    await rm(this.#path(key), { force: true });
    this.#stamp = undefined;
  }

  /**
   * Only records that have changed are read again. The others stay the same objects, and the array stays the same while
   * they all do. A look that is under way may have missed a change, so callers share the one after it.
   */
  all(): Promise<Value[]> {
    this.#nextLook ??= this.#lastLook.then(() => {
      this.#nextLook = undefined;
      return this.#look();
    });
    this.#lastLook = this.#nextLook.catch(() => {});
    return this.#nextLook;
  }

  async #look(): Promise<Value[]> {
    const stats = await stat(this.#folder).catch(ignoring("ENOENT"));
    if (!stats) return [];
    const stamp = stampOf(stats);
    if (stamp && stamp === this.#stamp) return this.#values;
    const keys = (await readdir(this.#folder)).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    const found = await pMap(keys, async (key) => [key, await this.#refresh(key)] as const, {
      concurrency: 16,
    });
    const values = found.flatMap(([, { value }]) => (value === undefined ? [] : [value]));
    const isSame = values.length === this.#values.length && values.every((one, n) => one === this.#values[n]);
    if (!isSame) this.#values = values;
    this.#known = new Map(found);
    this.#stamp = stamp;
    return this.#values;
  }

  async #refresh(key: string): Promise<Known<Value>> {
    const known = this.#known.get(key);
    const stats = await stat(this.#path(key)).catch(ignoring("ENOENT"));
    const stamp = stats && stampOf(stats);
    if (stamp && stamp === known?.stamp) return known;
    const value = await this.read(key);
    return { stamp, value: isDeepStrictEqual(value, known?.value) ? known?.value : value };
  }

  #path(key: string): string {
    return join(this.#folder, `${key}.json`);
  }
}
