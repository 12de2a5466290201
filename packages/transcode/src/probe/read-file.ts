import { open } from "node:fs/promises";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode, messageOf } from "@ffleet/job";
import { isRelayed, type Patch, type ReadAt, type Readable } from "@ffleet/media";

/** Headers are read a few bytes at a time, and each read of a file is a trip to another thread. */
const blockBytes = 2 ** 14;

/** Lends a file to a reader of headers. */
export async function withFile<T>(path: string, use: (read: ReadAt, size: number) => Promise<T>): Promise<T> {
  const file = await open(path);
  try {
    const readAt: ReadAt = async (offset, length) => {
      const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
      return buffer.subarray(0, bytesRead);
    };
    let block: { from: number; bytes: Promise<Uint8Array> } | undefined;
    const read: ReadAt = async (offset, length) => {
      const from = offset - (offset % blockBytes);
      if (offset < 0 || offset + length > from + blockBytes) return readAt(offset, length);
      if (block?.from !== from) block = { from, bytes: readAt(from, blockBytes) };
      return (await block.bytes).slice(offset - from, offset - from + length);
    };
    return await use(read, (await file.stat()).size);
  } finally {
    await file.close();
  }
}

/** The same for a file that a job reads, be it on this host or remote. */
export function withInput<T>(
  tools: Tools,
  path: string,
  use: (read: ReadAt, size: number) => Promise<T>,
): Promise<T> {
  const remote = isRelayed(path) ? tools.relay?.file(path) : undefined;
  return remote ? use(remote.read, remote.size) : withFile(path, use);
}

/** Writes into a file what a reader of its headers finds to change. */
export async function patchFile(path: string, find: (made: Readable) => Promise<Patch[]>): Promise<void> {
  const patches = await withFile(path, (read, size) => find({ read, size }));
  const file = await open(path, "r+");
  try {
    for (const { position, bytes } of patches) {
      // A full disk may take some of the bytes before it refuses the rest.
      for (let done = 0; done < bytes.length; )
        done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    }
  } finally {
    await file.close();
  }
}

/** Gives a system's error in reading a file its code. `name` is what errors call the file. */
export function explainSystemError(error: unknown, name = "the input"): never {
  if (error instanceof FleetError) throw error;
  const gone = hasCode(error, "ENOENT") ? "INPUT_NOT_FOUND" : "STORAGE_FAILED";
  const code = hasCode(error, "EACCES", "EPERM", "EISDIR") ? "INPUT_UNREADABLE" : gone;
  throw new FleetError(code, `cannot read ${name}: ${messageOf(error)}`, { cause: error });
}
