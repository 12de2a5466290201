import { chunkEncoder } from "../chunks/encoder.ts";
import { type Chunk, encodedAudio, originOf, type Part, tickOf } from "../chunks/part.ts";
import type { VideoTrack, WebPlan } from "../plan/plan.ts";
import { fullLog, openSource, quietLog, threadArguments, time } from "./input.ts";
import { audioArguments, frameTimingArguments, videoArguments } from "./tracks.ts";
import { mp4Tracks } from "./video.ts";

// Every command here keeps its inputs' own times (-copyts) and shifts them itself. Left alone, ffmpeg would
// choose a shift by which streams it reads and where a seek landed.

function chunkTrack({ video }: WebPlan, chunk: Chunk): VideoTrack {
  const { position, from, to } = chunk;
  const { stream, filters, renditions } = video;
  const [top] = renditions;
  // The outer ends stay open, so that a frame that the index did not foresee is counted, not lost.
  const bounds = [
    ...(position > 0 ? ["start=0"] : []),
    ...(to === undefined ? [] : [`end=${time((to - from) * tickOf(stream.timeBase))}`]),
  ];
  return {
    ...video,
    filters: [`trim=${bounds.join(":")}`, ...filters],
    renditions: [{ ...top, encoder: top.encoder && chunkEncoder(top.encoder, chunk) }],
  };
}

function chunkInput({ source, video }: WebPlan, { from, seek }: Chunk): string[] {
  const entry = seek === undefined ? [] : ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", time(seek)];
  return [...entry, "-itsoffset", time(-from * tickOf(video.stream.timeBase)), ...openSource(source)];
}

function shiftedSource(plan: WebPlan): string[] {
  return ["-itsoffset", time(-originOf(plan)), ...openSource(plan.source)];
}

/** All that shapes a part's streams. */
export function partEncoding(plan: WebPlan, part: Part, threads: number): string[] {
  if (part.kind === "audio") return audioArguments(encodedAudio(plan), 0);
  return [
    videoArguments(chunkTrack(plan, part), 0, threads),
    frameTimingArguments(plan.video, "passthrough"),
    ["-video_track_timescale", plan.video.stream.timeBase.replace(/.*\//, "")],
  ].flat();
}

export function partCommand(plan: WebPlan, part: Part, threads: number, name: string): string[] {
  const isAudio = part.kind === "audio";
  return [
    [...(isAudio ? quietLog : fullLog), ...threadArguments(isAudio ? 1 : threads), "-copyts"],
    isAudio ? shiftedSource(plan) : chunkInput(plan, part),
    partEncoding(plan, part, threads),
    ["-map_metadata", "-1", "-map_chapters", "-1", "-f", "mp4", name],
  ].flat();
}

/** Lists chunks for the concat demuxer, by names in the working folder. Their own lengths are too rough to go by. */
export function chunkList({ video }: WebPlan, chunks: Chunk[], nameOf: (chunk: Chunk) => string): string {
  const first = chunks[0]?.from ?? 0;
  const microseconds = (pts: number) => Math.round((pts - first) * tickOf(video.stream.timeBase) * 1e6);
  const lines = chunks.flatMap((chunk) => [
    `file file:${nameOf(chunk)}`,
    ...(chunk.to === undefined ? [] : [`duration ${microseconds(chunk.to) - microseconds(chunk.from)}us`]),
  ]);
  return `ffconcat version 1.0\n${lines.join("\n")}\n`;
}

interface JoinPaths {
  list: string;
  audio: string | undefined;
  output: string;
}

/** Copies the parts into one file. The source gives the tags, chapters, subtitles and copied audio. */
export function joinCommand(plan: WebPlan, first: Chunk, { list, audio, output }: JoinPaths): string[] {
  const tick = tickOf(plan.video.stream.timeBase);
  const delay = (first.from - Math.round(originOf(plan) / tick)) * tick;
  const encoded = encodedAudio(plan);
  const sound = plan.audio.flatMap((track, n) => [
    ["-map", track.encoder ? `2:${encoded.indexOf(track)}` : `0:${track.stream.index}`],
    [`-disposition:a:${n}`, n === 0 ? "default" : "0"],
  ]);
  return [
    [...quietLog, ...threadArguments(1), "-copyts", ...shiftedSource(plan)],
    ["-threads", "1", "-protocol_whitelist", "file", "-format_whitelist", "concat,mov"],
    ["-itsoffset", time(delay), "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", `file:${list}`],
    audio === undefined ? [] : ["-f", "mov", "-i", `file:${audio}`],
    ["-map", "1:0", "-c:v", "copy", "-c:a", "copy", ...sound.flat()],
    ["-map_metadata:s", "-1", ...mp4Tracks(plan)],
    [...plan.output.muxing, `file:${output}`],
  ].flat();
}
