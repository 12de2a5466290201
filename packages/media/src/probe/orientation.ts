import type { VideoStream } from "./facts.ts";
import type { ReadAt } from "./promised-size.ts";

// ffmpeg turns a JPEG by its EXIF orientation. Until version 8 it does not turn a WebP, PNG or TIFF.

const orientationTag = 0x112;

/** The filters that put a picture upright, for orientations 2 to 8. */
const turns = [
  ["hflip"],
  ["hflip", "vflip"],
  ["vflip"],
  ["transpose=cclock_flip"],
  ["transpose=clock"],
  ["transpose=clock_flip"],
  ["transpose=cclock"],
];

export function turningFilters({ orientation = 1 }: VideoStream): string[] {
  return turns[orientation - 2] ?? [];
}

/** Where a file's EXIF data begins, which has the form of a TIFF file. */
async function exifOffset(read: ReadAt, container: string): Promise<number | undefined> {
  if (container === "tiff_pipe") return 0;
  const isPng = container === "png_pipe";
  if (!isPng && container !== "webp_pipe") return undefined;
  for (let offset = isPng ? 8 : 12, step = 0; step < 20_000; step++) {
    const head = Buffer.from(await read(offset, 14));
    if (head.length < 14) return undefined;
    const name = isPng ? head.toString("latin1", 4, 8) : head.toString("latin1", 0, 4);
    // Some writers begin it as in a JPEG.
    if (name.toUpperCase() === "EXIF") return offset + (head.toString("latin1", 8, 12) === "Exif" ? 14 : 8);
    const length = isPng ? head.readUInt32BE() : head.readUInt32LE(4);
    offset += isPng ? 12 + length : 8 + length + (length % 2);
  }
  return undefined;
}

/** A still's EXIF orientation, unless it is upright. */
export async function readOrientation(read: ReadAt, container: string): Promise<number | undefined> {
  const start = await exifOffset(read, container);
  const head = start === undefined ? undefined : Buffer.from(await read(start, 8));
  if (start === undefined || head?.length !== 8) return undefined;
  const number = (bytes: Buffer, at: number, size: number) =>
    head[0] === 0x49 ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  // Entries are sorted by their tags, and few come before this one.
  const entries = Buffer.from(await read(start + number(head, 4, 4), 2 + 12 * 32));
  for (let at = 2; at + 12 <= entries.length && at < 12 * number(entries, 0, 2); at += 12) {
    const value = number(entries, at + 8, 2);
    if (number(entries, at, 2) === orientationTag) return turns[value - 2] && value;
  }
  return undefined;
}
