import type { WebPlan } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { type Box, findBoxes, numbersOf } from "../probe/boxes.ts";
import { tickOf } from "../probe/frame-index.ts";
import type { ReadAt } from "../probe/promised-size.ts";
import { clockOf } from "../tasks/decode.ts";

// ffprobe lists keyframes only by reading the whole file, which for a film on a NAS takes minutes. The two common
// containers have an index of them.

const ids = {
  segment: 0x18538067,
  seekHead: 0x114d9b74,
  seekId: 0x53ab,
  seekPosition: 0x53ac,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  trackNumber: 0xd7,
  cluster: 0x1f43b675,
  cues: 0x1c53bb6b,
  cueTime: 0xb3,
  cuePositions: 0xb7,
  cueTrack: 0xf7,
};

/** Far more than the cues of a day of video take. */
const mostIndexBytes = 64 * 2 ** 20;

const numberOf = (bytes: Uint8Array | undefined) => bytes?.reduce((sum, byte) => sum * 256 + byte, 0);

/** The head of a Matroska element: its id and its size, each as long as its first byte has leading zeros, and one. */
function headOf(bytes: Uint8Array) {
  const idLength = Math.clz32(bytes[0] ?? 0) - 23;
  const sizeLength = Math.clz32(bytes[idLength] ?? 0) - 23;
  const [first = 0, ...rest] = bytes.subarray(idLength, idLength + sizeLength);
  const size = numberOf(Uint8Array.of(first & (0xff >> sizeLength), ...rest)) ?? 0;
  return { id: numberOf(bytes.subarray(0, idLength)), length: idLength + sizeLength, size };
}

function childrenOf(bytes: Uint8Array = new Uint8Array(), wanted?: number): Uint8Array[] {
  const found = [];
  for (let at = 0; at < bytes.length; ) {
    const { id, length, size } = headOf(bytes.subarray(at));
    if (id === (wanted ?? id)) found.push(bytes.subarray(at + length, at + length + size));
    at += length + size;
  }
  return found;
}

const field = (bytes: Uint8Array | undefined, id: number) => numberOf(childrenOf(bytes, id)[0]);

async function matroskaTicks(read: ReadAt, fileSize: number, stream: number): Promise<number[]> {
  const parts = new Map<number | undefined, Uint8Array>();
  async function visit(at: number) {
    const { id, length, size } = headOf(await read(at, 16));
    const isWanted = id === ids.seekHead || id === ids.tracks || id === ids.cues;
    if (isWanted && size < mostIndexBytes) parts.set(id, await read(at + length, size));
    return { id, next: at + length + (id === ids.segment ? 0 : size) };
  }
  const { next: origin } = await visit((await visit(0)).next);
  for (let at = origin, seen = 0; at < fileSize && seen < 100; seen++) {
    const { id, next } = await visit(at);
    at = id === ids.cluster ? fileSize : next;
  }
  const pointer = childrenOf(parts.get(ids.seekHead)).find((seek) => field(seek, ids.seekId) === ids.cues);
  const position = origin + (field(pointer, ids.seekPosition) ?? Infinity);
  if (position < fileSize) await visit(position);
  const track = field(childrenOf(parts.get(ids.tracks), ids.trackEntry)[stream], ids.trackNumber);
  return childrenOf(parts.get(ids.cues))
    .filter((cue) => childrenOf(cue, ids.cuePositions).some((place) => field(place, ids.cueTrack) === track))
    .flatMap((cue) => field(cue, ids.cueTime) ?? []);
}

/** The rows of an MP4's table, as 32-bit numbers. */
async function tableOf(read: ReadAt, track: Box, path: string[]): Promise<number[]> {
  return (await numbersOf(read, track, path, mostIndexBytes)).slice(1);
}

/** When each keyframe is decoded, which is a few frames before it is shown, from the first that the edit list shows. */
async function mp4Ticks(read: ReadAt, size: number, stream: number): Promise<number[]> {
  const track = (await findBoxes(read, { from: 0, to: size }, ["moov", "trak"]))[stream];
  if (!track) return [];
  const samples = (type: string) => tableOf(read, track, ["mdia", "minf", "stbl", type]);
  const [keyframes, durations, [, delay = 0]] = [
    new Set(await samples("stss")),
    await samples("stts"),
    await samples("ctts"),
  ];
  const edits = await tableOf(read, track, ["edts", "elst"]);
  const shownFrom = edits.find((time, n) => n % 3 === 1 && time >= 0) ?? 0;
  const ticks = [];
  for (let row = 0, sample = 1, time = delay - shownFrom; row < durations.length; row += 2) {
    for (let left = durations[row] ?? 0; left > 0 && sample < 2 ** 25; left--) {
      if (keyframes.has(sample++)) ticks.push(time);
      time += durations[row + 1] ?? 0;
    }
  }
  return ticks;
}

/** The keyframes in a file's own index, in seconds on the output's clock and to within a few frames. Empty without one. */
export async function indexedKeyframes(plan: WebPlan, read: ReadAt, size: number): Promise<number[]> {
  const { facts } = plan.source;
  const { stream } = plan.video;
  if (facts.container === "matroska")
    return (await matroskaTicks(read, size, stream.index)).map(clockOf([plan]));
  const ticks = facts.container === "mov" ? await mp4Ticks(read, size, stream.index) : [];
  return ticks.map((time) => delayOf(stream, facts) + time * tickOf(stream.timeBase));
}
