import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FleetError, messageOf, type Result } from "@ffleet/job";
import type { Checkpoints, Footprint, Guard, Mover, Stage } from "../../backend.ts";
import { hashListing } from "../../contents.ts";
import type { HashedOutput } from "../../hashed-output.ts";
import { indexOf } from "../../intent.ts";
import { fromAbove } from "../../playlists.ts";
import { receiptFor } from "../../rules.ts";
import { type Holder, isStale, stagingName } from "../../staging.ts";
import { hasStatus } from "../origin.ts";
import { fetchFolder, s3Checkpoints } from "./checkpoints.ts";
import type { S3, Upload } from "./client.ts";
import type { S3Destination } from "./destination.ts";
import { headUrl, outputVersionField, outputVersionOf, receiptUrl, stagingUrl } from "./layout.ts";
import { readPublished } from "./published.ts";
import { holderOf, type Note, noteName, reconcile, removeStaging, type Step } from "./staging.ts";
import { StreamCopy } from "./stream.ts";
import { type Sender, sendParts } from "./upload.ts";

/**
 * One holder's way to an output in a bucket. Even a small file goes up as a multipart upload, because the next
 * holder can abort that: a frozen worker that wakes has nothing left to complete.
 */
export class S3Stage implements Stage {
  readonly name: string;
  readonly checkpoints: Checkpoints;
  readonly #destination: S3Destination;
  readonly #holder: Holder;
  readonly #sender: Sender;
  readonly #s3: S3;
  readonly #url: string;
  readonly #outputVersion: string;
  readonly #index: string;
  readonly #notes = new Set<string>();
  #note: Note | undefined;
  #isAsking = false;
  #stream: StreamCopy | undefined;
  #showing: Promise<unknown> | undefined;

