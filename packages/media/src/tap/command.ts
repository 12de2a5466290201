import { openSource, quietLog, threadArguments, time } from "../command/input.ts";
import { clockOutput } from "../command/shift.ts";
import { mapSound } from "../command/tracks.ts";
import type { FrameTap, SoundTap, Source, TapPlan } from "../plan/plan.ts";
import { type AudioStream, audioStreams, type VideoStream, videoStreams } from "../probe/facts.ts";
import { reshaping } from "../video/reshaping.ts";

export const tapFile = "tap.raw";

export function tappedStream(tap: FrameTap | SoundTap): VideoStream | AudioStream {
  return tap.kind === "frames" ? tap.video.stream : tap.stream;
}

/**
 * Where the picture changes its size, ffmpeg builds its filters anew. So they know nothing of the start or the count,
 * and it is the constant-rate mode that fills the time before a late first frame.
 */
function frameArguments({ video, interval, count }: FrameTap, source: Source): string[] {
  const { deinterlacing = [], filters } = video;
  const picking = [`tpad=stop_mode=clone:stop_duration=${time(interval)}`, `fps=fps=1/${interval}:round=up`];
  const chain = [
    ...deinterlacing,
    ...picking,
    ...reshaping(video.stream, source, source.facts.start),
    ...filters,
  ].join(",");
  return [
    "-map",
    `0:${video.stream.index}`,
    "-filter:v",
    chain,
    "-fps_mode",
    "cfr",
    "-frames:v",
    String(count),
    "-f",
    "rawvideo",
  ];
}

/** Decodes the source for one tap alone. */
export function tapCommand({ source, tap }: TapPlan, threads: number): string[] {
  const timed = [...videoStreams(source.facts), ...audioStreams(source.facts)];
  return [
    [...quietLog, ...threadArguments(threads), ...openSource(source)],
    tap.kind === "frames"
      ? frameArguments(tap, source)
      : [...mapSound(tap.stream, 0, tap.filters), ...tap.format],
    ["-threads", "1", tapFile, ...clockOutput(source, timed, [tappedStream(tap)])],
  ].flat();
}
