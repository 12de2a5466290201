import { LeftAlone, type Result } from "@ffleet/job";
import type { Found, Mover, Output, Stage } from "../../backend.ts";
import { fingerprintOf, type Intent, indexOf } from "../../intent.ts";
import { type KeptNote, keptNote, recallKept } from "../../kept.ts";
import { unlistedFiles } from "../../playlists.ts";
import type { Receipt } from "../../receipts.ts";
import { assertNoStrangers, isKept, isTheInput, relabelled, renewed, skipped } from "../../rules.ts";
import type { Holder } from "../../staging.ts";
import type { Scratch } from "../scratch.ts";
import type { S3 } from "./client.ts";
import { headUrl, isInOutputVersion, receiptUrl } from "./layout.ts";
import { type Published, readPublished } from "./published.ts";
import { S3Stage } from "./stage.ts";

interface Inspection {
  /** This very output, and the receipt that it should have if that is another. */
  own?: { outputVersion: string; receipt: Receipt; renewal?: Receipt };
  /** Something else, which the job may replace. */
  other?: Published;
}

/** An output's name in a bucket. The intent's `path` is its URL. */
export class S3Output implements Output {
  readonly location: string;
  readonly lockName: string;
  readonly fingerprint: string;
  readonly disk: string;
  readonly intent: Intent;
  readonly #s3: S3;
  readonly #scratch: Scratch;

  constructor(s3: S3, scratch: Scratch, location: string, intent: Intent) {
    this.location = location;
    this.lockName = intent.path;
    this.fingerprint = fingerprintOf(intent);
    this.disk = scratch.disk;
    this.intent = intent;
    this.#s3 = s3;
    this.#scratch = scratch;
  }

  async check(): Promise<Found> {
    if (this.intent.replaces)
      throw new LeftAlone("it is not a local file, so its original could not be kept", { isLasting: false });
    const { own, other } = await this.inspect();
    const isReceiptDue = own?.renewal !== undefined;
    const { path } = this.intent;
    const removes = other
      ? [headUrl(path, this.intent), ...other.files.map((name) => `${path}/${name}`)]
      : [];
    const relabels = await relabelled(this.intent, other?.receipt);
    const readNote = () => this.#s3.readJson<KeptNote>(receiptUrl(path, "kept"));
    const result = own ? skipped(own.receipt) : await recallKept(this.intent, readNote);
    return { result, relabels, isReceiptDue, removes };
  }

  stage(holder: Holder, mover: Mover): Stage {
    return new S3Stage({ s3: this.#s3, scratch: this.#scratch, output: this, holder, mover });
  }

  async remember(reason: string): Promise<void> {
    await this.#s3.putJson(receiptUrl(this.intent.path, "kept"), await keptNote(this.intent, reason));
  }

  async renew({ outputVersion, receipt, renewal }: NonNullable<Inspection["own"]>): Promise<Result> {
    if (renewal) await this.#s3.putJson(receiptUrl(this.intent.path, outputVersion), renewal);
    return skipped(receipt);
  }

  /** Throws OUTPUT_EXISTS or SUPERSEDED if the job may not write. */
  async inspect(): Promise<Inspection> {
    const { intent } = this;
    const { location, path, isFolder, sources } = intent;
    if (sources.some(({ url }) => url === path || (isFolder && url?.startsWith(`${path}/`))))
      throw isTheInput(location);

    const other = await readPublished(this.#s3, path, intent);
    const { outputVersion, receipt } = other ?? {};
    const files = isFolder && !outputVersion ? await this.#foreignFiles() : [];
    if (!other && files.length === 0) return {};
    if ((await isKept(intent, receipt)) && outputVersion && receipt)
      return { own: { outputVersion, receipt, renewal: await renewed(intent, receipt) } };
    if (isFolder && !receipt) {
      const read = async (name: string) => (await this.#s3.readText(`${path}/${name}`)) ?? "";
      const index = indexOf(intent);
      const unlisted = await unlistedFiles([index, ...files, ...(other?.files ?? [])], index, read);
      const made = new Set(other?.made);
      assertNoStrangers(
        location,
        unlisted.filter((name) => !made.has(name)),
      );
    }
    return { other };
  }

  async #foreignFiles(): Promise<string[]> {
    const names = await this.#s3.names(`${this.intent.path}/`);
    // Consoles show an empty folder by an object whose name ends in a slash.
    return names.filter((name) => !isInOutputVersion(name) && !/(^|\/)$/.test(name));
  }
}
