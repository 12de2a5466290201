import { samplesEndOf } from "./boxes.ts";
import { oggEnd } from "./ogg.ts";

/** Up to `length` bytes of a file; fewer at its end. */
export type ReadAt = (offset: number, length: number) => Promise<Uint8Array>;

const ascii = (bytes: Uint8Array, from: number) => String.fromCharCode(...bytes.subarray(from, from + 4));
const bigEndian = (bytes: Uint8Array) => bytes.reduce((total, byte) => total * 256 + byte, 0);
const littleEndian = (bytes: Uint8Array) => bigEndian(bytes.toReversed());

/** Enough for any ordinary file's header. A fragmented MP4 with more boxes is left to the check of lengths. */
const maxSteps = 20_000;

async function mp4End(read: ReadAt, size: number): Promise<number | undefined> {
  for (let offset = 0, step = 0; offset + 8 <= size && step < maxSteps; step++) {
    const box = await read(offset, 16);
    const short = bigEndian(box.subarray(0, 4));
    const length = short === 1 ? bigEndian(box.subarray(8, 16)) : short;
    if (length < 8) return undefined;
    offset += length;
    if (offset <= size) continue;
    // Some recorders overstate the media box. The index then tells whether every sample is there.
    if (ascii(box, 4) === "mdat" && (await samplesEndOf(read, size)) <= size) return undefined;
    // Phones append trailers of their own, which are no boxes.
    return ["mdat", "moov", "moof"].includes(ascii(box, 4)) ? offset : undefined;
  }
  return undefined;
}

/** An EBML number: its first set bit gives its width. All ones means unknown, as a live recorder writes. */
function ebmlSize(bytes: Uint8Array, at: number): { next: number; value: number | undefined } {
  const first = bytes[at] ?? 0;
  const width = Math.clz32(first) - 23;
  const mask = 0xff >> width;
  const rest = bytes.subarray(at + 1, at + width);
  const isUnknown = (first & mask) === mask && rest.every((byte) => byte === 0xff);
  return { next: at + width, value: isUnknown ? undefined : bigEndian(Uint8Array.of(first & mask, ...rest)) };
}

const [cluster, cues] = [0x1f43b675, 0x1c53bb6b];

/** Whether a Matroska file reaches the index that follows its frames, and so has them all. */
async function reachesCues(read: ReadAt, from: number, size: number): Promise<boolean> {
  let hasFrames = false;
  for (let offset = from, step = 0; offset + 6 <= size && step < maxSteps; step++) {
    const head = await read(offset, 12);
    const width = Math.clz32(head[0] ?? 0) - 23;
    const id = bigEndian(head.subarray(0, width));
    if (id === cues && hasFrames) return true;
    hasFrames ||= id === cluster;
    const { next, value } = ebmlSize(head, width);
    if (width > 4 || value === undefined) return false;
    offset += next + value;
  }
  return false;
}

async function matroskaEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const head = await read(0, 256);
  const header = ebmlSize(head, 4);
  const segment = header.next + (header.value ?? 0);
  if (bigEndian(head.subarray(segment, segment + 4)) !== 0x18538067) return undefined;
  const { next, value } = ebmlSize(head, segment + 4);
  if (value === undefined || next + value <= size) return undefined;
  return (await reachesCues(read, next, size)) ? undefined : next + value;
}

/** What ffmpeg, sox, arecord and others write when a pipe keeps them from going back to fill in the size. */
function isPlaceholder(length: number): boolean {
  return [2 ** 31, 2 ** 32, 0x7f000000].some((round) => Math.abs(length - round) <= 0x10000);
}

/** The end of the chunk that holds the samples of a WAV, RF64 or AIFF file. */
async function samplesEnd(read: ReadAt, size: number, isAiff: boolean): Promise<number | undefined> {
  let wideLength: number | undefined;
  for (let offset = 12, step = 0; offset + 8 <= size && step < maxSteps; step++) {
    const chunk = await read(offset, 24);
    const name = ascii(chunk, 0);
    const length = (isAiff ? bigEndian : littleEndian)(chunk.subarray(4, 8));
    if (name === "ds64") wideLength = littleEndian(chunk.subarray(16, 24));
    if (name === "data" || name === "SSND") {
      if (wideLength !== undefined) return offset + 8 + wideLength;
      // Some writers count the header into the samples' size.
      return isPlaceholder(length) || length <= size ? undefined : offset + 8 + length;
    }
    offset += 8 + length + (length % 2);
  }
  return undefined;
}

