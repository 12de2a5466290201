import type { ReadAt } from "./promised-size.ts";

// Most containers are rows of boxes, each with a type and a length. RIFF and PNG call them chunks, and ASF objects.

export interface Box {
  type: string;
  /** Where its content lies in the file, as its head states. That may be beyond the file's end. */
  from: number;
  to: number;
}

export type Bytes = Pick<Box, "from" | "to">;

export interface Readable {
  read: ReadAt;
  size: number;
}

/** Bytes to write into a file. */
export interface Patch {
  position: number;
  bytes: Uint8Array;
}

/** The arguments by which a reader of files is given some bytes instead. */
export function inMemory(bytes: Buffer): [ReadAt, Bytes] {
  return [async (offset, length) => bytes.subarray(offset, offset + length), { from: 0, to: bytes.length }];
}

/** Reads a box's head: how long that and the content are, and how many bytes lie between this box and the next. */
export type Layout = (head: Buffer) => { type: string; head: number; content: number; gap?: number };

const letters = (head: Buffer, at: number) => head.toString("latin1", at, at + 4);
const evened = (type: string, content: number) => ({ type, head: 8, content, gap: content % 2 });
const including = (type: string, head: number, length: number | bigint) => ({
  type,
  head,
  content: Number(length) - head,
});

export const layouts = {
  mp4: (head) =>
    head.readUInt32BE() === 1
      ? including(letters(head, 4), 16, head.readBigUInt64BE(8))
      : including(letters(head, 4), 8, head.readUInt32BE()),
  riff: (head) => evened(letters(head, 0), head.readUInt32LE(4)),
  aiff: (head) => evened(letters(head, 0), head.readUInt32BE(4)),
  png: (head) => ({ type: letters(head, 4), head: 8, content: head.readUInt32BE(), gap: 4 }),
  caf: (head) => ({ type: letters(head, 0), head: 12, content: Number(head.readBigInt64BE(4)) }),
  asf: (head) => including(head.toString("hex", 0, 4), 24, head.readBigUInt64LE(16)),
  realMedia: (head) => including(letters(head, 0), 8, head.readUInt32BE(4)),
} satisfies Record<string, Layout>;

/** Enough for any ordinary file's header. */
const mostBoxes = 20_000;

/** The boxes in some bytes, up to the first that `isLast`. One without a length ends the row. */
export async function boxesIn(
  read: ReadAt,
  { from, to }: Bytes,
  layout: Layout,
  { isLast, most = mostBoxes }: { isLast?: (box: Box) => boolean; most?: number } = {},
): Promise<Box[]> {
  const boxes: Box[] = [];
  for (let at = from; at + 8 <= to && boxes.length < most; ) {
    const { type, head, content, gap = 0 } = layout(Buffer.concat([await read(at, 24)], 24));
    if (content < 0) break;
    const box = { type, from: at + head, to: at + head + content };
    boxes.push(box);
    if (isLast?.(box)) break;
    at = box.to + gap;
  }
  return boxes;
}

export async function firstBox(read: ReadAt, bytes: Bytes, layout: Layout, isWanted: (box: Box) => boolean) {
  return (await boxesIn(read, bytes, layout, { isLast: isWanted })).find(isWanted);
}

export async function contentOf(read: ReadAt, { from, to }: Bytes, most = Infinity): Promise<Buffer> {
  return Buffer.from(await read(from, Math.min(to - from, most)));
}
