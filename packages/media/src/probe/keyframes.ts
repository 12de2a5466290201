import type { Source } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { boxIn, movieOf, sizesOf } from "./boxes.ts";
import { childrenOf, field, ids, readMatroska } from "./ebml.ts";
import { audioStreams, type MediaFacts, type VideoStream } from "./facts.ts";
import { tickOf } from "./frame-index.ts";
import { editsOf } from "./mp4-tracks.ts";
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
  const [tracks, cues] = [
    await readMatroska(read, size, ids.tracks),
    await readMatroska(read, size, ids.cues),
  ];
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
  const track = (await movieOf(read, size)).tracks[stream.index];
  const durations = track && (await boxIn(read, track, "stts"));
  if (!track || !durations) return [];
  const { count, bytesOf } = await sizesOf(read, track);
  const keyframes =
    (await boxIn(read, track, "stss"))?.sample_numbers?.map((number) => number - 1).sort((a, b) => a - b) ??
    [];
  const delay = (await boxIn(read, track, "ctts"))?.sample_offsets[0] ?? 0;
  const [origin, tick] = [delayOf(stream, facts), tickOf(stream.timeBase)];
  const { sample_counts: runs, sample_deltas: lengths } = durations;
  // Of the run of equally long samples that holds the keyframe.
  let [row, first, time] = [0, 0, delay - ((await editsOf(read, track))[0]?.media_time ?? 0)];
  return keyframes.map((sample, n) => {
    for (; first + (runs[row] ?? Infinity) <= sample; first += runs[row++] ?? 0)
      time += (runs[row] ?? 0) * (lengths[row] ?? 0);
    const start = origin + (time + (sample - first) * (lengths[row] ?? 0)) * tick;
    return { start, bytes: bytesOf(sample, (keyframes[n + 1] ?? count) - sample) };
  });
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
