import { writeFile } from "node:fs/promises";
import { contentTypeOf, extensionOf, FleetError } from "@ffleet/job";
import { unlessMissing } from "../remote/origin.ts";
import { withRetries } from "../remote/retries.ts";
import type { S3 } from "../remote/s3/client.ts";
import { removeAll } from "../remote/s3/erase.ts";
import { inFlight, partBytesFor } from "../remote/s3/upload.ts";
import { openNameless } from "../remote/scratch.ts";
import { stagingLocation } from "../staging.ts";
import type { StagedUpload, StoredFile, UploadName } from "./stored-file.ts";

export { S3 } from "../remote/s3/client.ts";

/** In the published object's metadata, which tells an upload whose answer was lost that it has been completed. */
const uploadField = "ffleet-upload";

/** What has come is kept whether or not its sender is still there. */
const { signal: never } = new AbortController();

/** The buffers of parts that have been sent. A new one for each would pile up until a full collection. */
const spares: Buffer[] = [];

/** A multipart upload. A store takes no short part but the last, so the bytes after the last whole one are a _tail_. */
function stagedUpload(
  s3: S3,
  url: string,
  scratch: string,
  { id, bytes, handle = "" }: UploadName,
): StagedUpload {
  const upload = { url, id: handle };
  const partBytes = partBytesFor(bytes);
  const tails = `${stagingLocation(url, `upload-${id}`)}/`;
  const head = (url: string) => s3.stat(url).catch(unlessMissing);
  const isPublished = async () => (await head(url))?.metadata[uploadField] === id;

  return {
    async received() {
      const tags = await s3.partTags(upload);
      if (!tags) return (await isPublished()) ? bytes : undefined;
      return Math.min(bytes, tags.length * partBytes + ((await head(tails + tags.length))?.bytes ?? 0));
    },

    async append(chunks, offset) {
      let [index, filled] = [Math.floor(offset / partBytes), offset % partBytes];
      if (offset === bytes) return;
      const wanted = () => Math.min(partBytes, bytes - index * partBytes);
      let tail = filled > 0 ? await s3.stat(tails + index) : undefined;
      if (tail && tail.bytes < filled)
        throw new FleetError("STORAGE_FAILED", "another request has changed the upload");
      // A part waits here until it is whole, so that slow senders hold no memory.
      const spool = await openNameless(scratch);
      const send = (put: (body: Buffer) => Promise<unknown>) =>
        inFlight({ isUrgent: false }, async () => {
          const spare = spares.pop();
          const buffer = spare?.length === partBytes ? spare : Buffer.alloc(partBytes);
          await spool.read(buffer, 0, filled, 0);
          await withRetries(() => put(buffer.subarray(0, filled)), never);
          spares.push(buffer);
        });
      const keepTail = async () => {
        if (filled > (tail?.bytes ?? 0) && filled < wanted())
          await send((body) => s3.put(tails + index, body, {}));
      };
      try {
        if (tail) await writeFile(spool, await s3.read(tail, 0, filled, never));
        for await (const chunk of chunks) {
          for (let done = 0; done < chunk.length; ) {
            const length = Math.min(chunk.length - done, partBytes - filled);
            const { bytesWritten } = await spool.write(chunk, done, length, filled);
            [done, filled] = [done + bytesWritten, filled + bytesWritten];
            if (filled < wanted()) continue;
            await send((body) => s3.putPart(upload, index + 1, body, never));
            if (tail) await s3.delete(tail.url);
            [index, filled, tail] = [index + 1, 0, undefined];
          }
        }
      } finally {
        await keepTail().finally(() => spool.close());
      }
    },

    async publish(overwrite) {
      const [there, tags] = await Promise.all([head(url), s3.partTags(upload)]);
      if (!tags || (there && !overwrite)) return isPublished();
      if (tags.length === 0) tags.push(await s3.putPart(upload, 1, new Uint8Array(), never));
      return (await s3.complete(upload, tags, there?.tag)) || isPublished();
    },

    async remove() {
      await s3.abort(upload);
      await removeAll(s3, tails);
    },
  };
}

/** `url` has been checked against the roots. */
export function s3File(s3: S3, url: string, scratch: string): StoredFile {
  return {
    async find() {
      const found = await s3.stat(url).catch(unlessMissing);
      if (found)
        return { ...found, read: (from, to) => s3.read(found, from, to, new AbortController().signal) };
      return (await s3.list(`${url}/`).next()).done ? undefined : "folder";
    },

    remove: () => s3.delete(url),

    async beginUpload({ id }) {
      const headers = { ContentType: contentTypeOf(extensionOf(url)), Metadata: { [uploadField]: id } };
      return (await s3.begin(url, headers)).id;
    },

    upload: (upload) => stagedUpload(s3, url, scratch, upload),
  };
}