  constructor(destination: S3Destination, holder: Holder, mover: Mover) {
    const { s3, intent, fingerprint } = destination;
    this.name = stagingName(holder);
    this.#destination = destination;
    this.#holder = holder;
    this.#sender = { s3, mover };
    this.#s3 = s3;
    this.#url = intent.path;
    this.#outputVersion = outputVersionOf(this.name);
    this.#index = indexOf(intent);
    this.checkpoints = s3Checkpoints(this.#sender, this.#url, fingerprint);
  }

  async fence(): Promise<void> {
    for (const name of new Set((await this.#s3.names(stagingUrl(this.#url))).map(holderOf)))
      if (isStale(name, this.#holder)) await removeStaging(this.#s3, this.#url, name);
  }

  async open(): Promise<string> {
    // The first note also shows whether the job may write here, before it has encoded for hours.
    if (!this.#note) {
      await this.#write().catch((error: unknown) => {
        if (!hasStatus(error, 403)) throw error;
        this.#note = undefined;
        const { location } = this.#destination.intent;
        throw new FleetError("STORAGE_FAILED", `${location} cannot be written: ${messageOf(error)}`);
      });
    }
    return this.#destination.scratch.make(this.#outputVersion);
  }

  async show(playlist: string): Promise<string> {
    const starting = this.open().then((folder) => ({
      isPlayable: this.#copyOf(join(folder, dirname(playlist))).follow(),
    }));
    this.#showing = starting.catch(() => {});
    await (await starting).isPlayable;
    return `${this.#destination.location}/${this.#outputVersion}/${this.#index}`;
  }

  async copyPublished(): Promise<string> {
    const { outputVersion } = (await readPublished(this.#s3, this.#url, this.#destination.intent)) ?? {};
    return fetchFolder(this.#sender, `${this.#url}/${outputVersion}/`, join(await this.open(), "published"));
  }

  publish(hashed: HashedOutput, guard: Guard): Promise<Result> {
    return this.#sender.mover.transfer(async (signal) => {
      const { intent } = this.#destination;
      const { isFolder, files } = hashed.contents;
      await this.#showing;
      const { path, result } = isFolder
        ? await this.#sendStream(hashed, signal)
        : { path: hashed.contents.path, result: hashed.result };

      const scratch = await this.open();
      this.#isAsking = true;
      const headers = {
        ContentType: result.contentType,
        Metadata: { [outputVersionField]: this.#outputVersion },
      };
      const upload = await this.#s3.begin(headUrl(this.#url, intent), headers);
      this.#isAsking = false;
      await this.#write("upload", upload.id);
      const tags = await sendParts(this.#sender, upload, path, signal);
      const receipt = { ...(await receiptFor(intent, result)), files: isFolder ? files : undefined };
      await this.#s3.putJson(receiptUrl(this.#url, this.#outputVersion), receipt);
      return guard(() => this.#commit(upload, tags, result, scratch));
    });
  }

  /** Its checkpoints are in the bucket. */
  async footprint(): Promise<Footprint> {
    return {
      checkpoints: new Map(),
      stagedBytes: await this.#destination.scratch.bytesOf(this.#outputVersion),
    };
  }

  async remove(keepShown = false): Promise<void> {
    await this.#showing;
    await this.#stream?.stop();
    await this.#destination.scratch.remove(this.#outputVersion);
    if (!this.#note || keepShown) return;
    const remains = {
      holder: this.name,
      note: this.#note,
      notes: [...this.#notes],
      wasAsking: this.#isAsking,
    };
    await reconcile(this.#s3, this.#url, remains);
    this.#note = undefined;
  }

  #write(step?: Step, value?: string): Promise<void> {
    const { isFolder, index } = this.#destination.intent;
    const name = noteName(this.name, step);
    this.#notes.add(name);
    this.#note = { ...this.#note, ...(step && { [step]: value }), isFolder, index };
    return this.#s3.putJson(stagingUrl(this.#url) + name, this.#note);
  }

  #copyOf(folder: string): StreamCopy {
    const url = `${this.#url}/${this.#outputVersion}/`;
    return (this.#stream ??= new StreamCopy(this.#sender, folder, url, this.#index));
  }

  /** Sends the version's subfolder. Returns the playlist that is to lead there, and the facts of the two together. */
  async #sendStream({ contents, result }: HashedOutput, signal: AbortSignal) {
    const stream = this.#copyOf(contents.path);
    await stream.finish(signal);

    const master = await readFile(join(contents.path, this.#index), "utf8");
    const leading = fromAbove(this.#index, master, this.#outputVersion);
    const path = join(await this.open(), "leading");
    await writeFile(path, leading);
    const inner = contents.files.filter((name) => stream.isShown || name !== this.#index);
    const files = inner.map((name) => ({
      name: `${this.#outputVersion}/${name}`,
      path: join(contents.path, name),
    }));
    const bytes =
      result.bytes + Buffer.byteLength(leading) - (stream.isShown ? 0 : Buffer.byteLength(master));
    const sha256 = await hashListing([...files, { name: this.#index, path }], bytes);
    return { path, result: { ...result, bytes, sha256 } };
  }

  async #commit(upload: Upload, tags: string[], result: Result, scratch: string): Promise<Result> {
    const { intent } = this.#destination;
    const { result: adopted, other } = await this.#destination.adopt(scratch);
    if (adopted) return adopted;
    if (other?.outputVersion) await this.#write("replaces", other.outputVersion);

    let failure: unknown = new FleetError(
      "STORAGE_FAILED",
      `${intent.location} changed while it was being published`,
    );
    try {
      if (await this.#s3.complete(upload, tags, other?.tag)) {
        this.#note &&= { ...this.#note, upload: undefined };
        return result;
      }
    } catch (error) {
      failure = error;
    }
    // Something outside this fleet came in between, or the write was made and only its answer was lost.
    if ((await readPublished(this.#s3, this.#url, intent))?.outputVersion === this.#outputVersion)
      return result;
    const now = (await this.#destination.adopt(scratch)).result;
    if (!now) throw failure;
    return now;
  }
}
