import { open, readFile, stat } from "node:fs/promises";
import { FleetError } from "@ffleet/job";
import pLimit from "p-limit";
import type { Mover } from "../../backend.ts";
import { withRetries } from "../retries.ts";
import type { Headers, S3, Upload } from "./client.ts";

/** S3 takes up to 10,000 parts, each but the last of at least 5 MiB. */
export function partBytesFor(bytes: number): number {
  return Math.max(8 * 2 ** 20, Math.ceil(bytes / 10_000));
}

/** A body is held in memory, so that it can be sent again. These bound that for the whole process. */
const lanes = { urgent: pLimit(4), other: pLimit(4) };

/** A store, and whose bytes go there. */
export interface Sender {
  s3: S3;
  mover: Mover;
}

export function inFlight<T>({ isUrgent }: Pick<Mover, "isUrgent">, send: () => Promise<T>): Promise<T> {
  return lanes[isUrgent ? "urgent" : "other"](send);
}

/** Like `Promise.all` over a few at a time, but a failure is told only when nothing is still running. */
export async function severalAtOnce<Item, T>(
  items: Item[],
  task: (item: Item) => Promise<T>,
  count = 4,
): Promise<T[]> {
  const limit = pLimit(count);
  const failed = new AbortController();
  const tasks = items.map((item) =>
    limit(async () => {
      failed.signal.throwIfAborted();
      return task(item).catch((error: unknown) => {
        failed.abort(error);
        throw error;
      });
    }),
  );
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

/** Sends a file as the parts of an upload, and returns their tags. */
export async function sendParts(
  { s3, mover }: Sender,
  upload: Upload,
  path: string,
  signal: AbortSignal,
): Promise<string[]> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const partBytes = partBytesFor(size);
    const indexes = Array.from({ length: Math.ceil(size / partBytes) || 1 }, (_, index) => index);
    return await severalAtOnce(indexes, (index) =>
      inFlight(mover, async () => {
        signal.throwIfAborted();
        const body = Buffer.allocUnsafe(Math.min(partBytes, size - index * partBytes));
        const { bytesRead } = await file.read(body, 0, body.length, index * partBytes);
        if (bytesRead < body.length)
          throw new FleetError("STORAGE_FAILED", "the staged output was cut short");
        return withRetries(() => s3.putPart(upload, index + 1, body, signal), signal);
      }),
    );
  } finally {
    await file.close();
  }
}

/** Sends a file to a name that only ffleet writes to. */
export async function sendFile(
  sender: Sender,
  path: string,
  url: string,
  headers: Headers,
  signal: AbortSignal,
) {
  const { s3, mover } = sender;
  const { size } = await stat(path);
  if (size <= partBytesFor(size)) {
    return inFlight(mover, async () => {
      const body = await readFile(path);
      await withRetries(() => s3.put(url, body, headers, signal), signal);
    });
  }
  const upload = await s3.begin(url, headers);
  try {
    // If another host's copy came first, that is as good.
    if (await s3.complete(upload, await sendParts(sender, upload, path, signal), undefined)) return;
  } catch (error) {
    await s3.abort(upload).catch(() => {});
    throw error;
  }
  await s3.abort(upload);
  // A conflict, unlike a failed condition, does not mean that a copy is there.
  await s3.stat(url);
}
