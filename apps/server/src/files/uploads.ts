import { randomBytes } from "node:crypto";
import { assertInFolders, FleetError, hasCode, messageOf } from "@ffleet/job";
import { forgetUpload, readUpload, saveUpload, takeExpiredUpload, type UploadRecord } from "@ffleet/queue";
import type { StagedUpload } from "@ffleet/storage";
import type { ServerContext } from "../context.ts";
import { collecting } from "./collecting.ts";

type Asked = Pick<UploadRecord, "location" | "bytes" | "overwrite" | "token">;

const noSuchUpload = () => new FleetError("NOT_FOUND", "there is no such upload; it may have expired");

const exists = (location: string, remedy: string) =>
  new FleetError("OUTPUT_EXISTS", `${location} exists; ${remedy}`);

/** The life of an upload, from its first byte to its place in a root, or to its expiry. Any server can carry it on. */
export class Uploads {
  readonly lifeMs: number;
  readonly #context: ServerContext;

  constructor(context: ServerContext) {
    this.#context = context;
    this.lifeMs = context.settings.FFLEET_UPLOAD_EXPIRY * 1000;
  }

  /** An unfinished upload that has this id goes on. */
  async begin(id: string, asked: Asked): Promise<void> {
    const { files, store } = this.#context;
    const { location, bytes, overwrite, token } = asked;
    assertInFolders(location, token?.folders);
    const file = await files.at(location, "write", token?.folders);
    const there = await file.find();
    if (there === "folder") throw exists(location, "it is a folder, which an upload never replaces");
    if (there && !overwrite) throw exists(location, "set overwrite (--overwrite) to replace it");

    const earlier = await readUpload(store, id);
    if (
      earlier &&
      !earlier.isPublished &&
      (await this.#staged(earlier).then((it) => it.received())) !== undefined
    )
      return this.#renew(id, earlier);
    if (earlier) await this.#discard(id, earlier);
    const name = { id: randomBytes(12).toString("hex"), bytes };
    const staged = { ...name, handle: await file.beginUpload(name) };
    await this.#renew(id, { ...asked, staged, expiresAt: 0 }).catch(async (error: unknown) => {
      // Without a record, no sweep would find it.
      await file.upload(staged).remove();
      throw error;
    });
  }

  /** Another token's upload is as good as none. */
  async find(id: string, tokenId: string | undefined): Promise<UploadRecord> {
    const record = await readUpload(this.#context.store, id);
    if (!record || record.token?.id !== tokenId || record.expiresAt < Date.now()) throw noSuchUpload();
    return record;
  }

  /** The bytes that have come. A client takes all of them to mean that the file is there, so that is seen to first. */
  async settle(id: string, record: UploadRecord): Promise<number> {
    if (record.isPublished) return record.bytes;
    const staged = await this.#staged(record);
    const received = await staged.received();
    if (received === undefined) throw noSuchUpload();
    if (received < record.bytes) return received;
    if (!(await staged.publish(record.overwrite))) {
      await this.#discard(id, record);
      throw exists(record.location, "it was made while this upload was under way");
    }
    record.isPublished = true;
    await this.#renew(id, record);
    await staged.remove();
    return received;
  }

  async append(
    id: string,
    record: UploadRecord,
    chunks: AsyncIterable<Buffer>,
    offset: number,
  ): Promise<void> {
    if (record.isPublished) return;
    // One request may take longer than an upload may lie idle.
    const renewal = setInterval(
      () => void this.#renew(id, record).catch(() => {}),
      Math.min(this.lifeMs / 4, 60_000),
    );
    try {
      await this.#renew(id, record);
      await (await this.#staged(record)).append(collecting(chunks), offset);
    } finally {
      clearInterval(renewal);
    }
  }

  async cancel(id: string, tokenId: string | undefined): Promise<void> {
    await this.#discard(id, await this.find(id, tokenId));
  }

  /** Removes the uploads that have expired. */
  async sweep(): Promise<void> {
    const { store, log } = this.#context;
    for (let id = await takeExpiredUpload(store); id !== undefined; id = await takeExpiredUpload(store)) {
      const record = await readUpload(store, id);
      if (!record) await forgetUpload(store, id);
      else if (record.expiresAt <= Date.now())
        await this.#discard(id, record).catch((error: unknown) => {
          if (hasCode(error, "REDIS_UNREACHABLE")) throw error;
          log.warn(
            { location: record.location, cause: messageOf(error) },
            "an expired upload could not be removed",
          );
        });
    }
  }

  async #staged({ location, token, staged, bytes }: UploadRecord): Promise<StagedUpload> {
    return (await this.#context.files.at(location, "write", token?.folders)).upload({ ...staged, bytes });
  }

  #renew(id: string, record: UploadRecord): Promise<void> {
    record.expiresAt = Date.now() + this.lifeMs;
    return saveUpload(this.#context.store, id, record);
  }

  async #discard(id: string, record: UploadRecord): Promise<void> {
    await (await this.#staged(record)).remove();
    await forgetUpload(this.#context.store, id);
  }
}
