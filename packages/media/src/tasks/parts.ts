import { time } from "../command/input.ts";
import { audioArguments, frameTimingArguments, mapSound } from "../command/tracks.ts";
import type { AudioTrack, Encoder, FrameTap, Plan, Size, SoundTap, VideoTrack } from "../plan/plan.ts";
import { pickingFilters } from "../tap/frames.ts";
import { steadyFilters } from "../video/chain.ts";
import { withParameters } from "../video/encoders.ts";
import { matrixTag } from "../video/filters.ts";
import { isSameSize } from "../video/geometry.ts";
import { projectionArguments } from "../video/projection.ts";
import { reshaping } from "../video/reshaping.ts";
import { clockOf, type Decode, isCuttable, originOf } from "./decode.ts";
import { encodingPlans, type Picture, picturesOf } from "./pictures.ts";
import type { Chunk, Task } from "./task.ts";

/** One file that a task writes, which holds one stream. Outputs that need the same part share it. */
export interface Part {
  kind: "video" | "frames" | "audio" | "sound";
  /** For a picture, each filter from the decoder on. Parts share the filters that they begin with. */
  filters?: string[];
  encoder?: Encoder;
  size?: Size;
  /** Its other output arguments. */
  writing: string[];
  /** How many frames it must hold, where that is known. */
  frames?: number;
  /** Fewer may come, as the video may end before the length that it states. */
  mayEndEarly?: boolean;
  /** For encoded sound, the index of the source's stream. */
  stream?: number;
  /** For sound from a further file, the hash of that. */
  file?: string;
}

const bareMp4 = ["-map_metadata", "-1", "-map_chapters", "-1", "-f", "mp4"];

function trim(filter: "trim" | "atrim", start: number | undefined, end: number | undefined): string[] {
  const bounds = Object.entries({ start, end }).flatMap(([name, at]) =>
    at === undefined ? [] : `${name}=${time(at)}`,
  );
  return bounds.length > 0 ? [`${filter}=${bounds.join(":")}`] : [];
}

/** The outer ends of a source stay open, so that a frame that the index did not foresee is counted, not lost. */
function hasStart({ plans: [lead] }: Decode, { position }: Chunk): boolean {
  return position > 0 || Boolean(lead.range?.start);
}

/** The frames that a whole encode would have in a chunk, at a steady rate or at their own times. */
function timing(decode: Decode, chunk: Chunk, video: VideoTrack): string[] {
  const clock = clockOf(decode.plans);
  const { start, end, from, to, isLast } = chunk;
  if (video.steady) return [...steadyFilters(video, start, isLast), ...trim("trim", undefined, end)];
  return trim("trim", hasStart(decode, chunk) ? clock(from) : undefined, to === undefined ? to : clock(to));
}

/** What all pictures pass: the dear filters, once, at the largest size. Also says whether they are timed by then. */
function trunk(decode: Decode, chunk: Chunk): { filters: string[]; isTimed: boolean } {
  const [{ video, source }] = decode.plans;
  const clock = clockOf(decode.plans);
  const tracks = encodingPlans(decode).map((plan) => plan.video);
  const [track = video] = tracks;
  const isAlike = tracks.every(
    (other) => String(timing(decode, chunk, other)) === String(timing(decode, chunk, track)),
  );
  const isTimed =
    isAlike && (track.steady !== undefined || !decode.plans.some(({ tap }) => tap?.kind === "frames"));
  // A steady rate or a tap needs the frames on both sides of the chunk, to know how long each is on screen.
  const window = trim(
    "trim",
    hasStart(decode, chunk) ? clock(chunk.shown) : undefined,
    chunk.to === undefined ? undefined : clock(chunk.to + 1),
  );
  const tag = matrixTag(video.stream);
  const filters = [
    video.deinterlacing ?? [],
    window,
    isTimed ? timing(decode, chunk, track) : [],
    reshaping(video.stream, source, originOf(decode.plans)),
    video.filters,
    decode.plans.length > 1 && video.filters.at(-1) !== tag ? [tag] : [],
  ];
  return { filters: filters.flat(), isTimed };
}

function scaling({ plans: [lead] }: Decode, { renditions: [top] }: VideoTrack): string[] {
  return isSameSize(top, lead.video.renditions[0]) ? [] : [`scale=${top.width}:${top.height}`, "setsar=1"];
}

