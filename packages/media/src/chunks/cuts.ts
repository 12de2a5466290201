import type { Plan, WebPlan } from "../plan/plan.ts";
import { hasPalette } from "../probe/facts.ts";
import { type FrameIndex, type Keyframe, timesDigest } from "./frame-index.ts";
import { type Chunk, encodedAudio, frameTotal, type Part, tickOf } from "./part.ts";

/** Each chunk costs a process and a keyframe. At this length that is lost in the noise. */
const autoSeconds = 30;
const mostChunks = { auto: 100, forced: 500 };

/** With fewer, an encoder has no room to reorder frames, and times its packets in another way. */
const fewestFrames = 3;

/** How far a cut may move to meet a keyframe, as a share of a chunk's length. */
const leeway = 0.15;

/** They time every frame, and a seek in them lands where it can be foreseen. */
const cuttableContainers = ["mov", "matroska", "mpegts", "flv", "avi", "mxf"];

/** In MPEG-TS, ffmpeg takes a longer gap for a jump of the clock, and closes it. */
const jumpSeconds = 10;

function chunkCount({ chunkSeconds }: WebPlan, seconds: number): number {
  if (chunkSeconds === "auto") return Math.min(mostChunks.auto, Math.floor(seconds / autoSeconds + 1e-6));
  return chunkSeconds === 0 ? 1 : Math.min(mostChunks.forced, Math.round(seconds / chunkSeconds));
}

export function isWeb(plan: Plan): plan is WebPlan {
  return plan.kind === "web";
}

/** Whether it is worth reading the source's frames to look for cuts. */
export function maySplit(plan: Plan): plan is WebPlan {
  if (!isWeb(plan) || plan.range || !plan.video.renditions[0].encoder) return false;
  const { stream } = plan.video;
  return (
    chunkCount(plan, Math.min(plan.mediaSeconds ?? 0, stream.seconds ?? Infinity)) > 1 &&
    cuttableContainers.includes(plan.source.facts.container) &&
    !hasPalette(stream) &&
    // ffmpeg's options take times in whole microseconds.
    tickOf(stream.timeBase) >= 1e-6
  );
}

/** The numbers of the frames at which chunks begin: evenly spread, each on a keyframe if one is near. */
function chooseCuts(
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

/** The latest keyframe from which the frame at `from` comes out as it does when all is decoded. */
function entryFor(plan: WebPlan, keyframes: Keyframe[], from: number): number {
  // A deinterlacer looks at the frame before.
  const needed = plan.video.deinterlacing?.length ? from - 1 : from;
  const latest = keyframes.findLastIndex(({ pts }) => pts <= needed);
  // Decoders complain for a while after an open keyframe, which inside the chunk would pass for damage.
  return Math.max(0, keyframes[latest]?.isOpen ? latest - 1 : latest);
}

/** The time to ask for, so that decoding begins at this keyframe and as little before it as can be. */
function seekTime({ source, video }: WebPlan, keyframe: Keyframe, next: Keyframe | undefined): number {
  const tick = tickOf(video.stream.timeBase);
  const { container } = source.facts;
  if (container === "mov") return keyframe.pts * tick;
  // With no index, a seek lands on any packet near that time.
  if (container === "mpegts") return keyframe.dts * tick - 0.5;
  if (container !== "matroska") return keyframe.dts * tick;
  // Where frames are reordered ffmpeg aims 3/23 s early, which would cost a whole group of pictures.
  return Math.min(keyframe.pts * tick + 0.14, ((next?.pts ?? Infinity) - 1) * tick);
}

/** The parts of a job, or undefined if it is better encoded whole. They depend on nothing but the input and options. */
export function planParts(plan: WebPlan, index: FrameIndex): Part[] | undefined {
  const { keyframes } = index;
  const { stream } = plan.video;
  const tick = tickOf(stream.timeBase);
  const times = index.times();
  if (!times) return undefined;
  const jumps = (time: number, n: number) => (time - (times[n - 1] ?? time)) * tick > jumpSeconds;
  if (plan.source.facts.container === "mpegts" && times.some(jumps)) return undefined;

  const [first = 0] = times;
  const end = (times.at(-1) ?? 0) + Math.ceil(1 / stream.frameRate / tick);
  const isAuto = plan.chunkSeconds === "auto";
  const count = chunkCount(plan, (end - first) * tick);
  const cuts = chooseCuts(times, keyframes, end, count, isAuto ? autoSeconds / tick : 0);

  let decodedTwice = 0;
  const chunks = cuts.map((cut, position): Chunk => {
    const own = times.subarray(cut, cuts[position + 1]);
    const [from = 0] = own;
    const to = times[cut + own.length];
    const entry = entryFor(plan, keyframes, from);
    const keyframe = keyframes[entry];
    decodedTwice += from - (keyframe?.pts ?? first);
    return {
      kind: "video",
      seconds: ((to ?? end) - from) * tick,
      position,
      from,
      ...(to !== undefined && { to }),
      framesBefore: cut,
      frames: own.length,
      digest: timesDigest(own),
      ...(keyframe && entry > 0 && position > 0 && { seek: seekTime(plan, keyframe, keyframes[entry + 1]) }),
    };
  });
  // With hardly any keyframes, each chunk would decode most of what comes before it.
  if (chunks.length < 2 || (isAuto && decodedTwice > end - first)) return undefined;
  const sound: Part = { kind: "audio", seconds: plan.mediaSeconds ?? 0 };
  return encodedAudio(plan).length > 0 ? [...chunks, sound] : chunks;
}

/** Whether a joined file has each chunk's frames, at their times. */
export function hasFramesOf({ video }: WebPlan, chunks: Chunk[], joined: FrameIndex): boolean {
  const scale = tickOf(joined.timeBase) / tickOf(video.stream.timeBase);
  const times = joined.times()?.map((time, _, [first = 0]) => Math.round((time - first) * scale));
  if (times?.length !== frameTotal(chunks)) return false;
  return chunks.every(({ from, framesBefore, frames, digest }) => {
    const own = times.subarray(framesBefore, framesBefore + frames);
    return own[0] === from - (chunks[0]?.from ?? 0) && timesDigest(own) === digest;
  });
}
