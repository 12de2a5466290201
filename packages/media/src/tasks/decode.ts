import type { Plan, Size, VideoTrack, WebPlan } from "../plan/plan.ts";
import { hasPalette } from "../probe/facts.ts";
import { tickOf } from "../probe/frame-index.ts";
import { isEmbedded } from "../subtitles/cue.ts";
import { timelineContainer } from "../timeline/timeline.ts";
import type { Cuts, Task } from "./task.ts";

/** A plan whose picture can be encoded in parts, and joined. */
export type VideoPlan = Plan & { video: VideoTrack };

/** Outputs that one decode of the source serves. The first has the largest picture. */
export type Sharers = [VideoPlan, ...Plan[]];

export interface Decode extends Cuts {
  plans: Sharers;
}

/** They time every frame, and a seek in them lands where it can be foreseen. */
const cuttableContainers = ["mov", "matroska", "mpegts", "flv", "avi", "mxf", timelineContainer];

/** Whether it was asked to be. Its chunks are then cut by the clock, into segments. */
export function isSeekable(plan: Plan): plan is WebPlan {
  return "isSeekable" in plan && plan.isSeekable === true;
}

/** Whether an index of its source's frames tells which of them each chunk will have. */
export function isIndexable({ source, video }: VideoPlan): boolean {
  if (video.stream.still) return true;
  return (
    cuttableContainers.includes(source.facts.container) &&
    !hasPalette(video.stream) &&
    // Its cadence would start anew in each chunk.
    video.stream.interlacing !== "telecine" &&
    // ffmpeg's options take times in whole microseconds.
    tickOf(video.stream.timeBase) >= 1e-6
  );
}

export function isCuttable(plan: Plan): plan is VideoPlan {
  const { video, chunkSeconds, mediaSeconds } = plan;
  if (chunkSeconds === undefined || !video?.renditions[0].encoder || video.repeats) return false;
  return isSeekable(plan) ? mediaSeconds !== undefined : isIndexable({ ...plan, video });
}

export const areaOf = ({ width, height }: Size) => width * height;

const topArea = ({ renditions: [top] }: VideoTrack) => areaOf(top);

/** Whether one's frames can be scaled from the other's, and checked by the same excerpts. */
function looksAlike(lead: VideoTrack, video: VideoTrack): boolean {
  const shape = ({ stream, aspect }: VideoTrack) =>
    JSON.stringify([stream.index, stream.still?.name, aspect]);
  return shape(lead) === shape(video) && String(lead.reference) === String(video.reference ?? lead.reference);
}

/** A task opens one list of dubs. */
function areDubsAlike(...plans: Plan[]): boolean {
  const lists = plans.map(({ audio }) =>
    audio
      .flatMap(({ stream: { file } }) => (file ? `${file.input}:${file.hash}` : []))
      .sort()
      .join(),
  );
  return new Set(lists.filter(Boolean)).size <= 1;
}

function canShare(lead: VideoPlan, plan: Plan): boolean {
  if (JSON.stringify(lead.range) !== JSON.stringify(plan.range)) return false;
  if (plan.tap?.kind === "sound") return true;
  const video = plan.tap?.video ?? (isCuttable(plan) ? plan.video : undefined);
  return video !== undefined && looksAlike(lead.video, video) && topArea(video) <= topArea(lead.video);
}

/** Groups the outputs that can share a decode. The others are left out. */
export function shareDecodes(plans: Plan[]): Sharers[] {
  const groups: Sharers[] = [];
  // At one size a ladder leads, as the others can then take its rungs.
  const byLead = (a: VideoPlan, b: VideoPlan) =>
    topArea(b.video) - topArea(a.video) || b.video.renditions.length - a.video.renditions.length;
  for (const plan of [...plans.filter(isCuttable).sort(byLead), ...plans.filter(({ tap }) => tap)]) {
    const group = groups.find((group) => canShare(group[0], plan) && areDubsAlike(...group, plan));
    if (group) group.push(plan);
    else if (isCuttable(plan)) groups.push([plan]);
  }
  return groups;
}

/** The steady rate of a decode's ladders. It follows from the source, so they all have the same. */
export function steadyRateOf(plans: Plan[]): VideoTrack["steady"] {
  return plans.find(({ video }) => video?.steady)?.video?.steady;
}

/**
 * The time on the source's clock that becomes 0 in the outputs, as ffmpeg chooses it when encoding whole. Commands keep
 * their inputs' own times (-copyts) and shift them by this. Left alone, ffmpeg would choose a shift by which streams
 * each reads and where its seek landed.
 */
export function originOf([{ source, range, video, audio, subtitles }]: Sharers): number {
  const { container, start } = source.facts;
  if (container !== "mpegts" || range?.start) return start + (range?.start ?? 0);
  const kept = [video.stream, ...audio.map(({ stream }) => stream), ...subtitles.filter(isEmbedded)];
  return Math.min(...kept.map((stream) => stream.start ?? start));
}

/** From a time in ticks of the source's video to seconds on the outputs' clock. */
export function clockOf(plans: Sharers): (ticks: number) => number {
  const tick = tickOf(plans[0].video.stream.timeBase);
  const origin = Math.round(originOf(plans) / tick);
  return (ticks) => (ticks - origin) * tick;
}

/** The sound has a task of its own, so that it is encoded in one piece, unless one task reads the whole source anyway. */
export function tasksOf({ plans, chunks }: Decode): Task[] {
  const hasSound = plans.some(
    ({ audio, tap }) => tap?.kind === "sound" || audio.some(({ encoder }) => encoder),
  );
  const isOne = chunks.length === 1 && !plans[0].range?.start && !isSeekable(plans[0]);
  const pictures = chunks.map((chunk) => ({ chunk, hasSound: hasSound && isOne }));
  return hasSound && !isOne ? [...pictures, { hasSound }] : pictures;
}
