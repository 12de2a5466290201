import { dubInputs } from "../audio/dubs.ts";
import { cutArguments, openSource, quietLog, threadArguments, time } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import { subtitleInputs } from "../command/subtitles.ts";
import { dispositionOf } from "../command/tracks.ts";
import { mp4Tracks } from "../command/video.ts";
import type { HlsPlan, WebPlan } from "../plan/plan.ts";
import { clockOf, type Decode, originOf, type VideoPlan } from "./decode.ts";
import { picturesOf } from "./pictures.ts";

/** The files of an output's parts. */
export interface JoinFiles {
  /** For each rendition, the name of its `chunkList` in the working folder. */
  lists: string[];
  /** For each track that is encoded, a path. */
  audio: string[];
}

/** Whether an output's frames are at the source's own times, and not at a ladder's steady rate. */
export function hasOwnTimes(decode: Decode, plan: VideoPlan): boolean {
  return !picturesOf(decode, plan)[0]?.plan.video.steady;
}

/** When each chunk's first frame is shown. */
function startsOf(decode: Decode, plan: VideoPlan): number[] {
  const clock = clockOf(decode.plans);
  return decode.chunks.map(({ start, from }) => (hasOwnTimes(decode, plan) ? clock(from) : start));
}

/** Lists a rendition's chunks for the concat demuxer. Their own lengths are too rough to go by. */
export function chunkList(decode: Decode, plan: VideoPlan, paths: string[]): string {
  const starts = startsOf(decode, plan).map((start, _, [first = 0]) => Math.round((start - first) * 1e6));
  const lines = paths.flatMap((path, n) => {
    const [start = 0, end] = starts.slice(n);
    const file = `file 'file:${path.replaceAll("'", "'\\''")}'`;
    return end === undefined ? [file] : [file, `duration ${end - start}us`];
  });
  return `ffconcat version 1.0\n${lines.join("\n")}\n`;
}

/** Opens a `chunkList` as one stream, whose first frame is shown at `delay`. */
export function chunkInput(list: string, delay: number): string[] {
  return [
    ["-threads", "1", "-protocol_whitelist", "file", "-format_whitelist", "concat,mov"],
    ["-itsoffset", time(delay), "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", `file:${list}`],
  ].flat();
}

/** Opens the source, for its tags, chapters and copied sound, then the subtitles and the parts; and maps picture and sound. */
function copiedTracks(decode: Decode, plan: VideoPlan, { lists, audio }: JoinFiles): string[] {
  const [delay = 0] = startsOf(decode, plan);
  const own = [
    [...shiftArguments(plan.source, originOf(decode.plans)), ...openSource(plan.source)],
    ...dubInputs(plan, originOf(decode.plans), true),
    ...subtitleInputs(plan),
  ];
  const pictures = lists.map((list) => chunkInput(list, delay));
  const sounds = audio.map((path) => ["-f", "mov", "-i", `file:${path}`]);
  const encoded = plan.audio.filter(({ encoder }) => encoder);
  const soundMaps = plan.audio.flatMap((track, n) => [
    [
      "-map",
      track.encoder ? `${own.length + lists.length + encoded.indexOf(track)}:0` : `0:${track.stream.index}`,
    ],
    [`-disposition:a:${n}`, dispositionOf(track.stream, n === 0)],
  ]);
  return [
    [...quietLog, ...threadArguments(1), "-copyts"],
    ...own,
    ...pictures,
    ...sounds,
    lists.flatMap((_, n) => ["-map", `${own.length + n}:0`]),
    ...soundMaps,
    ["-c:v", "copy", "-c:a", "copy", "-map_metadata:s", "-1"],
  ].flat();
}

export function joinWebCommand(decode: Decode, plan: WebPlan, files: JoinFiles): string[] {
  const { video, range, output } = plan;
  const stream = {
    ...video.stream,
    isVariableRate: video.stream.isVariableRate && hasOwnTimes(decode, plan),
  };
  return [
    copiedTracks(decode, plan, files),
    mp4Tracks({ ...plan, video: { ...video, stream } }),
    [...cutArguments(range), ...output.muxing, output.name],
  ].flat();
}

export function joinHlsCommand(decode: Decode, plan: HlsPlan, files: JoinFiles): string[] {
  return [...copiedTracks(decode, plan, files), ...plan.output.muxing, plan.output.name];
}
