import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { S3 as Client, S3ServiceException } from "@aws-sdk/client-s3";
import type { Settings } from "@ffleet/settings";
import { hasStatus, networkReason, type Origin, Refusal, unlessMissing, type Version } from "../origin.ts";
import { connect } from "./connect.ts";

/** With the client's backoff, which is a fraction of a second in all, and some seconds for throttling. */
const tries = 4;

/** R2 and Google's store take one write to a key in this long, and answer others with 429. */
export const writeGapMs = 1000;

export interface Stored extends Version {
  metadata: Record<string, string>;
}

export interface Headers {
  ContentType?: string;
  CacheControl?: string;
  Metadata?: Record<string, string>;
}

/** One version of an object in a versioned bucket, or a marker of its deletion. */
interface ObjectVersion {
  url: string;
  id: string;
  isLatest: boolean;
}

/** A multipart upload. Nothing of it shows until it is completed, and once it is aborted it cannot be. */
export interface Upload {
  url: string;
  id: string;
}

function address(url: string): { Bucket: string; Key: string } {
  const [, Bucket = "", Key = ""] = /^s3:\/\/([^/]+)\/?(.*)$/s.exec(url) ?? [];
  return { Bucket, Key };
}

function checked(Body: Uint8Array) {
  return { Body, ContentMD5: createHash("md5").update(Body).digest("base64") };
}

