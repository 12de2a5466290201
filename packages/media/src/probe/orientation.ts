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

/** A number in the byte order of some EXIF data, or 0 if it is not all there. */
function numberIn(exif: Buffer, bytes: Buffer, at: number, length: number): number {
  if (at + length > bytes.length) return 0;
  return exif[0] === 0x49 ? bytes.readUIntLE(at, length) : bytes.readUIntBE(at, length);
}

/** The orientation in the first directory of some EXIF data, unless it is upright. */
export function orientationIn(
  exif: Buffer,
  directory = exif.subarray(numberIn(exif, exif, 4, 4)),
): number | undefined {
  const number = (at: number, length: number) => numberIn(exif, directory, at, length);
  const entries = Array.from({ length: number(0, 2) }, (_, n) => 2 + 12 * n);
  const entry = entries.find((at) => number(at, 2) === orientationTag);
  // It should be a short, but some programs write a long.
  const orientation = entry && number(entry + 8, number(entry + 2, 2) === 4 ? 4 : 2);
  return orientation && turns[orientation - 2] ? orientation : undefined;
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
  if (start === undefined) return undefined;
  const head = await contentOf(read, { from: start, to: start + 8 });
  // Entries are sorted by their tags, and few come before this one.
  return orientationIn(
    head,
    await contentOf(read, { from: start + numberIn(head, head, 4, 4), to: Infinity }, 2 + 12 * 32),
  );
}
