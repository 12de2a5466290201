import { readFile, stat, unlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { FleetError, type Result } from "@ffleet/job";
import type { Guard, Stage } from "../backend.ts";
import { type Contents, flushFolder, readContents } from "../contents.ts";
import { Destination, type Existing } from "../destination.ts";
import type { HashedOutput } from "../hashed-output.ts";
import type { KeptNote } from "../kept.ts";
import { duplicateFolder, moveIfFree, moveOver } from "../move.ts";
import { isInside } from "../paths.ts";
import {
  appearanceOf,
  findReceipt,
  type Receipt,
  readRecord,
  receiptsOf,
  removeReceipt,
  writeReceipt,
  writeRecord,
} from "../receipts.ts";
import { isTheInput, outputExists, receiptFor } from "../rules.ts";
import {
  clearStaleStaging,
  type Holder,
  makeStaging,
  removeStaging,
  stagedBytes,
  stagingLocation,
  stagingName,
} from "../staging.ts";
import { localCheckpoints } from "./checkpoints.ts";

/** `receipts` are those that it leaves behind when it is replaced. */
type OnDisk = Existing & { receipts: Receipt[] };

/** An output's name in a folder. It is staged beside its place, and published by a move. */
export class LocalDestination extends Destination<OnDisk> {
  readonly path = this.intent.path;
  /** Hosts may know one output by different paths, but its last segment is the same for all. */
  readonly lockName = basename(this.path).toLowerCase();
  readonly disk = dirname(this.path);

  stage(holder: Holder): Stage {
    const { path } = this;
    const name = stagingName(holder);
    const folder = stagingLocation(path, name);
    const checkpoints = localCheckpoints(this);
    return {
      name,
      checkpoints,
      fence: () => clearStaleStaging(path, holder),
      open: () => makeStaging(path, name),
      show: async (playlist) => `${stagingLocation(this.location, name)}/${playlist}`,
      async copyPublished() {
        const [contents, copy] = [await readContents(path), join(folder, "published")];
        if (contents) await duplicateFolder(contents, copy);
        return copy;
      },
      publish: (hashed, guard) => this.publish(hashed, folder, guard),
      footprint: async () => ({
        checkpoints: await checkpoints.sizes(),
        stagedBytes: await stagedBytes(path, name),
      }),
      remove: async (keepShown) => (keepShown ? undefined : removeStaging(path, name)),
    };
  }

  /** Puts a hashed output in place. `guard` keeps other publishers of this name away. */
  async publish({ contents, result }: HashedOutput, scratch: string, guard: Guard): Promise<Result> {
    const receipt = await receiptFor(this.intent, result, appearanceOf(contents));
    return guard(() => this.#commit(contents, receipt, scratch));
  }

  /** The receipt comes first, so that no crash leaves an output without one. */
  async #commit(contents: Contents, receipt: Receipt, scratch: string): Promise<Result> {
    const { location, path } = this.intent;
    const { result: adopted, other } = await this.adopt(scratch);
    if (adopted) return adopted;

    const order = Math.max(receipt.order, other?.receipt?.order ?? 0);
    const previous = other?.key === contents.bytes ? other.receipt : undefined;
    await writeReceipt(path, { ...receipt, order, previous }, scratch);
    if (other) {
      await moveOver(contents, path, scratch);
      for (const { result } of other.receipts)
        if (result.bytes !== contents.bytes) await removeReceipt(path, result.bytes);
    } else if (!(await moveIfFree(contents, path))) {
      // Something outside this fleet came in between.
      const { result } = await this.check();
      if (result) return result;
      throw new FleetError("STORAGE_FAILED", `${location} appeared while it was being published`);
    }
    await flushFolder(this.disk);
    // A file that was linked into place is still staged too, and an empty staging folder is the quickest to remove.
    await unlink(contents.path).catch(() => {});
    return receipt.result;
  }

  protected async look(): Promise<OnDisk | undefined> {
    const { location, path, isFolder, sources } = this.intent;
    if (sources.some((source) => source.stats && isInside(source.path, path))) throw isTheInput(location);
    const contents = await readContents(path);
    if (!contents) return undefined;
    // Unlike the contents, this follows a link.
    const stats = await stat(path).catch(() => undefined);
    if (stats && sources.some((source) => stats.ino === source.stats?.ino && stats.dev === source.stats.dev))
      throw isTheInput(location);
    if (stats && stats.isDirectory() !== isFolder)
      throw outputExists(location, isFolder ? "is not a folder" : "is a folder");
    if (contents.files.length === 0) return undefined;

    const receipt = await findReceipt(contents);
    const receipts = receipt ? [receipt] : contents.isFolder ? await receiptsOf(path) : [];
    return {
      receipt,
      receipts,
      key: contents.bytes,
      appearance: appearanceOf(contents),
      files: contents.isFolder ? contents.files : [],
      made: receipts.flatMap(({ files = [] }) => files),
      removes: contents.files.map((name) => join(path, name)),
    };
  }

  protected readText(name: string): Promise<string> {
    return readFile(join(this.path, name), "utf8");
  }

  protected readKeptNote(): Promise<KeptNote | undefined> {
    return readRecord(this.path, "kept");
  }

  protected writeRecord(key: string | number, record: object, scratch: string): Promise<void> {
    return writeRecord(this.path, key, record, scratch);
  }
}
