import type { BoxParser } from "mp4box";
import { type Box, type Bytes, boxesIn, contentOf, layouts } from "./layouts.ts";
import type { ReadAt } from "./promised-size.ts";

export { type Box, contentOf };

export const sampleTables = ["moov", "trak", "mdia", "minf", "stbl"];

/** The whole boxes inside a box of an MP4 or the file itself, up to the first of the type `last`. */
export async function childrenOf(read: ReadAt, inside: Bytes, last?: string): Promise<Box[]> {
  const boxes = await boxesIn(read, inside, layouts.mp4, {
    isLast: ({ type }) => type === last,
    most: Infinity,
  });
  return boxes.filter(({ to }) => to <= inside.to);
}

/** The boxes that a path of types leads to, inside a box or a whole file. */
export async function findBoxes(read: ReadAt, inside: Bytes, [type, ...rest]: string[]): Promise<Box[]> {
  const found = (await childrenOf(read, inside)).filter((box) => box.type === type);
  if (rest.length === 0) return found;
  return (await Promise.all(found.map((box) => findBoxes(read, box, rest)))).flat();
}

/** Far more than the index of a day of video takes. */
export const mostIndexBytes = 64 * 2 ** 20;

const table = sampleTables.slice(2);

/**
 * The boxes that mp4box decodes for us, and where each lies in its track, movie or list. It is given no whole file: it
 * would make an array of any count that a table of sizes states, and an hour of PCM states more than fits in memory.
 */
const places = {
  mvhd: [],
  tkhd: [],
  elst: ["edts"],
  mdhd: ["mdia"],
  hdlr: ["mdia"],
  stsd: table,
  stts: table,
  ctts: table,
  stss: table,
  stsc: table,
  stco: table,
  co64: table,
  tfhd: ["moof", "traf"],
  trun: ["moof", "traf"],
  clap: [],
  esds: [],
  pitm: [],
  iref: [],
  ipma: ["iprp"],
  ispe: [],
  irot: [],
  imir: [],
};

export type Decoded<Type extends keyof typeof places> = InstanceType<(typeof BoxParser.box)[Type]>;

let library: Promise<typeof import("mp4box")> | undefined;

/** The fields of a box. Undefined if it ends before they do. */
export async function decodeBox<Type extends keyof typeof places>(
  read: ReadAt,
  box: Box,
  type: Type,
): Promise<Decoded<Type> | undefined> {
  const { BoxParser, MP4BoxBuffer, MultiBufferStream } = await (library ??= import("mp4box"));
  const bytes = new Uint8Array(await read(box.from, Math.min(box.to - box.from, mostIndexBytes)));
  const decoded = Object.assign(new BoxParser.box[type](bytes.length), { start: 0, hdr_size: 0 });
  try {
    decoded.parse(new MultiBufferStream(MP4BoxBuffer.fromArrayBuffer(bytes.buffer, 0)));
    return decoded as Decoded<Type>;
  } catch {
    return undefined;
  }
}

/** The fields of the first box of a type in its place, if there is one. */
export async function boxIn<Type extends keyof typeof places>(
  read: ReadAt,
  inside: Bytes,
  type: Type,
): Promise<Decoded<Type> | undefined> {
  const [box] = await findBoxes(read, inside, [...places[type], type]);
  return box && decodeBox(read, box, type);
}

/** An MP4's index and its tracks. What follows the index is not read, as that may be thousands of fragments. */
export async function movieOf(read: ReadAt, size: number) {
  const movie = (await childrenOf(read, { from: 0, to: size }, "moov")).find(({ type }) => type === "moov");
  return { movie, tracks: movie ? await findBoxes(read, movie, ["trak"]) : [] };
}

/** How many samples a track has, and the bytes that so many of them take from one on, counted from 0. */
export async function sizesOf(read: ReadAt, track: Box) {
  const [box] = await findBoxes(read, track, [...table, "stsz"]);
  const bytes = box ? await contentOf(read, box, mostIndexBytes) : Buffer.alloc(0);
  const [evenSize = 0, stated = 0] = bytes.length < 12 ? [] : [bytes.readUInt32BE(4), bytes.readUInt32BE(8)];
  const count = evenSize > 0 ? stated : Math.min(stated, (bytes.length - 12) >> 2);
  function bytesOf(first: number, samples: number): number {
    let total = evenSize * samples;
    for (let n = first; evenSize === 0 && n < Math.min(count, first + samples); n++)
      total += bytes.readUInt32BE(12 + 4 * n);
    return total;
  }
  return { count, bytesOf };
}

/** Where each run of a track's samples lies, the number of its first sample, and how many it has. */
export async function* chunksOf(read: ReadAt, track: Box) {
  const runs = await boxIn(read, track, "stsc");
  const offsets = (await boxIn(read, track, "stco")) ?? (await boxIn(read, track, "co64"));
  let [run, first] = [0, 0];
  for (const [n, from] of offsets?.chunk_offsets.entries() ?? []) {
    while ((runs?.first_chunk[run + 1] ?? Infinity) <= n + 1) run++;
    const samples = runs?.samples_per_chunk[run] ?? 0;
    yield { from, first, samples };
    first += samples;
  }
}