/** An AVI is one RIFF chunk or, beyond 1 GB, several. */
async function aviEnd(read: ReadAt, size: number): Promise<number | undefined> {
  for (let offset = 0, step = 0; offset + 8 <= size && step < maxSteps; step++) {
    const chunk = await read(offset, 8);
    const length = littleEndian(chunk.subarray(4));
    if (ascii(chunk, 0) !== "RIFF" || isPlaceholder(length)) return undefined;
    // Some writers count the chunk's own header into its size.
    if (offset + length > size) return offset + 8 + length;
    offset += 8 + length + (length % 2);
  }
  return undefined;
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
  const length = bigEndian(await read(size - 4, 4));
  const tag = length >= 11 && length <= size - 4 ? await read(size - 4 - length, 4) : undefined;
  return tag && bigEndian(tag.subarray(1)) === length - 11 ? undefined : stated;
}

/** The end of the chunk that holds the samples of a Core Audio file. While it is recorded, that size is -1. */
async function cafEnd(read: ReadAt, size: number): Promise<number | undefined> {
  for (let offset = 8, step = 0; offset + 12 <= size && step < maxSteps; step++) {
    const chunk = await read(offset, 12);
    offset += 12 + bigEndian(chunk.subarray(4));
    if (ascii(chunk, 0) === "data") return Number.isSafeInteger(offset) ? offset : undefined;
  }
  return undefined;
}

/** The size in an ASF file's properties, unless they say that it was written as a broadcast. */
async function asfEnd(read: ReadAt): Promise<number | undefined> {
  const headerSize = littleEndian(await read(16, 8));
  for (let offset = 30, step = 0; offset < headerSize && step < maxSteps; step++) {
    const object = await read(offset, 92);
    if (bigEndian(object.subarray(0, 4)) === 0xa1dcab8c) {
      // The stated size of the file includes an index, which holds no frames and which tools strip.
      const dataEnd = headerSize + littleEndian(await read(headerSize + 16, 8));
      return (object[88] ?? 0) & 1 ? undefined : Math.min(dataEnd, littleEndian(object.subarray(40, 48)));
    }
    offset += Math.max(24, littleEndian(object.subarray(16, 24)));
  }
  return undefined;
}

/** The end of a RealMedia file's packets. ffmpeg counts a few bytes too many, so its last packet is taken on trust. */
async function realMediaEnd(read: ReadAt, size: number): Promise<number | undefined> {
  for (let offset = 0, step = 0; offset + 8 <= size && step < maxSteps; step++) {
    const chunk = await read(offset, 8);
    offset += Math.max(8, bigEndian(chunk.subarray(4)));
    if (ascii(chunk, 0) === "DATA") return offset - 32;
  }
  return undefined;
}

/** AU and Wave64 state the size of their samples or of the file in one field, which a pipe leaves full of ones. */
async function fieldEnd(read: ReadAt, isAu: boolean): Promise<number | undefined> {
  const head = await read(0, 24);
  const length = isAu ? bigEndian(head.subarray(8, 12)) : littleEndian(head.subarray(16));
  if (isPlaceholder(length) || !Number.isSafeInteger(length)) return undefined;
  return isAu ? bigEndian(head.subarray(4, 8)) + length : length;
}

/**
 * How many bytes a file's own structure says that it has, where it says so. ffmpeg reads a file that was cut
 * short to its end and exits with 0, and for WAV even reports the shorter length as if it were meant.
 */
export async function promisedSize(read: ReadAt, size: number): Promise<number | undefined> {
  const head = await read(0, 12);
  if (["ftyp", "moov", "mdat", "wide"].includes(ascii(head, 4))) return mp4End(read, size);
  if (bigEndian(head.subarray(0, 4)) === 0x1a45dfa3) return matroskaEnd(read, size);
  if (ascii(head, 8) === "WAVE" && ascii(head, 0) !== "RIFX") return samplesEnd(read, size, false);
  if (/^AIF[FC]$/.test(ascii(head, 8))) return samplesEnd(read, size, true);
  if (ascii(head, 8) === "AVI ") return aviEnd(read, size);
  if (ascii(head, 0) === "FLV\x01") return flvEnd(read, size);
  if (ascii(head, 0) === "OggS") return oggEnd(read, size);
  if (ascii(head, 0) === "caff") return cafEnd(read, size);
  if (bigEndian(head.subarray(0, 4)) === 0x3026b275) return asfEnd(read);
  if (ascii(head, 0) === ".RMF") return realMediaEnd(read, size);
  if ([".snd", "riff"].includes(ascii(head, 0))) return fieldEnd(read, ascii(head, 0) === ".snd");
  return undefined;
}