/** Gives a chunk the keyframes that a whole encode would have in it. In calm video they are most of the size. */
function keyframeInterval({ framesBefore, frames }: Chunk, usual: number): number {
  if (frames < 2 * usual) return usual;
  const keyframesUpTo = (frame: number) => Math.ceil(frame / usual);
  return Math.ceil(frames / (keyframesUpTo(framesBefore + frames) - keyframesUpTo(framesBefore)));
}

function chunkEncoder(encoder: Encoder, chunk: Chunk, { steady }: VideoTrack): Encoder {
  if (chunk.position === 0 && chunk.isLast) return encoder;
  return withParameters(encoder, ({ usualKeyframeInterval: usual, stitchable, continuing }) =>
    [
      !steady && usual && `keyint=${keyframeInterval(chunk, usual)}`,
      stitchable,
      chunk.position > 0 && continuing,
    ]
      .filter(Boolean)
      .join(":"),
  );
}

export function videoPart(decode: Decode, chunk: Chunk, { plan: { video }, rendition }: Picture): Part {
  const { steady, stream, overlay = [] } = video;
  const { filters, isTimed } = trunk(decode, chunk);
  const own = [
    isTimed ? [] : timing(decode, chunk, video),
    scaling(decode, video),
    overlay,
    rendition.filters,
  ];
  const timescale = ["-video_track_timescale", stream.timeBase.replace(/.*\//, "")];
  const slots = steady && !chunk.isLast ? Math.round(chunk.seconds * steady.rate) : undefined;
  return {
    kind: "video",
    filters: [...filters, ...own.flat()],
    encoder: rendition.encoder && chunkEncoder(rendition.encoder, chunk, video),
    size: { width: rendition.width, height: rendition.height },
    writing: [
      steady ? ["-fps_mode", "vfr"] : [...frameTimingArguments(video, "passthrough"), ...timescale],
      // Shifted by the muxer, as after setpts ffmpeg 7 no longer knows how long a frame lasts.
      ["-output_ts_offset", time(steady ? -chunk.start : -clockOf(decode.plans)(chunk.from))],
      bareMp4,
      projectionArguments(stream),
    ].flat(),
    frames: steady ? slots : chunk.frames,
  };
}

function framesPart(decode: Decode, chunk: Chunk, tap: FrameTap): Part[] {
  const numberAt = (seconds: number) =>
    Math.min(tap.count, Math.max(0, Math.ceil(seconds / tap.interval - 1e-6)));
  const first = numberAt(chunk.start);
  const count = numberAt(chunk.end ?? Infinity) - first;
  if (count === 0) return [];
  const [{ width, height }] = tap.video.renditions;
  const part: Part = {
    kind: "frames",
    filters: [
      ...trunk(decode, chunk).filters,
      ...pickingFilters(tap, first, count),
      ...scaling(decode, tap.video),
    ],
    size: { width, height },
    writing: ["-fps_mode", "passthrough", "-threads", "1", "-f", "rawvideo"],
    frames: count,
    mayEndEarly: chunk.isLast,
  };
  return [part];
}

function audioPart({ range }: Plan, track: AudioTrack): Part {
  const cut = range ? trim("atrim", 0, range.duration) : [];
  // What a track's own filters add, such as padding, must end with the range too.
  const filters = [...cut, ...track.filters, ...trim("atrim", undefined, range?.duration)];
  const writing = [...audioArguments([{ ...track, filters }], 0), ...bareMp4];
  return { kind: "audio", writing, stream: track.stream.index, file: track.stream.file?.hash };
}

function soundPart({ stream, filters, format }: SoundTap): Part {
  const writing = [...mapSound(stream, 0, filters), ...format, "-threads", "1"];
  return { kind: "sound", writing };
}

/** What one output needs of a task, in the order of its tracks. Copied sound goes straight from the source to the join. */
export function partsFor(decode: Decode, { chunk, hasSound }: Task, plan: Plan): Part[] {
  const { tap, audio } = plan;
  if (tap?.kind === "frames") return chunk ? framesPart(decode, chunk, tap) : [];
  if (tap?.kind === "sound") return hasSound ? [soundPart(tap)] : [];
  const pictures =
    chunk && isCuttable(plan)
      ? picturesOf(decode, plan).map((picture) => videoPart(decode, chunk, picture))
      : [];
  const tracks = hasSound ? audio.filter(({ encoder }) => encoder) : [];
  return [...pictures, ...tracks.map((track) => audioPart(plan, track))];
}
