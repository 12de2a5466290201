import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { FleetError, hasCode } from "@ffleet/job";
import pMap from "p-map";
import writeFileAtomic from "write-file-atomic";

const format = 1;

/** FAT keeps times no finer, so a folder may change again within this long and keep its time. */
const timeGrainMs = 2000;

/** Records of one kind, a file each. Each is replaced in one step, so processes share them without a lock. */
export class RecordStore<Value> {
  readonly #folder: string;
  #cache: { modified: number; values: Value[] } | undefined;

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

  async write(key: string, value: Value, { fsync = true } = {}): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    await writeFileAtomic(this.#path(key), JSON.stringify({ format, value }), { fsync });
    this.#cache = undefined;
  }

  async remove(key: string): Promise<void> {
    await rm(this.#path(key), { force: true });
    this.#cache = undefined;
  }

  /** They are read again only when the folder has changed. */
  async all(): Promise<Value[]> {
    const stats = await stat(this.#folder).catch((error: unknown) => {
      if (!hasCode(error, "ENOENT")) throw error;
    });
    if (!stats) return [];
    if (this.#cache?.modified === stats.mtimeMs) return this.#cache.values;
    const isAtRest = Date.now() - stats.mtimeMs > timeGrainMs;
    const keys = (await readdir(this.#folder)).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    const read = await pMap(keys, (key) => this.read(key), { concurrency: 16 });
    const values = read.flatMap((value) => (value === undefined ? [] : [value]));
    if (isAtRest) this.#cache = { modified: stats.mtimeMs, values };
    return values;
  }

  #path(key: string): string {
    return join(this.#folder, `${key}.json`);
  }
}
