import { matroskaEnd } from "./ebml.ts";
import { hasAllSamples } from "./mp4-tracks.ts";
import { oggEnd } from "./ogg.ts";

/** Up to `length` bytes of a file; fewer at its end. */
export type ReadAt = (offset: number, length: number) => Promise<Uint8Array>;

const ascii = (bytes: Uint8Array, from: number) => String.fromCharCode(...bytes.subarray(from, from + 4));
const numberOf = (bytes: Uint8Array) => bytes.reduce((total, byte) => total * 256 + byte, 0);
const bigEndian = (bytes: Uint8Array, at: number, width = 4) => numberOf(bytes.subarray(at, at + width));
const littleEndian = (bytes: Uint8Array, at: number, width = 4) =>
  numberOf(bytes.subarray(at, at + width).toReversed());
const named =
  (...names: string[]) =>
  ({ head }: Chunk) =>
    names.includes(ascii(head, 0));
const padded = (length: number) => 8 + length + (length % 2);

export const isMp4 = (head: Uint8Array) => ["ftyp", "moov", "mdat", "wide"].includes(ascii(head, 4));
export const isMatroska = (head: Uint8Array) => bigEndian(head, 0) === 0x1a45dfa3;

/** Enough for any ordinary file's header. A fragmented MP4 with more boxes is left to the check of lengths. */
const maxSteps = 20_000;

interface Chunk {
  head: Uint8Array;
  from: number;
  to: number;
}

/** The first of a file's chunks from `from` on that is wanted. `spanOf` tells from its head how many bytes one takes. */
async function findChunk(
  read: ReadAt,
  size: number,
  from: number,
  spanOf: (head: Uint8Array) => number,
  isWanted: (chunk: Chunk) => boolean,
): Promise<Chunk | undefined> {
  for (let step = 0; step < maxSteps; step++) {
    const head = from + 8 <= size ? await read(from, 92) : undefined;
    const chunk = head && { head, from, to: from + spanOf(head) };
    if (!chunk || chunk.to < from + 8) return undefined;
    if (isWanted(chunk)) return chunk;
    from = chunk.to;
  }
  return undefined;
}

async function mp4End(read: ReadAt, size: number): Promise<number | undefined> {
  const spanOf = (head: Uint8Array) =>
    bigEndian(head, 0) === 1 ? bigEndian(head, 8, 8) : bigEndian(head, 0);
  const cut = await findChunk(read, size, 0, spanOf, ({ to }) => to > size);
  // Phones append trailers of their own, which are no boxes.
  if (!cut || !["mdat", "moov", "moof"].includes(ascii(cut.head, 4))) return undefined;
  // Some recorders overstate the media box. The index then tells whether every sample is there.
  return ascii(cut.head, 4) === "mdat" && (await hasAllSamples(read, size)) ? undefined : cut.to;
}

/** What ffmpeg, sox, arecord and others write when a pipe keeps them from going back to fill in the size. */
function isPlaceholder(length: number): boolean {
  return [2 ** 31, 2 ** 32, 0x7f000000].some((round) => Math.abs(length - round) <= 0x10000);
}

/** The end of the chunk that holds the samples of a WAV, RF64 or AIFF file. */
async function samplesEnd(read: ReadAt, size: number, isAiff: boolean): Promise<number | undefined> {
  const lengthOf = (head: Uint8Array) => (isAiff ? bigEndian : littleEndian)(head, 4);
  const find = (...names: string[]) =>
    findChunk(read, size, 12, (head) => padded(lengthOf(head)), named(...names));
  const [first, data] = [await find("ds64", "data", "SSND"), await find("data", "SSND")];
  if (!first || !data) return undefined;
  if (first.from < data.from) return data.from + 8 + littleEndian(first.head, 16, 8);
  const length = lengthOf(data.head);
  // Some writers count the header into the samples' size.
  return isPlaceholder(length) || length <= size ? undefined : data.from + 8 + length;
}

