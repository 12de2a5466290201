import { id3End, id3Length, lameFrameBytes } from "../labels/id3.ts";
import type { MediaFacts } from "../probe/facts.ts";
import type { ReadAt } from "../probe/promised-size.ts";
import type { Damage } from "../verify/damage.ts";

// MP3s are often joined byte for byte, which leaves their tags between the frames. ffmpeg takes those for packets that
// do not decode, and lets time pass for each. A cover makes hundreds.

/** Where the tags inside an MP3 lie, and how many packets of them ffmpeg fails to decode. */
export interface Joins {
  tags: [from: number, to: number][];
  packets: number;
}

/** The start of ID3v2, of APE with a header, and of ID3v1, which is known by what follows its 128 bytes. */
const tagStart = /ID3[\cB-\cD]\0.[^\x80-\xff]{4}|APETAGEX.{15}[\xa0\xe0]|TAG(?=.{125}(ID3|\xff[\xe0-\xff]))/s;

const id3v1Bytes = 128;
const longestStart = id3v1Bytes + 4;
const pieceBytes = 2 ** 20;

function tagLength(tag: Buffer): number {
  return id3Length(tag) || (tag.toString("latin1", 0, 3) === "TAG" ? id3v1Bytes : 32 + tag.readUInt32LE(12));
}

/** Where the first file's frames end, if its Xing header says so. Otherwise, where they begin. */
async function firstEnd(read: ReadAt): Promise<number> {
  const start = await id3End(read);
  const frame = Buffer.from(await read(start, lameFrameBytes));
  const xing = frame.toString("latin1").search(/(Xing|Info)\0\0\0[\cC\cG\cK\cO].{8}/s);
  // Writers differ on whether the frame that holds the header is counted.
  return start + (xing < 0 ? 0 : Math.max(0, frame.readUInt32BE(xing + 12) - 4096));
}

/** The tags of an MP3 that have frames on both sides. Of an ordinary file with a Xing header, only the end is read. */
export async function findInnerTags(read: ReadAt, size: number): Promise<Joins["tags"]> {
  const tags: Joins["tags"] = [];
  for (let at = await firstEnd(read); at + longestStart < size && tags.length < 10_000; ) {
    const piece = Buffer.from(await read(at, Math.min(pieceBytes, size - at)));
    const found = piece.toString("latin1").search(tagStart);
    if (found < 0) at += Math.max(piece.length - longestStart, longestStart);
    else {
      tags.push([at + found, at + found + tagLength(piece.subarray(found))]);
      at = tags.at(-1)?.[1] ?? size;
    }
  }
  return tags.filter(([, to]) => to + longestStart < size);
}

export function isInTag({ tags }: Joins, position: number, size: number): boolean {
  return tags.some(([from, to]) => position < to && position + size > from);
}

/** The decoder passes over a packet that begins with such a tag, and does not complain. */
export function isId3v1At({ tags }: Joins, position: number): boolean {
  return tags.some(([from, to]) => from === position && to - from === id3v1Bytes);
}

/** Lays the sound end to end, without the time that the tags took. */
export function closingJoins({ joins }: MediaFacts): string[] {
  return joins ? ["asetpts=STARTPTS+N/SR/TB"] : [];
}

/** What is left of the damage that reading a source showed, once its tags are taken for what they are. */
export function damageBesideJoins(damage: Damage, { joins }: MediaFacts): Damage {
  if (!joins) return damage;
  const lost = damage.lostPackets[0] ?? 0;
  const forgiven = Math.min(lost, joins.packets);
  // The decoder complains of each, and so does ffmpeg.
  const errors = Math.max(0, damage.errors - 2 * forgiven);
  return { errors, lostPackets: lost > forgiven ? { 0: lost - forgiven } : {} };
}
