import { mostIndexBytes } from "./boxes.ts";
import type { ReadAt } from "./promised-size.ts";

// A Matroska file is a tree of EBML elements.

export const ids = {
  segment: 0x18538067,
  seekHead: 0x114d9b74,
  seekId: 0x53ab,
  seekPosition: 0x53ac,
  info: 0x1549a966,
  timestampScale: 0x2ad7b1,
  duration: 0x4489,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  trackNumber: 0xd7,
  codecId: 0x86,
  ietfLanguage: 0x22b59d,
  video: 0xe0,
  cropTop: 0x54bb,
  cropRight: 0x54dd,
  cropBottom: 0x54aa,
  cropLeft: 0x54cc,
  displayWidth: 0x54b0,
  displayHeight: 0x54ba,
  chapters: 0x1043a770,
  edition: 0x45b9,
  editionIsOrdered: 0x45dd,
  chapter: 0xb6,
  cluster: 0x1f43b675,
  cues: 0x1c53bb6b,
  cueTime: 0xb3,
  cuePositions: 0xb7,
  cueTrack: 0xf7,
  cueCluster: 0xf1,
  cueInCluster: 0xf0,
};

const numberOf = (bytes: Uint8Array | undefined) => bytes?.reduce((sum, byte) => sum * 256 + byte, 0);

/** The head of an element: its id and its size, each as long as its first byte has leading zeros, and one. */
function headOf(bytes: Uint8Array) {
  const idLength = Math.clz32(bytes[0] ?? 0) - 23;
  const sizeLength = Math.clz32(bytes[idLength] ?? 0) - 23;
  const [first = 0, ...rest] = bytes.subarray(idLength, idLength + sizeLength);
  const mask = 0xff >> sizeLength;
  // A live recorder writes all ones for a size that it does not know yet.
  const isOpen = (first & mask) === mask && rest.every((byte) => byte === 0xff);
  const size = isOpen ? Infinity : (numberOf(Uint8Array.of(first & mask, ...rest)) ?? 0);
  return { id: numberOf(bytes.subarray(0, idLength)), length: idLength + sizeLength, size };
}

export interface Element {
  id: number;
  data: Uint8Array;
}

export function elementsOf(bytes: Uint8Array = new Uint8Array()): Element[] {
  const found = [];
  for (let at = 0; at < bytes.length; ) {
    const { id = 0, length, size } = headOf(bytes.subarray(at));
    found.push({ id, data: bytes.subarray(at + length, at + length + size) });
    at += length + size;
  }
  return found;
}

export function childrenOf(bytes?: Uint8Array, wanted?: number): Uint8Array[] {
  return elementsOf(bytes).flatMap(({ id, data }) => (id === (wanted ?? id) ? [data] : []));
}

export const field = (bytes: Uint8Array | undefined, id: number) => numberOf(childrenOf(bytes, id)[0]);

/** Where the contents of the element at a position lie. */
async function elementAt(read: ReadAt, at: number) {
  const { id = 0, length, size } = headOf(await read(at, 16));
  return { id, from: at + length, to: at + length + size };
}

/** The segment, which follows the file's header and holds all else. */
async function segmentOf(read: ReadAt, fileSize: number) {
  const { to } = await elementAt(read, 0);
  const segment = to < fileSize ? await elementAt(read, to) : undefined;
  return segment?.id === ids.segment ? segment : undefined;
}

async function* mainElements(read: ReadAt, from: number, fileSize: number) {
  for (let at = from, step = 0; at + 6 <= fileSize && step < 20_000; step++) {
    const element = await elementAt(read, at);
    if (element.id >= 2 ** 32 || element.id === 0) return;
    yield element;
    at = element.to;
  }
}

/** Where the segment's contents begin, from which positions count, and where the frames do. */
export async function readLayout(read: ReadAt, fileSize: number) {
  const origin = (await segmentOf(read, fileSize))?.from ?? fileSize;
  let firstCluster = origin;
  for await (const { id, to } of mainElements(read, origin, fileSize)) {
    if (id === ids.cluster) break;
    firstCluster = to;
  }
  return { origin, firstCluster };
}

/** The size that a file states, if it is smaller and does not reach the index that follows its frames. */
export async function matroskaEnd(read: ReadAt, fileSize: number): Promise<number | undefined> {
  const segment = await segmentOf(read, fileSize);
  if (!segment || segment.to <= fileSize || segment.to === Infinity) return undefined;
  let hasFrames = false;
  for await (const { id } of mainElements(read, segment.from, fileSize)) {
    if (id === ids.cues && hasFrames) return undefined;
    hasFrames ||= id === ids.cluster;
  }
  return segment.to;
}

/** The contents of one of a file's main elements, which lies before its frames or is listed there. */
export async function readMatroska(read: ReadAt, fileSize: number, wanted: number) {
  const origin = (await segmentOf(read, fileSize))?.from ?? fileSize;
  const contentOf = ({ from, to }: { from: number; to: number }) =>
    to - from < mostIndexBytes ? read(from, to - from) : undefined;
  let position = Infinity;
  for await (const element of mainElements(read, origin, fileSize)) {
    if (element.id === wanted) return contentOf(element);
    if (element.id === ids.cluster) break;
    const seeks = element.id === ids.seekHead ? childrenOf(await contentOf(element)) : [];
    position =
      field(
        seeks.find((seek) => field(seek, ids.seekId) === wanted),
        ids.seekPosition,
      ) ?? position;
  }
  const listed = origin + position < fileSize ? await elementAt(read, origin + position) : undefined;
  return listed?.id === wanted ? contentOf(listed) : undefined;
}
