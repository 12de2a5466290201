import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FleetError, type OutputFacts, type Result } from "@ffleet/job";
import pMap from "p-map";
import type { Found, Guard } from "./backend.ts";
import { type Contents, flush, hashContents, readContents } from "./contents.ts";
import { fingerprintOf, type Intent, indexOf } from "./intent.ts";
import { keptNote, recallKept } from "./kept.ts";
import { duplicateFolder, moveIfFree, moveOver } from "./move.ts";
import { isInside } from "./paths.ts";
import { unlistedFiles } from "./playlists.ts";
import {
  appearanceOf,
  findReceipt,
  type Receipt,
  readKeptNote,
  receiptsOf,
  removeReceipt,
  writeKeptNote,
  writeReceipt,
} from "./receipts.ts";
import {
  assertNoStrangers,
  isKept,
  isTheInput,
  outputExists,
  receiptFor,
  relabelled,
  renewed,
  skipped,
} from "./rules.ts";

/** A verified output in its staging folder, on disk and hashed. */
export interface HashedOutput {
  contents: Contents;
  result: Result;
}

/** `keepInPlace` leaves the staged files where they are too, for viewers of a preview. */
export async function hashOutput(
  path: string,
  facts: OutputFacts,
  keepInPlace = false,
): Promise<HashedOutput> {
  let contents = await readContents(path);
  if (contents && keepInPlace) {
    await duplicateFolder(contents, `${path}.published`);
    contents = await readContents(`${path}.published`);
  }
  if (!contents) throw new FleetError("STORAGE_FAILED", "the staged output disappeared");
  const paths = contents.files.map((name) => join(contents.path, name));
  // A file system commits the flushes that wait together in one go.
  const flushing = pMap(paths, (path) => flush(path, "file"), { concurrency: 3 });
  const [sha256] = await Promise.all([hashContents(contents), flushing]);
  return { contents, result: { ...facts, bytes: contents.bytes, sha256 } };
}

/** What is at an output's name. */
interface Inspection {
  /** This very output, and the receipt that it should have if that is another. */
  own?: { receipt: Receipt; renewal?: Receipt };
  /** Something that the job may replace. `stale` are the receipts that it leaves behind. */
  other?: { contents: Contents; receipt?: Receipt; stale: Receipt[] };
}

/** An output's name in a folder. */
export class Destination {
  readonly #intent: Intent;
  readonly fingerprint: string;

  constructor(intent: Intent) {
    this.#intent = intent;
    this.fingerprint = fingerprintOf(intent);
  }

  get path(): string {
    return this.#intent.path;
  }

  /** As `Output.check`. */
  async check(): Promise<Found> {
    const { own, other } = await this.#inspect();
    const removes = other?.contents.files.map((name) => join(this.path, name)) ?? [];
    const relabels = await relabelled(this.#intent, other?.receipt);
    return {
      result: own ? skipped(own.receipt) : await this.recall(),
      relabels,
      isReceiptDue: own?.renewal !== undefined,
      removes,
    };
  }

  /** As `Stage.adopt`. */
  async adopt(scratch: string): Promise<Result | undefined> {
    const { own } = await this.#inspect();
    return own && this.#renew(own, scratch);
  }

  /** As `Stage.remember`. */
  async remember(reason: string, scratch: string): Promise<void> {
    await writeKeptNote(this.path, await keptNote(this.#intent, reason), scratch);
  }

  protected recall(): Promise<Result | undefined> {
    return recallKept(this.#intent, () => readKeptNote(this.path));
  }

  /** Puts a hashed output in place. `guard` keeps other publishers of this name away. */
  async publish({ contents, result }: HashedOutput, scratch: string, guard: Guard): Promise<Result> {
    const receipt = {
      ...(await receiptFor(this.#intent, result, contents.modified)),
      ...appearanceOf(contents),
    };
    return guard(() => this.#commit(contents, receipt, scratch));
  }

  /** The receipt comes first, so that no crash leaves an output without one. */
  async #commit(contents: Contents, receipt: Receipt, scratch: string): Promise<Result> {
    const { location, path } = this.#intent;
    const { own, other } = await this.#inspect();
    if (own) return this.#renew(own, scratch);

    const order = Math.max(receipt.order, other?.receipt?.order ?? 0);
    const previous = other?.contents.bytes === contents.bytes ? other.receipt : undefined;
    await writeReceipt(path, { ...receipt, order, previous }, scratch);
    if (other) {
      await moveOver(contents, path, scratch);
      for (const { result } of other.stale)
        if (result.bytes !== contents.bytes) await removeReceipt(path, result.bytes);
    } else if (!(await moveIfFree(contents, path))) {
      // Something outside this fleet came in between.
      const { result } = await this.check();
      if (result) return result;
      throw new FleetError("STORAGE_FAILED", `${location} appeared while it was being published`);
    }
    await flush(dirname(path), "folder");
    return receipt.result;
  }

  async #renew({ receipt, renewal }: NonNullable<Inspection["own"]>, scratch: string): Promise<Result> {
    if (renewal) await writeReceipt(this.path, renewal, scratch);
    return skipped(receipt);
  }

  async #inspect(): Promise<Inspection> {
    const intent = this.#intent;
    const { location, path, isFolder } = intent;
    const stats = await stat(path).catch(() => undefined);
    for (const source of intent.sources) {
      const isSameFile = stats && stats.ino === source.stats?.ino && stats.dev === source.stats.dev;
      if (isSameFile || (source.stats && isInside(source.path, path))) throw isTheInput(location);
    }
    if (stats && stats.isDirectory() !== isFolder)
      throw outputExists(location, isFolder ? "is not a folder" : "is a folder");

    const contents = await readContents(path);
    if (!contents || contents.files.length === 0) return {};
    const receipt = await findReceipt(contents);
    if ((await isKept(intent, receipt)) && receipt)
      return { own: { receipt, renewal: await renewed(intent, receipt, appearanceOf(contents)) } };
    if (receipt || !contents.isFolder)
      return { other: { contents, receipt, stale: receipt ? [receipt] : [] } };

    // The folder is someone else's, or has gained, lost or changed a file since it was made.
    const stale = await receiptsOf(path);
    const made = new Set(stale.flatMap(({ files = [] }) => files));
    const read = (name: string) => readFile(join(path, name), "utf8");
    const unlisted = await unlistedFiles(contents.files, indexOf(intent), read);
    assertNoStrangers(
      location,
      unlisted.filter((name) => !made.has(name)),
    );
    return { other: { contents, stale } };
  }
}
