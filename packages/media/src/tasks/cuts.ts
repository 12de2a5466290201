import { type FrameIndex, type Keyframe, tickOf, timesDigest } from "../probe/frame-index.ts";
import { clockOf, isCuttable, type Sharers, steadyRateOf, type VideoPlan } from "./decode.ts";
import { entryFor, seekTime } from "./entry.ts";
import type { Chunk, Cuts } from "./task.ts";

/** Each chunk costs a process and a keyframe. At this length that is lost in the noise. */
const autoSeconds = 30;
const mostAutoChunks = 100;

/**
 * From this many chunks on, the last is cut into a half and two quarters, so that the workers end together. That can
 * cost an MP4 a keyframe, which counts in a short video. A ladder has its keyframes there anyway.
 */
const fewestToTaper = { mp4: 8, ladder: 2 };

/** With fewer, an encoder has no room to reorder frames, and times its packets in another way. */
const fewestFrames = 3;

/** How far a cut may move to meet a keyframe, as a share of a chunk's length. */
const leeway = 0.15;

/** In MPEG-TS, ffmpeg takes a longer gap for a jump of the clock, and closes it. */
const jumpSeconds = 10;

/** The share of its frames that a steady rate may add to a video that still counts as steady. Phones drop a few. */
const mostRepeats = 0.02;

/** A chunk's first frame, by its number, and the time at which the chunk begins on the outputs' clock. */
interface Cut {
  frame: number;
  start: number;
}

/** A length that a job has set wins over `auto`. Of several, 0 wins, and then the shortest. */
function chunkSecondsOf(plans: Sharers): number | "auto" {
  const set = plans
    .filter(isCuttable)
    .flatMap(({ chunkSeconds = "auto" }) => (chunkSeconds === "auto" ? [] : chunkSeconds));
  return set.length > 0 ? Math.min(...set) : "auto";
}

export interface CutLimits {
  /** The most chunks that there may be. */
  most: number;
  /** The same, where the job leaves their length to ffleet. */
  mostUnasked?: number;
}

function chunkCount(
  plans: Sharers,
  seconds: number,
  { most, mostUnasked = mostAutoChunks }: CutLimits,
): number {
  const length = chunkSecondsOf(plans);
  if (length === "auto") return Math.min(most, mostUnasked, Math.floor(seconds / autoSeconds + 1e-6));
  return length === 0 ? 1 : Math.min(most, Math.round(seconds / length));
}

/** Whether it is worth reading the source's frames. If not, the one output is encoded straight from the source. */
export function needsIndex(plans: Sharers, limits: CutLimits): boolean {
  const [{ mediaSeconds = 0, video }] = plans;
  return (
    plans.length > 1 ||
    chunkCount(plans, Math.min(mediaSeconds, video.stream.seconds ?? Infinity), limits) > 1
  );
}

/** The numbers of the frames at which chunks begin: evenly spread, each on a keyframe if one is near. */
function cutNearKeyframes(
  times: Float64Array,
  keyframes: Keyframe[],
  end: number,
  count: number,
  shortest: number,
) {
  const cuts = [0];
  for (let left = count, cut = 0; left > 1; left--) {
    const from = times[cut] ?? end;
    const length = (end - from) / left;
    const distance = (time: number) => Math.abs(time - from - length);
    const [near] = keyframes
      .map(({ pts }) => pts)
      .filter((pts) => distance(pts) <= length * leeway)
      .filter((pts) => pts - from >= shortest && end - pts >= shortest * (left - 1))
      .sort((a, b) => distance(a) - distance(b));
    const wanted = near ?? Math.round(from + length);
    cut += fewestFrames;
    while ((times[cut] ?? Infinity) < wanted) cut++;
    if (cut > times.length - fewestFrames) break;
    cuts.push(cut);
  }
  return cuts;
}

function withLastHalved(cuts: number[], times: Float64Array, keyframes: Keyframe[], end: number): number[] {
  const last = cuts.at(-1) ?? 0;
  const [, middle] = cutNearKeyframes(times.subarray(last), keyframes, end, 2, 0);
  return middle === undefined ? cuts : [...cuts, last + middle];
}

/** Where a ladder's chunks after the first begin, as shares of its length. */
function ladderShares(count: number, isTapered: boolean): number[] {
  const even = Array.from({ length: count - 1 }, (_, n) => n + 1);
  return [...even, ...(isTapered ? [count - 0.5, count - 0.25] : [])].map((chunks) => chunks / count);
}

/** Cuts where a ladder has its keyframes, which are every `gap` seconds. `times` are on the outputs' clock. */
function cutOnGrid(times: Float64Array, gap: number, wanted: number[]): Cut[] {
  const cuts = [{ frame: 0, start: 0 }];
  let [frame, earliest] = [0, fewestFrames];
  for (const time of wanted) {
    const start = Math.round(time / gap) * gap;
    while ((times[frame] ?? Infinity) < start - 1e-6) frame++;
    if (frame < earliest || frame > times.length - fewestFrames) continue;
    cuts.push({ frame, start });
    earliest = frame + fewestFrames;
  }
  return cuts;
}

