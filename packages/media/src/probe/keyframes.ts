import type { Source } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { findBoxes } from "./boxes.ts";
import { childrenOf, field, ids, readMatroska } from "./ebml.ts";
import { audioStreams, type MediaFacts, type VideoStream } from "./facts.ts";
import { tickOf } from "./frame-index.ts";
import { editsOf, sampleTable } from "./mp4-tracks.ts";
import type { ReadAt } from "./promised-size.ts";

// ffprobe lists keyframes only by reading the whole file, which for a film on a NAS takes minutes. The two common
// containers have an index of them.

/** A keyframe, and the frames up to the next. */
export interface PictureGroup {
  start: number;
  bytes: number;
}

/** Matroska tells where keyframes lie, so a group's size is that of all tracks, less the sound of a stated bitrate. */
async function matroskaGroups(
  facts: MediaFacts,
  stream: VideoStream,
  read: ReadAt,
  size: number,
): Promise<PictureGroup[]> {
  const [tracks, cues] = await readMatroska(read, size, [ids.tracks, ids.cues]);
  const track = field(childrenOf(tracks, ids.trackEntry)[stream.index], ids.trackNumber);
  const tick = tickOf(stream.timeBase);
  const keyframes = childrenOf(cues).flatMap((cue) => {
    const ticks = field(cue, ids.cueTime);
    const own = childrenOf(cue, ids.cuePositions).find((one) => field(one, ids.cueTrack) === track);
    const position = (field(own, ids.cueCluster) ?? 0) + (field(own, ids.cueInCluster) ?? 0);
    return own && ticks !== undefined ? { start: ticks * tick - facts.start, position } : [];
  });
  const soundRate = audioStreams(facts).reduce((total, { bitrate = 0 }) => total + bitrate, 0);
  return keyframes.map(({ start, position }, n) => {
    const next = keyframes[n + 1] ?? { start: facts.seconds ?? start, position: size };
    return { start, bytes: Math.max(0, next.position - position - (soundRate * (next.start - start)) / 8) };
  });
}

/** A group starts when its keyframe is decoded, which is a few frames before it is shown. */
async function mp4Groups(
  facts: MediaFacts,
  stream: VideoStream,
  read: ReadAt,
  size: number,
): Promise<PictureGroup[]> {
  const track = (await findBoxes(read, { from: 0, to: size }, ["moov", "trak"]))[stream.index];
  if (!track) return [];
  const samples = (type: string) => sampleTable(read, track, type);
  // Samples count from 1, and the table of sizes begins with their number.
  const [keyframes, durations, [, delay = 0], sizes] = [
    new Set(await samples("stss")),
    await samples("stts"),
    await samples("ctts"),
    await samples("stsz"),
  ];
  const shownFrom = (await editsOf(read, track))[0]?.from ?? 0;
  const [origin, tick] = [delayOf(stream, facts), tickOf(stream.timeBase)];
  const groups: PictureGroup[] = [];
  for (let row = 0, sample = 1, time = delay - shownFrom; row < durations.length; row += 2) {
    for (let left = durations[row] ?? 0; left > 0 && sample < 2 ** 25; left--, sample++) {
      if (keyframes.has(sample)) groups.push({ start: origin + time * tick, bytes: 0 });
      const group = groups.at(-1);
      if (group) group.bytes += sizes[sample] ?? 0;
      time += durations[row + 1] ?? 0;
    }
  }
  return groups;
}

/** The keyframes in a file's own index, in seconds from its start and to within a few frames. Empty without one. */
export async function indexedKeyframes(
  { facts }: Source,
  stream: VideoStream,
  read: ReadAt,
  size: number,
): Promise<PictureGroup[]> {
  const { container } = facts;
  if (container === "matroska") return matroskaGroups(facts, stream, read, size);
  return container === "mov" ? mp4Groups(facts, stream, read, size) : [];
}
