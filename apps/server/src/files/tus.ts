import { randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import { ReadableStream } from "node:stream/web";
import { FleetError, fileLocation, validate } from "@ffleet/job";
import type { UploadRecord } from "@ffleet/queue";
import { sha256 } from "@ffleet/storage";
import { DataStore, MemoryLocker, Server, Upload } from "@tus/server";
import bytes from "bytes";
import type { FastifyReply } from "fastify";
import * as z from "zod";
import type { Uploads } from "./uploads.ts";

/** Clients add names of their own, such as `filename`. */
const metadataOf = (metadata: unknown = {}) =>
  validate(
    z.object({
      location: fileLocation,
      overwrite: z.stringbool().default(false),
      resume: z.string().optional(),
    }),
    metadata,
    { at: ["Upload-Metadata"] },
  );

/** The uploads of one token, as the tus server wants them. */
class TokenUploads extends DataStore {
  override extensions = ["creation", "creation-with-upload", "termination", "expiration"];
  readonly #uploads: Uploads;
  readonly #token: UploadRecord["token"];

  constructor(uploads: Uploads, token: UploadRecord["token"]) {
    super();
    this.#uploads = uploads;
    this.#token = token;
  }

  override async create(upload: Upload): Promise<Upload> {
    const { location, overwrite } = metadataOf(upload.metadata);
    await this.#uploads.begin(upload.id, {
      location,
      overwrite,
      bytes: upload.size ?? 0,
      token: this.#token,
    });
    return upload;
  }

  override async getUpload(id: string): Promise<Upload> {
    const record = await this.#uploads.find(id, this.#token?.id);
    const offset = await this.#uploads.settle(id, record);
    // The library counts an upload's life from this date.
    const creation_date = new Date(record.expiresAt - this.#uploads.lifeMs).toISOString();
    return new Upload({
      id,
      size: record.bytes,
      offset,
      creation_date,
      metadata: { location: record.location },
    });
  }

  override async write(body: Readable, id: string, offset: number): Promise<number> {
    const record = await this.#uploads.find(id, this.#token?.id);
    // Were the body destroyed when storage fails, the library would report that in place of the cause.
    await this.#uploads.append(id, record, body.iterator({ destroyOnReturn: false }), offset);
    return this.#uploads.settle(id, record);
  }

  override remove(id: string): Promise<void> {
    return this.#uploads.cancel(id, this.#token?.id);
  }

  override getExpiration(): number {
    return this.#uploads.lifeMs;
  }
}

const locker = new MemoryLocker();

/** Answers one request of the tus protocol. */
export async function serveTus(uploads: Uploads, maxBytes: number, reply: FastifyReply): Promise<void> {
  const { raw, method, token: caller } = reply.request;
  const token = caller && { id: caller.id, folders: caller.folders };
  const server = new Server({
    path: "/v1/uploads",
    relativeLocation: true,
    datastore: new TokenUploads(uploads, token),
    maxSize: maxBytes,
    locker,
    // A request that another waits for has most likely lost its client.
    lockDrainTimeout: 100,
    namingFunction({ headers }, metadata) {
      const { resume = randomBytes(16).toString("hex"), ...asked } = metadataOf(metadata);
      return sha256(JSON.stringify([token?.id, asked, headers.get("upload-length"), resume])).slice(0, 32);
    },
    onResponseError(_, error) {
      if (!("status_code" in error)) throw error;
      const { status_code: status, body } = error;
      if (status === 409) throw new FleetError("WRONG_OFFSET", "expected the Upload-Offset that HEAD gives");
      // It is the client's mistake to use an extension that is not offered.
      if (status !== 413)
        throw Object.assign(new Error(body.trim()), { statusCode: status === 501 ? 400 : status });
      const limit = `at most ${bytes(maxBytes)} (FFLEET_MAX_UPLOAD)`;
      throw new FleetError("TOO_LARGE", `expected an upload of ${limit}, and no more than its Upload-Length`);
    },
  });
  // The library would use `Readable.toWeb`, which in Node 20 reads up to a gigabyte ahead of a slow disk or bucket.
  const body = method === "HEAD" ? undefined : ReadableStream.from(raw);
  const headers = Object.entries(raw.headers).map(([name, value]) => [name, String(value)]);
  const url = `http://fleet${raw.url?.split("?")[0]}`;
  const answer = await server.handleWeb(new Request(url, { method, headers, body, duplex: "half" }));
  await reply
    .status(answer.status)
    .headers(Object.fromEntries(answer.headers))
    .send((await answer.text()) || undefined);
}
