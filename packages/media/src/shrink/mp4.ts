import { type Box, childrenOf, contentOf, findBoxes, movieOf } from "../probe/boxes.ts";
import type { Stream } from "../probe/facts.ts";
import type { Patch, Readable } from "./matroska.ts";

// ffmpeg rounds a recording's location, drops the tags that it does not know and puts Apple's where Apple does not look.
// So the boxes that hold an MP4's tags, cover and track names give way to the source's own.

/** For each box that is rebuilt: the children that are the source's, and their place among ffmpeg's. */
type Grafts = Record<string, { types: string[]; at: number } | undefined>;

const labels = { types: ["udta", "meta", "uuid"], at: Infinity };

const usualGrafts: Grafts = { moov: labels, trak: labels };

/** Of a data track that it does not know, ffmpeg writes the samples, and nothing that says what they are. */
const dataGrafts: Grafts = {
  trak: { ...labels, types: [...labels.types, "tref"] },
  mdia: { types: ["hdlr"], at: 1 },
  minf: { types: ["gmhd", "nmhd"], at: 0 },
  stbl: { types: ["stsd"], at: 0 },
};

/** Beside the movie lie XMP's keywords and ratings, and what Sony's cameras and Samsung's phones note of a recording. */
const outerLabels = [...labels.types, "sefd"];

function box(type: string, contents: Uint8Array[]): Buffer {
  const bytes = Buffer.concat([Buffer.from(`size${type}`, "latin1"), ...contents]);
  bytes.writeUInt32BE(bytes.length);
  return bytes;
}

const copy = async ({ read }: Readable, found: Box) => box(found.type, [await contentOf(read, found)]);

/** What to write into ffmpeg's file to give it the source's labels. `streams` are the source's, in the order of its tracks. */
export async function sourceBoxes(source: Readable, made: Readable, streams: Stream[]): Promise<Patch[]> {
  const [own, { movie }] = [await movieOf(source.read, source.size), await movieOf(made.read, made.size)];
  if (!own.movie || !movie) return [];

  /** A track refers to others by their ids, which ffmpeg counts from 1. */
  async function renumber(reference: Box): Promise<Buffer> {
    const ids = await contentOf(source.read, reference);
    for (let at = 0; at + 4 <= ids.length; at += 4)
      ids.writeUInt32BE(streams.findIndex(({ id }) => id === ids.readUInt32BE(at)) + 1, at);
    return box(reference.type, [ids]);
  }

  async function take(original: Pick<Box, "from" | "to">, types: string[]): Promise<Buffer[]> {
    const taken = [];
    for (const child of await childrenOf(source.read, original)) {
      if (!types.includes(child.type)) continue;
      const references = child.type === "tref" && (await childrenOf(source.read, child));
      const bytes = references
        ? box("tref", await Promise.all(references.map(renumber)))
        : await copy(source, child);
      // ffmpeg points every sample to the first description. With none, the track is found to be lost.
      if (child.type !== "stsd" || bytes.readUInt32BE(12) === 1) taken.push(bytes);
    }
    return taken;
  }

  const waiting = [...streams];
  async function rebuild(parent: Box, original: Box | undefined, grafts: Grafts): Promise<Buffer> {
    const graft = grafts[parent.type];
    if (!original || !graft) return copy(made, parent);
    const contents = [];
    for (const child of await childrenOf(made.read, parent)) {
      const stream = child.type === "trak" && waiting.shift();
      if (stream)
        contents.push(
          await rebuild(
            child,
            own.tracks[stream.index],
            stream.codecTag === "mebx" ? dataGrafts : usualGrafts,
          ),
        );
      else if (child.type === "trak") contents.push(await copy(made, child));
      else if (!graft.types.includes(child.type))
        contents.push(
          await rebuild(child, (await findBoxes(source.read, original, [child.type]))[0], grafts),
        );
    }
    contents.splice(graft.at, 0, ...(await take(original, graft.types)));
    return box(parent.type, contents);
  }

  // The samples stay where they are, so an index that has outgrown its place goes after them.
  const index = await rebuild(movie, own.movie, usualGrafts);
  const position = movie.from - 8;
  const spare = movie.to - position - index.length - 8;
  const [front, back] = spare >= 0 ? [[index], []] : [[], [index]];
  const filling = box("free", [Buffer.alloc(spare >= 0 ? spare : movie.to - movie.from)]);
  const outer = await take({ from: 0, to: source.size }, outerLabels);
  return [
    { position, bytes: Buffer.concat([...front, filling]) },
    { position: made.size, bytes: Buffer.concat([...back, ...outer]) },
  ];
}
