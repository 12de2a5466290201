import { type Box, childrenOf, contentOf, findBoxes } from "../probe/boxes.ts";
import type { Patch, Readable } from "./matroska.ts";

// ffmpeg rounds a recording's location, drops the tags that it does not know and puts Apple's where Apple does not look.
// So the boxes that hold an MP4's tags, cover and track names give way to the source's own.

const labels = ["udta", "meta"];

function box(type: string, contents: Uint8Array[]): Buffer {
  const bytes = Buffer.concat([Buffer.from(`size${type}`, "latin1"), ...contents]);
  bytes.writeUInt32BE(bytes.length);
  return bytes;
}

const copy = async ({ read }: Readable, found: Box) => box(found.type, [await contentOf(read, found)]);

/** What to write into ffmpeg's file to give it the source's labels. `tracks` has the source's number of each of its tracks. */
export async function sourceBoxes(source: Readable, made: Readable, tracks: number[]): Promise<Patch[]> {
  const movieOf = async ({ read, size }: Readable) =>
    (await findBoxes(read, { from: 0, to: size }, ["moov"]))[0];
  const [own, movie] = [await movieOf(source), await movieOf(made)];
  if (!own || !movie) return [];
  const ownTracks = await findBoxes(source.read, own, ["trak"]);
  const originals = tracks.map((index) => ownTracks[index]);

  async function relabel(parent: Box, original: Box | undefined): Promise<Buffer> {
    if (!original) return copy(made, parent);
    const contents = [];
    for (const child of await childrenOf(made.read, parent)) {
      if (child.type === "trak") contents.push(await relabel(child, originals.shift()));
      else if (!labels.includes(child.type)) contents.push(await copy(made, child));
    }
    for (const child of await childrenOf(source.read, original))
      if (labels.includes(child.type)) contents.push(await copy(source, child));
    return box(parent.type, contents);
  }

  // The samples stay where they are, so an index that has outgrown its place goes after them.
  const index = await relabel(movie, own);
  const position = movie.from - 8;
  const spare = movie.to - position - index.length - 8;
  if (spare >= 0) return [{ position, bytes: Buffer.concat([index, box("free", [Buffer.alloc(spare)])]) }];
  return [
    { position, bytes: box("free", [Buffer.alloc(movie.to - movie.from)]) },
    { position: made.size, bytes: index },
  ];
}