/** Keeps only an error's name: a store's own words may quote the access key or the signature. */
function refusalOf(what: string, error: unknown): Refusal {
  const { name = "refused", $metadata }: Partial<S3ServiceException> = error instanceof Error ? error : {};
  if ($metadata?.httpStatusCode !== undefined) return new Refusal(what, name, $metadata.httpStatusCode);
  if (name !== "CredentialsProviderError") return new Refusal(what, networkReason(error));
  return new Refusal(what, "no credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
}

function answerOf<T>(what: string, sent: Promise<T>): Promise<T> {
  return sent.catch((error: unknown) => Promise.reject(refusalOf(what, error)));
}

/** As `answerOf`, for a change to a key that another may just have changed. The client's own backoff is too short. */
async function answerToWrite<T>(what: string, send: () => Promise<T>, triesLeft = 3): Promise<T> {
  return answerOf(what, send()).catch(async (error: unknown) => {
    if (!hasStatus(error, 429) || triesLeft === 1) throw error;
    await sleep(writeGapMs);
    return answerToWrite(what, send, triesLeft - 1);
  });
}

/** XML cannot hold every character that a key can, so listings are asked to encode them. */
function listedKey(key: string, encoding: string | undefined): string {
  return encoding === "url" ? decodeURIComponent(key.replaceAll("+", " ")) : key;
}

/** Objects outside a versioned bucket have no id, or this one. */
function versionId(id: string | undefined): string | undefined {
  return id === "null" ? undefined : id;
}

/** The requests that ffleet makes of S3, by `s3://` URL. Each rejects with a `Refusal`. */
export class S3 implements Origin {
  readonly #client: Client;
  readonly #impatient: Client;
  /** The buckets whose store has no versions, as R2, or whose versions these credentials may not list. */
  readonly #unlisted = new Set<string>();

  constructor(settings: Settings) {
    this.#client = connect(settings, tries);
    this.#impatient = connect(settings, 2);
  }

  async ping(root: string): Promise<void> {
    const { Bucket, Key } = address(root);
    const input = { Bucket, Prefix: Key && `${Key}/`, MaxKeys: 1 };
    await this.#impatient
      .listObjectsV2(input, { abortSignal: AbortSignal.timeout(8000) })
      .catch((error: unknown) => {
        const refusal = refusalOf(`listing ${root}`, error);
        // The store knows who is asking. A root that holds only inputs need not be listed.
        if (refusal.reason !== "AccessDenied") throw refusal;
      });
  }

  async stat(url: string, abortSignal?: AbortSignal): Promise<Stored> {
    const head = await answerOf(`reading ${url}`, this.#client.headObject(address(url), { abortSignal }));
    return { url, bytes: head.ContentLength ?? 0, tag: head.ETag ?? "", metadata: head.Metadata ?? {} };
  }

  async read({ url, tag }: Version, from: number, to: number, abortSignal: AbortSignal): Promise<Readable> {
    const input = { ...address(url), Range: `bytes=${from}-${to - 1}`, IfMatch: tag };
    const answer = await answerOf(`reading ${url}`, this.#client.getObject(input, { abortSignal }));
    const { Body: body, ETag, ContentRange = "bytes 0-" } = answer;
    if (!(body instanceof Readable)) throw new Refusal(`reading ${url}`, "the answer has no body");
    // Not every store honours the condition.
    if (ETag === tag && ContentRange.startsWith(`bytes ${from}-`)) return body;
    body.destroy();
    throw new Refusal(`reading ${url}`, "the object has changed", 412);
  }

  /** Undefined if it is not there. */
  readText(url: string): Promise<string | undefined> {
    const reading = this.#client.getObject(address(url)).then(({ Body }) => Body?.transformToString());
    return answerOf(`reading ${url}`, reading).catch(unlessMissing);
  }

  /** Undefined if it is not there, or is not JSON. */
  async readJson<T>(url: string): Promise<T | undefined> {
    const text = await this.readText(url);
    try {
      return JSON.parse(text ?? "");
    } catch {
      return undefined;
    }
  }

  /** Returns the new version's id, in a versioned bucket. */
  async put(url: string, body: Uint8Array, headers: Headers, abortSignal?: AbortSignal) {
    const input = { ...address(url), ...checked(body), ...headers };
    const send = () => this.#client.putObject(input, { abortSignal });
    return versionId((await answerToWrite(`writing ${url}`, send)).VersionId);
  }

  async putJson(url: string, value: unknown): Promise<void> {
    await this.put(url, Buffer.from(JSON.stringify(value)), { ContentType: "application/json" });
  }

  async delete(url: string, VersionId?: string): Promise<void> {
    const send = () => this.#client.deleteObject({ ...address(url), VersionId });
    await answerToWrite(`deleting ${url}`, send).catch(unlessMissing);
  }

  /** Of the objects whose URLs begin with `prefix`. None, if the bucket has none or does not tell. */
  async versions(prefix: string): Promise<ObjectVersion[]> {
    const { Bucket, Key: Prefix } = address(prefix);
    const versions: ObjectVersion[] = [];
    let marker = {};
    while (!this.#unlisted.has(Bucket)) {
      const sent = this.#client.listObjectVersions({ Bucket, Prefix, EncodingType: "url", ...marker });
      const page = await answerOf(`listing ${prefix}`, sent).catch((error: unknown) => {
        if (!hasStatus(error, 400, 403, 405, 501)) throw error;
        this.#unlisted.add(Bucket);
      });
      if (!page) break;
      const { Versions = [], DeleteMarkers = [] } = page;
      for (const { Key = "", VersionId, IsLatest } of [...Versions, ...DeleteMarkers]) {
        const [id, url] = [versionId(VersionId), `s3://${Bucket}/${listedKey(Key, page.EncodingType)}`];
        if (id && url.startsWith(prefix)) versions.push({ url, id, isLatest: IsLatest === true });
      }
      if (!page.IsTruncated || !page.NextKeyMarker) break;
      marker = {
        KeyMarker: listedKey(page.NextKeyMarker, page.EncodingType),
        VersionIdMarker: page.NextVersionIdMarker,
      };
    }
    return versions;
  }

  /** The objects whose URLs begin with `prefix`, each by the rest of its URL. */
  async *list(prefix: string): AsyncGenerator<{ name: string; bytes: number }> {
    const { Bucket, Key: Prefix } = address(prefix);
    let ContinuationToken: string | undefined;
    do {
      const sent = this.#client.listObjectsV2({ Bucket, Prefix, ContinuationToken, EncodingType: "url" });
      const page = await answerOf(`listing ${prefix}`, sent);
      for (const { Key = "", Size = 0 } of page.Contents ?? [])
        yield { name: listedKey(Key, page.EncodingType).slice(Prefix.length), bytes: Size };
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  }

  async names(prefix: string): Promise<string[]> {
    const names = [];
    for await (const { name } of this.list(prefix)) names.push(name);
    return names;
  }

  async begin(url: string, headers: Headers): Promise<Upload> {
    const sent = this.#client.createMultipartUpload({ ...address(url), ...headers });
    return { url, id: (await answerOf(`writing ${url}`, sent)).UploadId ?? "" };
  }

  /** Returns the part's tag. Parts count from 1. */
  async putPart({ url, id }: Upload, PartNumber: number, body: Uint8Array, abortSignal: AbortSignal) {
    const input = { ...address(url), UploadId: id, PartNumber, ...checked(body) };
    return (await answerOf(`writing ${url}`, this.#client.uploadPart(input, { abortSignal }))).ETag ?? "";
  }

  /** `over` is the tag of the object that it may replace. Returns false if another is there. */
  async complete({ url, id }: Upload, tags: string[], over: string | undefined): Promise<boolean> {
    const Parts = tags.map((ETag, index) => ({ ETag, PartNumber: index + 1 }));
    const send = (condition = {}) => {
      const input = { ...address(url), UploadId: id, MultipartUpload: { Parts }, ...condition };
      return answerToWrite(`writing ${url}`, () => this.#client.completeMultipartUpload(input));
    };
    try {
      await send(over === undefined ? { IfNoneMatch: "*" } : { IfMatch: over }).catch((error: unknown) => {
        // Backblaze's store (501) and Google's (400) have no such condition, so the caller's look a moment ago has to do.
        if (hasStatus(error, 501) || (error instanceof Refusal && error.reason === "NotImplemented"))
          return send();
        // DigitalOcean's store and some releases of Ceph compare the tag without its quotes.
        if (over?.startsWith('"') && hasStatus(error, 412)) return send({ IfMatch: over.slice(1, -1) });
        throw error;
      });
      return true;
    } catch (error) {
      if (hasStatus(error, 409, 412)) return false;
      throw error;
    }
  }

  async abort({ url, id }: Upload): Promise<void> {
    const sent = this.#client.abortMultipartUpload({ ...address(url), UploadId: id });
    await answerOf(`aborting the upload of ${url}`, sent).catch(unlessMissing);
  }

  /** The first thousand open uploads whose URLs begin with `prefix`. */
  async uploads(prefix: string): Promise<Upload[]> {
    const { Bucket, Key: Prefix } = address(prefix);
    const sent = this.#client.listMultipartUploads({ Bucket, Prefix });
    const { Uploads = [] } = await answerOf(`listing the uploads to ${prefix}`, sent);
    return Uploads.map(({ Key, UploadId = "" }) => ({ url: `s3://${Bucket}/${Key}`, id: UploadId }));
  }

  /** In order. Undefined once the upload has been completed or aborted. */
  async partTags({ url, id }: Upload): Promise<string[] | undefined> {
    const tags: string[] = [];
    for (let PartNumberMarker: string | undefined; ; PartNumberMarker = String(tags.length)) {
      const sent = this.#client.listParts({ ...address(url), UploadId: id, PartNumberMarker });
      const page = await answerOf(`listing the upload of ${url}`, sent).catch(unlessMissing);
      tags.push(...(page?.Parts ?? []).map(({ ETag = "" }) => ETag));
      if (!page?.IsTruncated) return page && tags;
    }
  }
}