/** An AVI is one RIFF chunk or, beyond 1 GB, several. Some writers count a chunk's own header into its size. */
async function aviEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const spanOf = (head: Uint8Array) =>
    ascii(head, 0) === "RIFF" && !isPlaceholder(littleEndian(head, 4)) ? padded(littleEndian(head, 4)) : 0;
  const cut = await findChunk(read, size, 0, spanOf, ({ head, from }) => from + littleEndian(head, 4) > size);
  return cut && cut.from + 8 + littleEndian(cut.head, 4);
}

/** The size in an FLV file's metadata, if the file is smaller and ends inside a tag. */
async function flvEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const head = Buffer.from(await read(0, 4096));
  const key = "\0\x08filesize\0";
  const at = head.indexOf(key, 0, "latin1") + key.length;
  if (at < key.length || at + 8 > head.length) return undefined;
  const stated = head.readDoubleBE(at);
  if (!Number.isSafeInteger(stated) || stated <= size) return undefined;
  // Editors leave a stale size behind. A whole file ends with the length of its last tag, which repeats it.
  const length = numberOf(await read(size - 4, 4));
  const tag = length >= 11 && length <= size - 4 ? await read(size - 4 - length, 4) : undefined;
  return tag && bigEndian(tag, 1, 3) === length - 11 ? undefined : stated;
}

/** The end of the chunk that holds the samples of a Core Audio file. While it is recorded, that size is -1. */
async function cafEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const end = (await findChunk(read, size, 8, (head) => 12 + bigEndian(head, 4, 8), named("data")))?.to;
  return Number.isSafeInteger(end) ? end : undefined;
}

/** The size in an ASF file's properties, unless they say that it was written as a broadcast. */
async function asfEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const headerSize = littleEndian(await read(16, 8), 0, 8);
  const spanOf = (head: Uint8Array) => Math.max(24, littleEndian(head, 16, 8));
  const found = await findChunk(
    read,
    size,
    30,
    spanOf,
    ({ head, from }) => from >= headerSize || bigEndian(head, 0) === 0xa1dcab8c,
  );
  if (!found || found.from >= headerSize || (found.head[88] ?? 0) & 1) return undefined;
  // The stated size of the file includes an index, which holds no frames and which tools strip.
  const dataEnd = headerSize + littleEndian(await read(headerSize + 16, 8), 0, 8);
  return Math.min(dataEnd, littleEndian(found.head, 40, 8));
}

/** The end of a RealMedia file's packets. ffmpeg counts a few bytes too many, so its last packet is taken on trust. */
async function realMediaEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const data = await findChunk(read, size, 0, (head) => Math.max(8, bigEndian(head, 4)), named("DATA"));
  return data && data.to - 32;
}

/** AU and Wave64 state the size of their samples or of the file in one field, which a pipe leaves full of ones. */
function fieldEnd(head: Uint8Array, isAu: boolean): number | undefined {
  const length = isAu ? bigEndian(head, 8) : littleEndian(head, 16, 8);
  if (isPlaceholder(length) || !Number.isSafeInteger(length)) return undefined;
  return isAu ? bigEndian(head, 4) + length : length;
}

/**
 * How many bytes a file's own structure says that it has, where it says so. ffmpeg reads a file that was cut
 * short to its end and exits with 0, and for WAV even reports the shorter length as if it were meant.
 */
export async function promisedSize(read: ReadAt, size: number): Promise<number | undefined> {
  const head = await read(0, 24);
  if (isMp4(head)) return mp4End(read, size);
  if (isMatroska(head)) return matroskaEnd(read, size);
  if (ascii(head, 8) === "WAVE" && ascii(head, 0) !== "RIFX") return samplesEnd(read, size, false);
  if (/^AIF[FC]$/.test(ascii(head, 8))) return samplesEnd(read, size, true);
  if (ascii(head, 8) === "AVI ") return aviEnd(read, size);
  if (ascii(head, 0) === "FLV\x01") return flvEnd(read, size);
  if (ascii(head, 0) === "OggS") return oggEnd(read, size);
  if (ascii(head, 0) === "caff") return cafEnd(read, size);
  if (bigEndian(head, 0) === 0x3026b275) return asfEnd(read, size);
  if (ascii(head, 0) === ".RMF") return realMediaEnd(read, size);
  if ([".snd", "riff"].includes(ascii(head, 0))) return fieldEnd(head, ascii(head, 0) === ".snd");
  return undefined;
}
