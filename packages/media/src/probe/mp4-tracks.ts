import type { Plan } from "../plan/plan.ts";
import {
  type Box,
  boxIn,
  childrenOf,
  chunksOf,
  type Decoded,
  findBoxes,
  movieOf,
  sampleTables,
  sizesOf,
} from "./boxes.ts";
import { cleanAperture } from "./crop.ts";
import type { AudioStream, MediaFacts, Stream } from "./facts.ts";
import type { ReadAt } from "./promised-size.ts";

// What an MP4's index says of its tracks, and ffprobe does not (ISO 14496-12).

/** Recorders and muxers leave a frame or two outside the edit, by rounding or for the delay of B-frames. */
const mostSlack = 0.1;

/** An encoder of sound begins with up to this many packets of its own, which an edit list is meant to hide. */
const mostPriming = 3;

/** The spans of a track that are played, without the empty edits that only delay it. */
export async function editsOf(read: ReadAt, track: Box) {
  return (await boxIn(read, track, "elst"))?.entries.filter(({ media_time }) => media_time >= 0) ?? [];
}

/** When a track's first and last samples begin to be shown, and when that one ends. Both tables list runs of samples. */
function storedSpan(durations: Decoded<"stts">, delays: Decoded<"ctts"> | undefined) {
  const span = { first: Infinity, last: -Infinity, end: -Infinity };
  let [time, delayRow, delaysLeft] = [0, -1, 0];
  for (const [row, duration] of durations.sample_deltas.entries()) {
    for (let left = durations.sample_counts[row] ?? 0; left > 0; ) {
      while (delaysLeft <= 0) delaysLeft = delays?.sample_counts[++delayRow] ?? Infinity;
      const count = Math.min(left, delaysLeft);
      const shown = time + (delays?.sample_offsets[delayRow] ?? 0);
      span.first = Math.min(span.first, shown);
      span.last = Math.max(span.last, shown + (count - 1) * duration);
      span.end = Math.max(span.end, shown + count * duration);
      time += count * duration;
      left -= count;
      delaysLeft -= count;
    }
  }
  return span;
}

export async function isTrimmed(
  read: ReadAt,
  track: Box,
  kind: Stream["kind"],
  movieScale: number,
): Promise<boolean> {
  const [edit, ...others] = await editsOf(read, track);
  if (!edit || others.length > 0) return edit !== undefined;
  const scale = (await boxIn(read, track, "mdhd"))?.timescale;
  const durations = await boxIn(read, track, "stts");
  if (!scale || !durations) return false;
  const { first, last, end } = storedSpan(durations, await boxIn(read, track, "ctts"));
  const { media_time: from, segment_duration: length } = edit;
  const to = length > 0 ? from + (length * scale) / movieScale : Infinity;
  const priming = kind === "audio" ? mostPriming * (durations.sample_deltas[0] ?? 0) : 0;
  const slack = Math.max(mostSlack * scale, priming);
  return from - first > slack || (last >= to && end - to > slack);
}

/** The boxes of each description of a track's samples, which follow its fields. */
export async function descriptionsOf(read: ReadAt, track: Box, kind: Stream["kind"]): Promise<Box[]> {
  const [list] = await findBoxes(read, track, [...sampleTables.slice(2), "stsd"]);
  const descriptions = list ? await childrenOf(read, { ...list, from: list.from + 8 }) : [];
  return descriptions.map((box) => ({ ...box, from: box.from + (kind === "video" ? 78 : 28) }));
}

async function withTrack(read: ReadAt, track: Box, stream: Stream, movieScale: number): Promise<Stream> {
  const [description, ...others] = await descriptionsOf(read, track, stream.kind);
  const known = {
    ...stream,
    // Clips that were joined without encoding keep a description each, and browsers read only the first.
    ...(others.length > 0 && { changesFormat: true }),
    // The header counts the hidden frames too.
    ...((await isTrimmed(read, track, stream.kind, movieScale)) && {
      isTrimmed: true,
      frameCount: undefined,
    }),
  };
  if (known.kind !== "video" || !description) return known;
  const aperture = await boxIn(read, description, "clap");
  return aperture ? cleanAperture(known, aperture) : known;
}

export async function withMp4Tracks(facts: MediaFacts, read: ReadAt, size: number): Promise<MediaFacts> {
  const { movie, tracks } = await movieOf(read, size);
  const movieScale = (movie && (await boxIn(read, movie, "mvhd")))?.timescale ?? 0;
  const streams = [...facts.streams];
  for (const track of tracks) {
    const id = (await boxIn(read, track, "tkhd"))?.track_id;
    const stream = facts.streams.find(
      (one) => one.id === id && (one.kind === "video" || one.kind === "audio"),
    );
    if (stream) streams[facts.streams.indexOf(stream)] = await withTrack(read, track, stream, movieScale);
  }
  return { ...facts, streams };
}

/** Whether an MP4's index shows that no sample lies beyond its end. That of a file in fragments cannot. */
export async function hasAllSamples(read: ReadAt, size: number): Promise<boolean> {
  const { movie, tracks } = await movieOf(read, size);
  if (!movie || (await findBoxes(read, movie, ["mvex"])).length > 0) return false;
  for (const track of tracks) {
    const { count, bytesOf } = await sizesOf(read, track);
    let end = Infinity;
    for await (const { from, first, samples } of chunksOf(read, track)) end = from + bytesOf(first, samples);
    if (count === 0 || end > size) return false;
  }
  return tracks.length > 0;
}

/** ffmpeg 5 and 7 decode all of the packet of sound in which an edit list ends. */
export function cutAtEditEnd(
  { isTrimmed, start = 0, seconds }: AudioStream,
  { source, range }: Pick<Plan, "source" | "range">,
): string[] {
  if (!isTrimmed || seconds === undefined) return [];
  const end = start + seconds - source.facts.start - (range?.start ?? 0);
  return [`atrim=end=${Math.max(0.001, end).toFixed(6)}`];
}
