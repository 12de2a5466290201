import { videoEncoders } from "@ffleet/job";
import { openSource, quietLog, runUpFor, threadArguments, time } from "../command/input.ts";
import { encoderArguments, frameTimingArguments } from "../command/tracks.ts";
import type { Source } from "../plan/plan.ts";
import { areaOf } from "../tasks/decode.ts";
import { withParameters, withThreads } from "../video/encoders.ts";
import { type Place, placeFrames } from "./places.ts";
import type { ShrinkPlan } from "./plan-shrink.ts";
import type { Scored } from "./search.ts";

// Places are read end to end as one reel, so that several of them cost one process and one encoder.

export const sampleFiles = { reel: "sample.mp4", scores: "scores.txt", sizes: "sizes.txt" };

/** Each place has a decoder, which holds about this many bytes for each pixel of a frame until its process ends. */
const decoderBytesPerPixel = 40;

const mostDecoderBytes = 400 * 2 ** 20;

/** Groups places into reels. `readers` is how many files are decoded at each. */
export function reelsOf({ video, cost }: ShrinkPlan, places: Place[], readers: number) {
  const bytes = readers * decoderBytesPerPixel * areaOf(video.stream);
  const length = Math.max(1, Math.floor(mostDecoderBytes / bytes));
  return Array.from({ length: Math.ceil(places.length / length) }, (_, n) => {
    const reel = places.slice(n * length, (n + 1) * length);
    return { reel, memory: cost.memory.base + cost.memory.perThread + (reel.length - 1) * bytes };
  });
}

/** Frames that are stored after a keyframe may be shown before it, and a seek to that one would lose them. */
const reorderSeconds = 0.5;

/** A video to read a reel from, whose clock is `shift` behind that of the places. */
export interface Reel {
  source: Source;
  stream: number;
  places: Place[];
  shift?: number;
}

function inputs({ source, places, shift = 0 }: Reel): string[] {
  return places.flatMap((place) => {
    const start = place.time - shift - source.facts.start;
    const seek = start - runUpFor(source, start) - reorderSeconds;
    const seeking = seek > 0 ? ["-noaccurate_seek"] : [];
    return ["-threads", "1", ...seeking, ...openSource({ ...source, isUnturned: true }, seek)];
  });
}

/** A graph that is open at its end. Its inputs are numbered from `first`. */
function joined({ stream, places, shift = 0 }: Reel, first: number): string {
  const cuts = places.map(
    (place, n) =>
      `[${first + n}:${stream}]trim=start=${time(place.time - shift)},trim=end_frame=${place.frames},setpts=PTS-STARTPTS[cut${first + n}];`,
  );
  return `${cuts.join("")}${places.map((_, n) => `[cut${first + n}]`).join("")}concat=n=${places.length}`;
}

const ownReel = ({ source, video }: ShrinkPlan, places: Place[]): Reel => ({
  source,
  stream: video.stream.index,
  places,
});

const preamble = [...quietLog, ...threadArguments(1), "-copyts", "-y"];

/** Encodes places of the source. Unless one is the whole video, each begins with the only keyframe that it has. */
export function samplesCommand(plan: ShrinkPlan, places: Place[], isWhole: boolean): string[] {
  const { video } = plan;
  const { frameRate } = video.stream;
  const reel = ownReel(plan, places);
  const encoder = withParameters(plan.encoder, (known) =>
    [known.rate(frameRate), ...(isWhole ? [] : [known.fixedKeyframes, `keyint=${placeFrames}`])].join(":"),
  );
  const filters = [joined(reel, 0), `setpts=N/${frameRate}/TB`, ...video.filters];
  return [
    [...preamble, ...inputs(reel), "-filter_complex", `${filters.join(",")}[reel]`, "-map", "[reel]"],
    [...encoderArguments(withThreads(encoder, 1), "v:0"), ...frameTimingArguments(video, "passthrough")],
    ["-map_metadata", "-1", "-map_chapters", "-1", "-f", "mp4", sampleFiles.reel],
  ].flat();
}

/** Scores places of the source against those of a finished file, or else against the sample, whose packets it lists too. */
export function scoresCommand(plan: ShrinkPlan, places: Place[], finished?: Omit<Reel, "places">): string[] {
  const own = ownReel(plan, places);
  const made = finished && { ...finished, places };
  // Frames are paired by their numbers, as containers round their times in different ways.
  const numbering = [...plan.video.filters, "settb=1", "setpts=N"].join(",");
  const graph = [
    `${joined(own, 0)},${numbering}[own]`,
    `${made ? `${joined(made, places.length)},` : `[${places.length}:0]`}${numbering}[made]`,
    `[made][own]ssim=stats_file=${sampleFiles.scores}:shortest=1:repeatlast=0[scored]`,
  ];
  return [
    [...preamble, ...inputs(own)],
    made ? inputs(made) : ["-threads", "1", "-noautorotate", "-i", sampleFiles.reel],
    ["-filter_complex", graph.join(";"), "-map", "[scored]", "-fps_mode", "passthrough", "-f", "null", "-"],
    made ? [] : ["-map", `${places.length}:0`, "-c", "copy", "-f", "framecrc", sampleFiles.sizes],
  ].flat();
}

/** Shares out a reel's scores among its places. One that has no frames scores nothing. */
export function parseScores(text: string, places: Place[]): Scored[] {
  const all = Array.from(text.matchAll(/All:(\S+)/g), ([, score]) => Number(score));
  return places.map((place) => {
    const scores = all.splice(0, place.frames);
    return { place, scores: scores.length > 0 ? scores : [0] };
  });
}

/** The sizes of the packets of each place of a reel. */
export function parseSizes(text: string, places: Place[]): number[][] {
  const all = text.split("\n").flatMap((line) => (line.startsWith("0,") ? Number(line.split(",")[4]) : []));
  return places.map(({ frames }) => all.splice(0, frames));
}

/** The bytes of a whole video, from those of its samples, which have far more keyframes than it will have. */
export function estimateBytes({ options }: ShrinkPlan, samples: number[][], frames: number): number {
  const { usualKeyframeInterval = 160 } = videoEncoders[options.codec];
  const keyframes = Math.ceil(frames / usualKeyframeInterval);
  const sizes = samples.map(([key = 0, ...rest]) => {
    const others = rest.reduce((sum, size) => sum + size, 0) / Math.max(1, rest.length);
    return rest.length + 1 >= frames
      ? key + others * rest.length
      : key * keyframes + others * (frames - keyframes);
  });
  return sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
}
