import { FleetError } from "@ffleet/job";
import { type Box, boxIn, childrenOf, decodeBox, findBoxes } from "./boxes.ts";
import { type MediaFacts, type VideoStream, videoStreams } from "./facts.ts";
import type { ReadAt } from "./promised-size.ts";

// HEIC and AVIF photos are HEIF files (ISO 23008-12): a list of items, of which one is the photo. A phone's is a grid of
// tiles. ffmpeg gives each tile, preview and depth map a stream, and does not say how a grid is turned.

/** What a HEIF file says of its main picture. */
export interface Heif {
  id: number;
  /** The items that it is made of, row by row. */
  tiles: number[];
  width: number;
  height: number;
  /** As in EXIF. */
  orientation: number;
}

/** EXIF's orientations for none to three quarter turns clockwise, without and with a flip from left to right before. */
const orientations = [
  [1, 6, 3, 8],
  [2, 7, 4, 5],
];

/** `irot` turns by quarters against the clock, and `imir` flips top to bottom or left to right, in their order. */
async function orientationOf(read: ReadAt, properties: Box[]): Promise<number> {
  let [turns, flips] = [0, 0];
  for (const box of properties) {
    if (box.type === "irot") turns -= (await decodeBox(read, box, "irot"))?.angle ?? 0;
    if (box.type === "imir")
      [turns, flips] = [((await decodeBox(read, box, "imir"))?.axis ? 0 : 2) - turns, 1 - flips];
  }
  return orientations[flips]?.[turns & 3] ?? 1;
}

async function mainPicture(read: ReadAt, meta: Box): Promise<Heif | undefined> {
  const id = (await boxIn(read, meta, "pitm"))?.item_id;
  const [list] = await findBoxes(read, meta, ["iprp", "ipco"]);
  const all = list ? await childrenOf(read, list) : [];
  const own = (await boxIn(read, meta, "ipma"))?.associations.find((item) => item.id === id);
  const properties = own?.props.flatMap(({ property_index }) => all[property_index - 1] ?? []) ?? [];
  const extents = properties.find(({ type }) => type === "ispe");
  const size = extents && (await decodeBox(read, extents, "ispe"));
  if (id === undefined || !size) return undefined;
  const tiles = ((await boxIn(read, meta, "iref"))?.references ?? [])
    .filter(({ type, from_item_ID }) => type === "dimg" && from_item_ID === id)
    .flatMap(({ references }) => references.map(({ to_item_ID }) => to_item_ID));
  const { image_width: width, image_height: height } = size;
  return { id, tiles, width, height, orientation: await orientationOf(read, properties) };
}

/** Undefined for any other file, and for one that has a moving picture too. */
export async function readHeif(read: ReadAt, size: number): Promise<Heif | undefined> {
  if (!/^.{4}ftyp(.{4})*(mif1|heic|heix|avif)/s.test(Buffer.from(await read(0, 48)).toString("latin1")))
    return undefined;
  const boxes = await childrenOf(read, { from: 0, to: size }, "moov");
  const meta = boxes.find(({ type }) => type === "meta");
  if (!meta || boxes.at(-1)?.type === "moov") return undefined;
  // Its boxes follow a version and flags, and take far less than this.
  return mainPicture(read, { ...meta, from: meta.from + 4, to: Math.min(meta.to, meta.from + 2 ** 22) });
}

/** The facts of a HEIF file, as those of one still picture. */
export function asHeif(facts: MediaFacts, { id, tiles, width, height, orientation }: Heif): MediaFacts {
  const streams = videoStreams(facts);
  const items = tiles.length > 0 ? tiles : [id];
  // ffmpeg 5 reads only the main item, and gives it no number.
  const parts = items.flatMap((item) => streams.find((stream) => (stream.id || id) === item) ?? []);
  const [first] = parts;
  const isCovered =
    first && Math.ceil(width / first.width) * Math.ceil(height / first.height) === parts.length;
  if (!first || (tiles.length > 0 && !isCovered))
    throw new FleetError("INPUT_UNREADABLE", "the input is a HEIF picture whose tiles do not make a whole");
  const isTurned = first.rotation !== 0 || first.isMirrored;
  const stream: VideoStream = {
    ...first,
    ...(orientation > 1 && !isTurned && { orientation }),
    ...(tiles.length > 0 && {
      width,
      height,
      tiles: { streams: parts.map(({ index }) => index), width: first.width, height: first.height },
    }),
  };
  return { ...facts, container: "heif", seconds: undefined, streams: [stream] };
}
