import type { Result } from "@ffleet/job";
import type { Mover, Stage } from "./backend.ts";
import { fingerprintOf, type Intent, indexOf } from "./intent.ts";
import { type KeptNote, keptNote, recallKept } from "./kept.ts";
import { unlistedFiles } from "./playlists.ts";
import type { Receipt } from "./receipts.ts";
import { assertNoStrangers, isKept, relabelled, renewed, skipped } from "./rules.ts";
import type { Holder } from "./staging.ts";

/** What a job finds at its output. */
export interface Found {
  /** A `skip` result, if this very output is there, or the `keep` result of an earlier job. */
  result?: Result;
  /** The result of the output that the job is to replace, if that differs only in its labels. */
  relabels?: Result;
  /** Something must be written first, such as a newer receipt, which `adopt` does. */
  isReceiptDue: boolean;
  /** The files that go once a new output is verified, by path or URL. */
  removes: string[];
}

/** What is at an output's name. */
export interface Existing {
  /** The receipt that vouches for it as it is now. */
  receipt?: Receipt;
  /** What a receipt keeps of it, to know it again without reading it. */
  appearance?: Partial<Receipt>;
  /** A folder's files, and those of them that a receipt of an earlier state names. */
  files: string[];
  made: string[];
  removes: string[];
  /** What tells its receipt from the others of this name. */
  key: string | number;
}

/** The place that a job writes to, and the rules that hold for it in a folder and in a bucket alike. */
export abstract class Destination<There extends Existing = Existing> {
  readonly intent: Intent;
  /** As every host names it. */
  readonly location: string;
  /** A hash of the recipe and of the sources as they are now. It names the job's plan and its checkpoints. */
  readonly fingerprint: string;
  /** The same for all jobs that may be writing to this place, however their hosts name it. */
  abstract readonly lockName: string;
  /** A folder on the local disk where it is staged. */
  abstract readonly disk: string;

  constructor(intent: Intent, location: string) {
    this.intent = intent;
    this.location = location;
    this.fingerprint = fingerprintOf(intent);
  }

  abstract stage(holder: Holder, mover: Mover): Stage;
  /** Throws OUTPUT_EXISTS if what is there is, or holds, an input. */
  protected abstract look(): Promise<There | undefined>;
  /** A file of the folder that is there. */
  protected abstract readText(name: string): Promise<string>;
  protected abstract readKeptNote(): Promise<KeptNote | undefined>;
  /** Writes a receipt, or with the key "kept" a note. `scratch` is the holder's staging folder. */
  protected abstract writeRecord(
    key: string | number,
    record: Receipt | KeptNote,
    scratch: string,
  ): Promise<void>;

  /** Writes nothing. Throws OUTPUT_EXISTS or SUPERSEDED if the job may not write. */
  async check(): Promise<Found> {
    const { own, renewal, other } = await this.#inspect();
    return {
      result: own ? skipped(own.receipt) : await this.recall(),
      relabels: await relabelled(this.intent, other?.receipt),
      isReceiptDue: renewal !== undefined,
      removes: other?.removes ?? [],
    };
  }

  /** A `skip` result if this very output is there, whose receipt it then brings up to date. Or else what is to be replaced. */
  async adopt(scratch: string): Promise<{ result?: Result; other?: There }> {
    const { own, renewal, other } = await this.#inspect();
    if (own && renewal) await this.writeRecord(own.key, renewal, scratch);
    return { result: own && skipped(own.receipt), other };
  }

  /** Has later jobs find that this one has left its input as it is. */
  async remember(reason: string, scratch: string): Promise<void> {
    await this.writeRecord("kept", await keptNote(this.intent, reason), scratch);
  }

  /** The `keep` result of an earlier job, if it holds for this one. */
  protected async recall(): Promise<Result | undefined> {
    const { mayKeep, force } = this.intent;
    return mayKeep && !force ? recallKept(this.intent, await this.readKeptNote()) : undefined;
  }

  /** `own` is this very output, with the `renewal` of its receipt if one is due. The job may replace an `other`. */
  async #inspect(): Promise<{ own?: There & { receipt: Receipt }; renewal?: Receipt; other?: There }> {
    const { intent } = this;
    const there = await this.look();
    if (!there) return {};
    const { receipt, appearance, files } = there;
    if ((await isKept(intent, receipt)) && receipt)
      return { own: { ...there, receipt }, renewal: await renewed(intent, receipt, appearance) };
    if (intent.isFolder && !receipt) {
      // The folder is someone else's, or has gained, lost or changed a file since it was made.
      const unlisted = await unlistedFiles(files, indexOf(intent), (name) => this.readText(name));
      const made = new Set(there.made);
      const strangers = unlisted.filter((name) => !made.has(name));
      assertNoStrangers(intent.location, strangers);
    }
    return { other: there };
  }
}
