import { createReadStream, type Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { FleetError, hasCode, messageOf, validate } from "@ffleet/job";
import * as z from "zod";

export const uploadOptions = z.strictObject({
  /** Replace a file that is at the location. */
  overwrite: z.boolean().optional(),
  /** The length of a stream. */
  bytes: z.number().optional(),
  /** Given how much has been sent, from 0 to 1. */
  onProgress: z.function({ input: [z.number()], output: z.void() }).optional(),
  /** Stops it. Uploading the same file again carries on from there. */
  signal: z.instanceof(AbortSignal).optional(),
});

export type UploadOptions = z.input<typeof uploadOptions>;

/** Bytes to upload. */
export interface UploadSource {
  bytes: number;
  /** The same for as long as a file is. A stream has none, and can be read only once, as a whole. */
  fingerprint?: string;
  read(from: number, to: number): AsyncIterable<Uint8Array>;
}

/** The files in a fleet's roots: by way of its server, or in memory for tests. It is given only what has been validated. */
export interface FileDriver {
  upload(source: UploadSource, location: string, options: UploadOptions): Promise<void>;
  link(request: { location: string; expires: number }): Promise<string>;
  deleteFile(location: string): Promise<void>;
  close(): void;
}

/** Holds back the last chunk until the source has ended as it should, so that a wrong upload is never complete. */
async function* checked(
  chunks: AsyncIterable<Uint8Array>,
  count: number,
  check: (hasCount: boolean) => Promise<void>,
): AsyncGenerator<Uint8Array> {
  const last: Uint8Array[] = [];
  for await (const chunk of chunks) {
    count -= Buffer.byteLength(chunk);
    if (count < 0) break;
    if (count > 0) yield chunk;
    else last.push(chunk);
  }
  await check(count === 0);
  yield* last;
}

async function fileSource(path: string): Promise<UploadSource> {
  const fingerprintOf = ({ size, mtimeMs, ino }: Stats) =>
    [hostname(), resolve(path), size, mtimeMs, ino].join();
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((error: unknown) => {
      if (hasCode(error, "ENOENT", "ENOTDIR"))
        throw new FleetError("INPUT_NOT_FOUND", `${path} does not exist`);
      throw new FleetError("INPUT_UNREADABLE", `${path} cannot be read: ${messageOf(error)}`);
    });
  if (!stats.isFile()) throw new FleetError("INPUT_UNREADABLE", `${path} is not a file`);
  const fingerprint = fingerprintOf(stats);
  async function check(hasCount: boolean): Promise<void> {
    if (!hasCount || (await stat(path).then(fingerprintOf, () => "")) !== fingerprint)
      throw new FleetError("INPUT_CHANGED", `${path} changed while it was being uploaded`);
  }
  return {
    bytes: stats.size,
    fingerprint,
    read: (start, to) => checked(createReadStream(path, { start, end: to - 1 }), to - start, check),
  };
}

export async function uploadSource(
  file: string | AsyncIterable<Uint8Array>,
  stated: unknown,
): Promise<UploadSource> {
  if (typeof file === "string") return fileSource(file);
  if (!(Symbol.asyncIterator in Object(file)))
    throw new FleetError("INVALID_JOB", "file: expected a path or a stream");
  const bytes = validate(z.int({ error: "expected the stream's length" }).min(0), stated, { at: ["bytes"] });
  async function check(hasCount: boolean): Promise<void> {
    if (!hasCount)
      throw new FleetError("INPUT_CHANGED", `the stream does not have the ${bytes} bytes that were stated`);
  }
  return { bytes, read: () => checked(file, bytes, check) };
}
