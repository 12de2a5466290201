import type { VideoStream } from "./facts.ts";
import { contentOf, firstBox, layouts } from "./layouts.ts";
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
async function exifOffset(read: ReadAt, size: number, container: string): Promise<number | undefined> {
  if (container === "tiff_pipe") return 0;
  const [from, layout] = container === "png_pipe" ? [8, layouts.png] : [12, layouts.riff];
  const mayHaveExif = container === "png_pipe" || container === "webp_pipe";
  const exif =
    mayHaveExif && (await firstBox(read, { from, to: size }, layout, ({ type }) => /exif/i.test(type)));
  // Some writers begin it as in a JPEG.
  return exif ? exif.from + (String(await contentOf(read, exif, 4)) === "Exif" ? 6 : 0) : undefined;
}

/** A still's EXIF orientation, unless it is upright. */
export async function readOrientation(
  read: ReadAt,
  size: number,
  container: string,
): Promise<number | undefined> {
  const start = await exifOffset(read, size, container);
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
