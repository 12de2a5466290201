import type { Stats } from "node:fs";
import { chmod, mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { ignoring, LeftAlone, type Result } from "@ffleet/job";
import type { Guard } from "../backend.ts";
import { flushFolder } from "../contents.ts";
import type { Found } from "../destination.ts";
import type { HashedOutput } from "../hashed-output.ts";
import { LocalDestination } from "../local/destination.ts";
import { linkOrCopy, moveIfFree } from "../move.ts";
import { findOutput, isNamedAfter, type Receipt, writeReceipt } from "../receipts.ts";
import { receiptFor, skipped } from "../rules.ts";
import { assertUnchanged } from "../source.ts";
import { copyAttributes } from "./attributes.ts";
import { areLinked, lstatIfThere, originalsIn, purgeOriginal, shelve } from "./originals.ts";

const leftAlone = (reason: string) => new LeftAlone(reason, { isLasting: false });

/** The receipt of the file at `path`, if `shrink` has made that. */
export async function shrunkReceipt(path: string): Promise<Receipt | undefined> {
  const { receipt } = (await findOutput(path, { orReplacement: true })) ?? {};
  return receipt?.result.shrink && receipt;
}

/** Undefined unless `shrink` has made the file at `path`; else a test for the input that it came from. */
export async function shrunkFrom(path: string): Promise<((input: string) => boolean) | undefined> {
  const receipt = await shrunkReceipt(path);
  return receipt && ((input) => isNamedAfter(receipt, input));
}

/**
 * An output that takes its input's place, with the same name or another extension. The original gets its second name
 * in `.ffleet` before it loses its first, and the result arrives in one step, so a whole file is there at every instant.
 */
export class Replacement extends LocalDestination {
  /** The input's own name, which is not followed if it is a link. */
  readonly #input = join(this.disk, basename(this.intent.sources[0].location));

  override async check(): Promise<Found> {
    const own = await this.#findOwn();
    if (own) return { result: skipped(own), isReceiptDue: this.#input !== this.path, removes: [] };
    const result = await this.recall();
    if (result) return { result, isReceiptDue: false, removes: [] };
    await this.#assertReplaceable();
    return { isReceiptDue: true, removes: [] };
  }

  /** Ends a change of name that a crash has cut short. Or else it tries now what must not fail after hours of work. */
  override async adopt(scratch: string): Promise<{ result?: Result }> {
    const own = await this.#findOwn();
    if (own) {
      await this.#dropOldName();
      return { result: skipped(own) };
    }
    const trial = join(scratch, "owner");
    await writeFile(trial, "");
    await copyAttributes(this.#input, await stat(this.#input), trial).finally(() => rm(trial));
    return {};
  }

  override async publish(hashed: HashedOutput, scratch: string, guard: Guard): Promise<Result> {
    const { contents } = hashed;
    const [source] = this.intent.sources;
    const unplaced = await receiptFor(this.intent, hashed.result);
    const stats = await this.#assertReplaceable();
    // Reading the input has moved its time of access.
    stats.atimeMs = source.stats?.atimeMs ?? stats.atimeMs;
    const lacks = await copyAttributes(this.#input, stats, contents.path);
    const result = { ...hashed.result, warnings: [...hashed.result.warnings, ...lacks] };
    const { mtimeMs: modified } = await stat(contents.path);
    const receipt: Receipt = { ...unplaced, result, replaces: true, modified };

    const earlier = await originalsIn(this.disk);
    const draft = join(scratch, "original");
    const original = join(draft, basename(this.#input));
    await mkdir(draft, { recursive: true });
    if ((await linkOrCopy(this.#input, original)) === "copied") {
      // The copy has the original's permissions, which may forbid writing.
      await chmod(original, 0o600).catch(ignoring("EPERM", "ENOTSUP", "ENOSYS"));
      await copyAttributes(this.#input, stats, original);
    }

    return guard(async () => {
      await writeReceipt(this.path, receipt, scratch);
      await assertUnchanged(source);
      await shelve(draft, this.#input, { ...result, path: this.path });
      await assertUnchanged(source);
      if (this.#input === this.path) await rename(contents.path, this.path);
      else if (!(await moveIfFree(contents, this.path))) throw this.#nameTaken();
      await flushFolder(this.disk);
      await this.#dropOldName();
      // Only now, as a twin may be all that another job, which is about to replace the file, has kept of it.
      for (const twin of earlier.filter((one) => areLinked(stats, one.stats))) await purgeOriginal(twin);
      return result;
    });
  }

  /** Under its own name, any shrunk file counts, whatever the options: each encoding loses a little. */
  async #findOwn(): Promise<Receipt | undefined> {
    const receipt = await shrunkReceipt(this.path);
    if (!receipt || this.#input === this.path) return receipt;
    return (await this.#isShelved(receipt.result.sha256)) ? receipt : undefined;
  }

  /** Whether the input is kept as the original of the result with this hash. Without hard links, that is a copy. */
  async #isShelved(sha256: string): Promise<boolean> {
    const [source] = this.intent.sources;
    return (await originalsIn(this.disk)).some(
      ({ path, stats, result }) =>
        path === this.#input &&
        result.sha256 === sha256 &&
        stats.size === source.identity.bytes &&
        Math.floor(stats.mtimeMs) === source.identity.modified,
    );
  }

  async #dropOldName(): Promise<void> {
    if (this.#input === this.path || !(await this.intent.sources[0].isUnchanged())) return;
    await rm(this.#input);
    await flushFolder(this.disk);
  }

  #nameTaken(): LeftAlone {
    return leftAlone(
      `its container cannot hold the result, and another file is named ${basename(this.path)}`,
    );
  }

  async #assertReplaceable(): Promise<Stats> {
    const [source] = this.intent.sources;
    await assertUnchanged(source);
    const stats = await lstatIfThere(this.#input);
    if (!stats?.isFile() || stats.ino !== source.stats?.ino) throw leftAlone("it is a symbolic link");
    if (this.#input !== this.path && (await lstatIfThere(this.path))) throw this.#nameTaken();
    // A replacement that was cut short may have left a link of its own.
    const originals = stats.nlink > 1 ? await originalsIn(this.disk) : [];
    if (stats.nlink > 1 + originals.filter((one) => areLinked(stats, one.stats)).length)
      throw leftAlone(
        "it is hard-linked, so replacing it would free no space and part it from its other names",
      );
    return stats;
  }
}
