import { createReadStream } from "node:fs";
import { open, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import {
  coverFiles,
  extractCoverCommand,
  isCopyablePicture,
  type Source,
  type VideoStream,
} from "@ffleet/media";
import { stripPicture } from "../picture/strip.ts";

/** Where `wanted` lies in a file that may be too large to hold. */
async function offsetOf(path: string, wanted: Buffer): Promise<number | undefined> {
  let window = Buffer.alloc(0);
  let end = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: Math.max(2 ** 20, wanted.length) })) {
    window = Buffer.concat([window.subarray(-wanted.length), chunk]);
    end += chunk.length;
    const at = window.indexOf(wanted);
    if (at >= 0) return end - window.length + at;
  }
  return undefined;
}

async function stripInPlace(
  tools: Tools,
  output: Source,
  stream: VideoStream,
  folder: string,
): Promise<void> {
  const extracted = join(folder, coverFiles.picture);
  await tools.ffmpeg(extractCoverCommand({ source: output, stream, isCopied: true }), { cwd: folder });
  const picture = await readFile(extracted);
  await rm(extracted);
  // Decoders stop at a picture's end, so zeros after it keep every size and offset in the file true.
  const stripped = Buffer.concat([stripPicture(picture)], picture.length);
  if (stripped.equals(picture)) return;
  const offset = await offsetOf(output.path, picture);
  if (offset === undefined)
    throw new FleetError(
      "VERIFY_FAILED",
      "the output holds a picture whose private metadata cannot be removed",
    );
  const file = await open(output.path, "r+");
  await file.write(stripped, 0, stripped.length, offset).finally(() => file.close());
}

/** Removes the private metadata of the pictures in a finished file, and leaves the rest as its muxer wrote it. */
export async function stripPictures(tools: Tools, output: Source, folder: string): Promise<void> {
  for (const stream of output.facts.streams.filter(isCopyablePicture))
    await stripInPlace(tools, output, stream, folder);
}
