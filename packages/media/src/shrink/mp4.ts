import { type Box, childrenOf, contentOf, findBoxes, movieOf } from "../probe/boxes.ts";
import type { Stream } from "../probe/facts.ts";
import type { Patch, Readable } from "../probe/layouts.ts";

// ffmpeg rounds a recording's location, drops the tags that it does not know and puts Apple's where Apple does not look.
// So the boxes that hold an MP4's tags, cover and track names give way to the source's own.

/** For each box that is rebuilt: the children that are the source's, and their place among ffmpeg's. */
type Grafts = Record<string, { types: RegExp; at: number } | undefined>;

/** Any box is a label but these, which hold the movie together or fill space. */
const labels = {
  types: /^(?!mvhd|iods|trak|mvex|cmov|tkhd|tapt|edts|tref|mdia|free|skip|wide)/,
  at: Infinity,
};

const usualGrafts: Grafts = { moov: labels, trak: labels };

/** Of a data track that it does not know, ffmpeg writes the samples, and nothing that says what they are. */
const dataGrafts: Grafts = {
  trak: { ...labels, types: new RegExp(`tref|${labels.types.source}`) },
  mdia: { types: /hdlr/, at: 1 },
  minf: { types: /gmhd|nmhd/, at: 0 },
  stbl: { types: /stsd/, at: 0 },
};

const outerStructure = /ftyp|styp|pdin|moov|mdat|moof|mfra|sidx|ssix|prft|free|skip|wide|\0{4}/;

/**
 * What lies beside the movie, each with its head: XMP's keywords and ratings, and what cameras and phones note of a
 * recording. Some of them end the file with a trailer that is no box.
 */
export async function outerLabels({ read, size }: Readable): Promise<Box[]> {
  const boxes = await childrenOf(read, { from: 0, to: size });
  const rest = { from: boxes.at(-1)?.to ?? size, to: size };
  const type = rest.from < size ? (await contentOf(read, rest, 8)).toString("latin1", 4) : "free";
  return [...boxes, { type, ...rest }]
    .map((box, n) => ({ ...box, from: boxes[n - 1]?.to ?? 0 }))
    .filter(({ type }) => !outerStructure.test(type));
}

/** The first label that ffmpeg does not look into, in words. It reads tags from `udta` and `meta`. */
export async function unreadBox(file: Readable): Promise<string | undefined> {
  const { movie, tracks } = await movieOf(file.read, file.size);
  const inner = await Promise.all(
    [...(movie ? [movie] : []), ...tracks].map((one) => childrenOf(file.read, one)),
  );
  const isUnread = ({ type }: Box) => labels.types.test(type) && type !== "udta" && type !== "meta";
  const found = (await outerLabels(file))[0] ?? inner.flat().find(isUnread);
  return found && (/^\w{4}$/.test(found.type) ? `a ${found.type} box` : "data beside its tracks");
}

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

  async function take(original: Box, types: RegExp): Promise<Buffer[]> {
    const taken = [];
    for (const child of await childrenOf(source.read, original)) {
      if (!types.test(child.type)) continue;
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
  function rebuildTrack(track: Box): Promise<Buffer> {
    const stream = waiting.shift();
    const grafts = stream?.codecTag === "mebx" ? dataGrafts : usualGrafts;
    return rebuild(track, stream && own.tracks[stream.index], grafts);
  }

  async function rebuild(parent: Box, original: Box | undefined, grafts: Grafts): Promise<Buffer> {
    const graft = grafts[parent.type];
    if (!original || !graft) return copy(made, parent);
    const contents = [];
    for (const child of await childrenOf(made.read, parent)) {
      if (graft.types.test(child.type)) continue;
      const [counterpart] = await findBoxes(source.read, original, [child.type]);
      contents.push(
        await (child.type === "trak" ? rebuildTrack(child) : rebuild(child, counterpart, grafts)),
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
  const outer = await Promise.all((await outerLabels(source)).map((label) => contentOf(source.read, label)));
  return [
    { position, bytes: Buffer.concat([...front, filling]) },
    { position: made.size, bytes: Buffer.concat([...back, ...outer]) },
  ];
}
