import type { Tags as Frames } from "node-id3";
import type { ReadAt } from "../probe/promised-size.ts";
import { wavChunks } from "../probe/wav.ts";
import { milliseconds, type PlacedChapter } from "./chapters.ts";
import type { Notes } from "./notes.ts";

// ffmpeg's ID3 writer puts only text in a chapter, and writes notes as TXXX frames, where players do not look.
// So it is asked to leave room in its tag, and these frames are written there.

export const id3HeaderBytes = 10;

/** The length of the ID3v2 tag that these bytes begin, with its header; 0 if they begin none. */
export function id3Length(head: Uint8Array): number {
  if (head.length < id3HeaderBytes || Buffer.from(head).toString("latin1", 0, 3) !== "ID3") return 0;
  return id3HeaderBytes + head.subarray(6, 10).reduce((size, byte) => size * 128 + (byte & 127), 0);
}

/** Where an MP3's frames begin. */
export const id3End = async (read: ReadAt) => id3Length(await read(0, id3HeaderBytes));

/** Where a file's ID3v2 tag lies: at its start, or in a chunk of a WAV or an AIFF. */
export async function findId3(
  read: ReadAt,
  size: number,
): Promise<{ at: number; length: number } | undefined> {
  const at = (await wavChunks(read, size)).find(({ type }) => type.toLowerCase() === "id3 ")?.from ?? 0;
  const length = id3Length(await read(at, id3HeaderBytes));
  return length > 0 ? { at, length } : undefined;
}

/** A table of contents counts its entries in one byte. */
const mostEntries = 255;

function tablesOf(ids: string[]): Frames["tableOfContents"] {
  const table = (elementID: string, elements: string[]) => ({ elementID, elements, isOrdered: true });
  if (ids.length <= mostEntries) return ids.length > 0 ? [table("toc", ids)] : [];
  const parts = Array.from({ length: Math.ceil(ids.length / mostEntries) }, (_, n) =>
    table(`toc${n}`, ids.slice(n * mostEntries, (n + 1) * mostEntries)),
  );
  return [
    table(
      "toc",
      parts.map(({ elementID }) => elementID),
    ),
    ...parts,
  ];
}

function chapterFrames({ title, url }: PlacedChapter, picture: Buffer | undefined): Frames {
  // A link is stored in Latin-1.
  const link = url?.replace(/[^ -~]+/g, (text) =>
    Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  const mime = picture?.[0] === 0xff ? "image/jpeg" : "image/png";
  return {
    title,
    ...(link && { userDefinedUrl: [{ description: "chapter url", url: link }] }),
    ...(picture && { image: { mime, type: { id: 0 }, description: "", imageBuffer: picture } }),
  };
}

/** The frames that an MP3 needs beside ffmpeg's, if any. `pictures` are those of the chapters, in their order. */
export function id3Frames(
  { comment, description, lyrics }: Notes,
  chapters: PlacedChapter[],
  pictures: (Buffer | undefined)[],
): Frames | undefined {
  if (!comment && !description && !lyrics && chapters.length === 0) return undefined;
  const chapter = chapters.map((chapter, n) => ({
    elementID: `ch${n}`,
    startTimeMs: milliseconds(chapter.start),
    endTimeMs: milliseconds(chapter.end),
    tags: chapterFrames(chapter, pictures[n]),
  }));
  return {
    // Apple's players show a comment only in English, whatever its words are.
    ...(comment && { comment: { language: "eng", text: comment } }),
    ...(lyrics && { unsynchronisedLyrics: { language: "eng", text: lyrics } }),
    ...(description && { TDES: description }),
    tableOfContents: tablesOf(chapter.map(({ elementID }) => elementID)),
    chapter,
  };
}

/** Enough of an MP3's first frame to hold its LAME header. */
export const lameFrameBytes = 192;

function crc16(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => {
    let crc = sum ^ byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xa001 : 0);
    return crc;
  }, 0);
}

/** An MP3's first frame without the ReplayGain that ffmpeg copies into it from the source, whatever the tags say. */
export function withoutReplayGain(frame: Buffer): Buffer {
  const xing = Math.max(frame.indexOf("Info"), frame.indexOf("Xing"));
  if (xing < 0 || frame.subarray(xing + 131, xing + 139).every((byte) => byte === 0)) return frame;
  const changed = Buffer.from(frame)
    .fill(0, xing + 131, xing + 139)
    .fill(0, xing + 154, xing + 156);
  changed.writeUInt16BE(crc16(changed.subarray(0, 190)), xing + 154);
  return changed;
}