function isSteadyAt(rate: number, times: Float64Array): boolean {
  const slots = times.map((time) => Math.round(time * rate));
  const repeats = (slots.at(-1) ?? 0) + 1 - slots.length;
  return slots.every((slot, n) => slot > (slots[n - 1] ?? -1)) && repeats <= 1 + slots.length * mostRepeats;
}

/** The times of the frames that the outputs keep, and of the one after them. Undefined if they cannot be cut by. */
function keptFrames(plans: Sharers, index: FrameIndex) {
  const [{ source, video, range }] = plans;
  const all = index.times();
  const tick = tickOf(video.stream.timeBase);
  const jumps = (time: number, n: number) => (time - (all?.[n - 1] ?? time)) * tick > jumpSeconds;
  if (!all || (source.facts.container === "mpegts" && all.some(jumps))) return undefined;
  const clock = clockOf(plans);
  const isOver = (time: number) => clock(time) >= (range?.duration ?? Infinity) - 1e-6;
  const times = all.filter((time) => (!range?.start || clock(time) >= 0) && !isOver(time));
  return times.length < fewestFrames ? undefined : { times, next: all.find(isOver) };
}

/** Cuts a decode into chunks, by nothing but the input and the options. Undefined: make each output by itself. */
export function planCuts(plans: Sharers, index: FrameIndex, limits: CutLimits): Cuts | undefined {
  const kept = keptFrames(plans, index);
  if (!kept) return undefined;
  const { times, next } = kept;
  const { keyframes } = index;
  const [lead] = plans;
  const { stream } = lead.video;
  const [tick, clock, grid] = [tickOf(stream.timeBase), clockOf(plans), steadyRateOf(plans)];
  const [first = 0] = times;
  const last = (times.at(-1) ?? 0) + Math.ceil(1 / stream.frameRate / tick);
  const isAuto = chunkSecondsOf(plans) === "auto";

  function chunksAt(cuts: Cut[]) {
    let decodedTwice = 0;
    const chunks = cuts.map(({ frame, start }, position): Chunk => {
      const following = cuts[position + 1];
      const own = times.subarray(frame, following?.frame);
      const [from = 0] = own;
      const to = times[frame + own.length] ?? next;
      const end = following?.start ?? lead.range?.duration;
      const isLate = grid !== undefined && clock(from) - start > 0.25 / grid.rate;
      const shown = (isLate ? times[frame - 1] : undefined) ?? from;
      const entry = entryFor(lead, keyframes, shown);
      const keyframe = keyframes[entry];
      if (position > 0) decodedTwice += from - (keyframe?.pts ?? first);
      const seeks = keyframe && entry > 0 && (position > 0 || lead.range?.start);
      return {
        position,
        isLast: !following,
        seconds: (following?.start ?? clock(last)) - start,
        start,
        ...(end !== undefined && { end }),
        from,
        ...(to !== undefined && { to }),
        shown,
        framesBefore: frame,
        frames: own.length,
        digest: timesDigest(own),
        ...(seeks && { seek: seekTime(lead, keyframe, keyframes[entry + 1]) }),
      };
    });
    return { chunks, decodedTwice };
  }

  const count = chunkCount(plans, (last - first) * tick, limits);
  const start = Math.min(0, clock(first));
  const isTapered = isAuto && count >= fewestToTaper[grid ? "ladder" : "mp4"] && count + 2 <= limits.most;

  function mp4Cuts(): Cut[] {
    const halve = (frames: number[]) => withLastHalved(frames, times, keyframes, last);
    const even = cutNearKeyframes(times, keyframes, last, count, isAuto ? autoSeconds / tick : 0);
    return (isTapered ? halve(halve(even)) : even).map((frame) => ({
      frame,
      start: frame === 0 ? start : clock(times[frame] ?? 0),
    }));
  }

  const wanted = ladderShares(Math.max(1, count), isTapered).map((share) => share * clock(last));
  const cuts = grid ? cutOnGrid(times.map(clock), grid.keyframeInterval / grid.rate, wanted) : mp4Cuts();
  const cut = chunksAt(cuts);
  // With hardly any keyframes, each chunk would decode most of what comes before it.
  const { chunks } = isAuto && cut.decodedTwice > last - first ? chunksAt(cuts.slice(0, 1)) : cut;
  if (chunks.length + plans.length < 3) return undefined;
  return { chunks, isSteady: grid !== undefined && isSteadyAt(grid.rate, times.map(clock)) };
}

/** Whether a joined file has each chunk's frames, at their times. */
export function hasFramesOf({ video }: VideoPlan, chunks: Chunk[], joined: FrameIndex): boolean {
  const scale = tickOf(joined.timeBase) / tickOf(video.stream.timeBase);
  const times = joined.times()?.map((time, _, [first = 0]) => Math.round((time - first) * scale));
  const total = chunks.reduce((sum, { frames }) => sum + frames, 0);
  if (!times) return false;
  // Where the source does not time its frames, their number must do, less two that a decoder may hold back.
  if (chunks.some(({ digest }) => digest === undefined)) return Math.abs(total - joined.frames) <= 2;
  if (times.length !== total) return false;
  return chunks.every(({ from, framesBefore, frames, digest }) => {
    const own = times.subarray(framesBefore, framesBefore + frames);
    return own[0] === from - (chunks[0]?.from ?? 0) && timesDigest(own) === digest;
  });
}
