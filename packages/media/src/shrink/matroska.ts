import { childrenOf, type Element, elementsOf, field, ids, readLayout, readMatroska } from "../probe/ebml.ts";
import type { Patch, Readable } from "../probe/layouts.ts";
import type { ReadAt } from "../probe/promised-size.ts";
import { encodingTags } from "./inventory.ts";
import { mark } from "./plan-shrink.ts";

// ffmpeg writes only what it has understood of a Matroska file. It flattens chapters and tags, forgets editions, IETF
// languages and the ids by which files and tracks are linked, and turns an attached cover into a video track. So its
// headers give way to the source's own, and only the frames and their index stay.

const id = {
  ...ids,
  seek: 0x4dbb,
  tags: 0x1254c367,
  attachments: 0x1941a469,
  trackUid: 0x73c5,
  codecDelay: 0x56aa,
  tag: 0x7373,
  targets: 0x63c0,
  targetTrack: 0x63c5,
  simpleTag: 0x67c8,
  tagName: 0x45a3,
  tagString: 0x4487,
  void: 0xec,
  checksum: 0xbf,
};

/** These say how the frames are stored, so they are ffmpeg's to write. */
const storage = Object.values({
  timestampScale: ids.timestampScale,
  duration: ids.duration,
  muxingApp: 0x4d80,
  writingApp: 0x5741,
  trackNumber: ids.trackNumber,
  lacing: 0x9c,
  codecId: ids.codecId,
  codecName: 0x258688,
  codecPrivate: 0x63a2,
  contentEncodings: 0x6d80,
  maxBlockAdditionId: 0x55ee,
  blockAdditionMapping: 0x41e4,
});

const bytesOf = (value: number, length = 0) =>
  Buffer.from(value.toString(16).padStart(2 * length, "0"), "hex");

/** A size in its longest form. */
const sizeOf = (length: number) => Buffer.concat([Uint8Array.of(1), bytesOf(length, 7)]);

function element(name: number, ...contents: Uint8Array[]): Buffer {
  const data = Buffer.concat(contents);
  return Buffer.concat([bytesOf(name), sizeOf(data.length), data]);
}

/** The children that pass a test. A checksum would no longer be true. */
function pick(parent: Uint8Array | undefined, test: (child: Element) => boolean): Buffer[] {
  return elementsOf(parent)
    .filter((child) => child.id !== id.checksum && child.id !== id.void && test(child))
    .map((child) => element(child.id, child.data));
}

function merge(name: number, own: Uint8Array | undefined, made: Uint8Array | undefined): Buffer {
  const isStorage = (child: Element) => storage.includes(child.id);
  return element(name, ...pick(made, isStorage), ...pick(own, (child) => !isStorage(child)));
}

/** The source's tags, with the mark in place of those that describe the old encoding of the video. */
function retag(tags: Uint8Array | undefined, videoUid: Uint8Array): Buffer {
  const number = (bytes: Uint8Array) => BigInt(`0x0${Buffer.from(bytes).toString("hex")}`);
  const isStale = ({ data, ...child }: Element) =>
    child.id === id.simpleTag &&
    encodingTags.test(Buffer.from(childrenOf(data, id.tagName)[0] ?? []).toString());
  const kept = childrenOf(tags, id.tag).flatMap((tag) => {
    const targets = childrenOf(childrenOf(tag, id.targets)[0], id.targetTrack);
    if (!targets.some((uid) => number(uid) === number(videoUid))) return element(id.tag, tag);
    const rest = pick(tag, (child) => !isStale(child));
    return rest.length > 1 ? element(id.tag, ...rest) : [];
  });
  const text = (name: number, value: string) => element(name, Buffer.from(value));
  const marked = element(id.simpleTag, text(id.tagName, "ENCODER"), text(id.tagString, mark.encoder));
  const targets = element(id.targets, element(id.targetTrack, videoUid));
  return element(id.tags, ...kept, element(id.tag, targets, marked));
}

/** For each track, the seconds by which its blocks are stamped later than they are heard. */
export async function codecDelays(read: ReadAt, size: number): Promise<number[]> {
  const entries = childrenOf(await readMatroska(read, size, id.tracks), id.trackEntry);
  return entries.map((entry) => (field(entry, id.codecDelay) ?? 0) / 1e9);
}

/** What to write into ffmpeg's file, and where, to give it the source's headers. `video` is the number of a track, from 0. */
export async function sourceElements(source: Readable, made: Readable, video: number): Promise<Patch[]> {
  const own = (name: number) => readMatroska(source.read, source.size, name);
  const written = (name: number) => readMatroska(made.read, made.size, name);
  const whole = (name: number) => own(name).then((contents) => contents && element(name, contents));
  const { origin, firstCluster } = await readLayout(made.read, made.size);
  const entries = childrenOf(await own(id.tracks), id.trackEntry);
  const merged = childrenOf(await written(id.tracks), id.trackEntry).map((entry, n) =>
    merge(id.trackEntry, entries[n], entry),
  );
  const [videoUid = Uint8Array.of(0)] = childrenOf(entries[video], id.trackUid);
  const elements = new Map([
    [id.info, merge(id.info, await own(id.info), await written(id.info))],
    [id.tracks, element(id.tracks, ...merged)],
    [id.chapters, await whole(id.chapters)],
    [id.tags, retag(await own(id.tags), videoUid)],
    [id.attachments, await whole(id.attachments)],
  ]);

  // The frames stay where they are. What does not fit before them goes after them, where the list of contents finds it.
  const seek = (name: number, position: number) =>
    element(id.seek, element(id.seekId, bytesOf(name)), element(id.seekPosition, bytesOf(position, 8)));
  const seeks = childrenOf(await written(id.seekHead), id.seek)
    .filter((entry) => field(entry, id.seekId) === id.cues)
    .map((entry) => seek(id.cues, field(entry, id.seekPosition) ?? 0));
  const room = firstCluster - origin - element(id.void).length;
  const listed = seeks.length + [...elements.values()].filter(Boolean).length;
  const front = {
    next: element(id.seekHead).length + listed * seek(id.cues, 0).length,
    elements: [] as Buffer[],
  };
  const back = { next: made.size - origin, elements: [] as Buffer[] };
  for (const [name, bytes] of elements) {
    if (!bytes) continue;
    const side = front.next + bytes.length <= room ? front : back;
    seeks.push(seek(name, side.next));
    side.elements.push(bytes);
    side.next += bytes.length;
  }
  const filling = element(id.void, Buffer.alloc(room - front.next));
  const head = [sizeOf(back.next), element(id.seekHead, ...seeks), ...front.elements, filling];
  return [
    { position: origin - sizeOf(0).length, bytes: Buffer.concat(head) },
    { position: made.size, bytes: Buffer.concat(back.elements) },
  ];
}
