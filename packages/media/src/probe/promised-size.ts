import { matroskaEnd } from "./ebml.ts";
import { type Box, firstBox, layouts } from "./layouts.ts";
import { hasAllSamples } from "./mp4-tracks.ts";
import { oggEnd } from "./ogg.ts";
import { wavChunks } from "./wav.ts";

/** Up to `length` bytes of a file; fewer at its end. */
export type ReadAt = (offset: number, length: number) => Promise<Uint8Array>;

/** So many bytes, with zeros for those that the file lacks. */
const bytesAt = async (read: ReadAt, at: number, length: number) =>
  Buffer.concat([await read(at, length)], length);

/** What ffmpeg, sox, arecord and others write when a pipe keeps them from going back to fill in the size. */
function isPlaceholder(length: number): boolean {
  return [2 ** 31, 2 ** 32, 0x7f000000].some((round) => Math.abs(length - round) <= 0x10000);
}

/** Some writers count a header into the size of what follows it, so up to `size` bytes of content are taken on trust. */
const isCut = ({ from, to }: Box, size: number) => to - from > size && !isPlaceholder(to - from);

/** A fragmented MP4 with very many boxes is left to the check of lengths. */
async function mp4End(read: ReadAt, size: number): Promise<number | undefined> {
  const cut = await firstBox(read, { from: 0, to: size }, layouts.mp4, ({ to }) => to > size);
  // Phones append trailers of their own, which are no boxes.
  if (!cut || !["mdat", "moov", "moof"].includes(cut.type)) return undefined;
  // Some recorders overstate the media box. The index then tells whether every sample is there.
  return cut.type === "mdat" && (await hasAllSamples(read, size)) ? undefined : cut.to;
}

/** The end of the chunk that holds the samples of a WAV, RF64 or AIFF file. */
async function samplesEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const chunks = await wavChunks(read, size);
  const data = chunks.find(({ type }) => type === "data" || type === "SSND");
  return data && (chunks[0]?.type === "ds64" || isCut(data, size)) ? data.to : undefined;
}

/** An AVI is one RIFF chunk or, beyond 1 GB, several. */
async function aviEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const isLast = ({ type, to }: Box) => type !== "RIFF" || to > size;
  const last = await firstBox(read, { from: 0, to: size }, layouts.riff, isLast);
  return last?.type === "RIFF" && isCut(last, size - last.from + 8) ? last.to : undefined;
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
  const length = (await bytesAt(read, size - 4, 4)).readUInt32BE();
  const tag = length >= 11 && length <= size - 4 ? await bytesAt(read, size - 4 - length, 4) : undefined;
  return tag?.readUIntBE(1, 3) === length - 11 ? undefined : stated;
}

/** The end of the chunk that holds the samples of a Core Audio file. While it is recorded, that size is -1. */
async function cafEnd(read: ReadAt, size: number): Promise<number | undefined> {
  return (await firstBox(read, { from: 8, to: size }, layouts.caf, ({ type }) => type === "data"))?.to;
}

/** The size in an ASF file's properties, unless they say that it was written as a broadcast. */
async function asfEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const lengthAt = async (at: number) => Number((await bytesAt(read, at + 16, 8)).readBigUInt64LE());
  const header = { from: 30, to: Math.min(size, await lengthAt(0)) };
  const properties = await firstBox(read, header, layouts.asf, ({ type }) => type === "a1dcab8c");
  if (!properties || (await bytesAt(read, properties.from + 64, 1)).readUInt8() & 1) return undefined;
  // The stated size of the file includes an index, which holds no frames and which tools strip.
  return Math.min((await lengthAt(0)) + (await lengthAt(header.to)), await lengthAt(properties.from));
}

/** The end of a RealMedia file's packets. ffmpeg counts a few bytes too many, so its last packet is taken on trust. */
async function realMediaEnd(read: ReadAt, size: number): Promise<number | undefined> {
  const data = await firstBox(read, { from: 0, to: size }, layouts.realMedia, ({ type }) => type === "DATA");
  return data && data.to - 32;
}

/** AU and Wave64 state the size of their samples or of the file in one field, which a pipe leaves full of ones. */
async function fieldEnd(read: ReadAt): Promise<number | undefined> {
  const head = await bytesAt(read, 0, 24);
  const isAu = head.toString("latin1", 0, 4) === ".snd";
  const length = isAu ? head.readUInt32BE(8) : Number(head.readBigUInt64LE(16));
  if (isPlaceholder(length) || !Number.isSafeInteger(length)) return undefined;
  return isAu ? head.readUInt32BE(4) + length : length;
}

export const signatures = { mp4: /^.{4}(ftyp|moov|mdat|wide)/s, matroska: /^.E\xdf\xa3/s };

/** How the files of each container begin, and how to find where they should end. */
const containers: [RegExp, typeof promisedSize][] = [
  [signatures.mp4, mp4End],
  [signatures.matroska, matroskaEnd],
  [/^.{8}(WAVE|AIF[FC])/s, samplesEnd],
  [/^.{8}AVI /s, aviEnd],
  [/^FLV/, flvEnd],
  [/^OggS/, oggEnd],
  [/^caff/, cafEnd],
  [/^0&\xb2u/, asfEnd],
  [/^\.RMF/, realMediaEnd],
  [/^(\.snd|riff)/, fieldEnd],
];

/**
 * How many bytes a file's own structure says that it has, where it says so. ffmpeg reads a file that was cut
 * short to its end and exits with 0, and for WAV even reports the shorter length as if it were meant.
 */
export async function promisedSize(read: ReadAt, size: number): Promise<number | undefined> {
  const head = Buffer.from(await read(0, 12)).toString("latin1");
  return containers.find(([signature]) => signature.test(head))?.[1](read, size);
}
