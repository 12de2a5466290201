import { LeftAlone } from "@ffleet/job";
import type { Mover, Stage } from "../../backend.ts";
import { Destination, type Existing } from "../../destination.ts";
import { type Intent, indexOf } from "../../intent.ts";
import type { KeptNote } from "../../kept.ts";
import { isTheInput } from "../../rules.ts";
import type { Holder } from "../../staging.ts";
import type { Scratch } from "../scratch.ts";
import type { S3 } from "./client.ts";
import { headUrl, isInOutputVersion, receiptUrl } from "./layout.ts";
import { type Published, readPublished } from "./published.ts";
import { S3Stage } from "./stage.ts";

/** A folder of someone else's files has nothing published. */
type InBucket = Existing & Partial<Published>;

/** An output's name in a bucket. The intent's `path` is its URL. */
export class S3Destination extends Destination<InBucket> {
  readonly lockName = this.intent.path;
  readonly disk: string;
  readonly s3: S3;
  readonly scratch: Scratch;

  constructor(intent: Intent, location: string, s3: S3, scratch: Scratch) {
    super(intent, location);
    this.disk = scratch.disk;
    this.s3 = s3;
    this.scratch = scratch;
  }

  stage(holder: Holder, mover: Mover): Stage {
    return new S3Stage(this, holder, mover);
  }

  protected async look(): Promise<InBucket | undefined> {
    const { intent, s3 } = this;
    const { location, path, isFolder, sources, replaces } = intent;
    if (replaces)
      throw new LeftAlone("it is not a local file, so its original could not be kept", { isLasting: false });
    if (sources.some(({ url }) => url === path || (isFolder && url?.startsWith(`${path}/`))))
      throw isTheInput(location);

    const published = await readPublished(s3, path, intent);
    const { outputVersion = "", files = [], made = [] } = published ?? {};
    const names = isFolder && !outputVersion ? await s3.names(`${path}/`) : [];
    // Consoles show an empty folder by an object whose name ends in a slash.
    const foreign = names.filter((name) => !isInOutputVersion(name) && !/(^|\/)$/.test(name));
    if (!published && foreign.length === 0) return undefined;
    return {
      ...published,
      files: [indexOf(intent), ...foreign, ...files],
      made,
      removes: published ? [headUrl(path, intent), ...files.map((name) => `${path}/${name}`)] : [],
      key: outputVersion,
    };
  }

  protected async readText(name: string): Promise<string> {
    return (await this.s3.readText(`${this.intent.path}/${name}`)) ?? "";
  }

  protected readKeptNote(): Promise<KeptNote | undefined> {
    return this.s3.readJson(receiptUrl(this.intent.path, "kept"));
  }

  protected writeRecord(key: string, record: object): Promise<void> {
    return this.s3.putJson(receiptUrl(this.intent.path, key), record);
  }
}
