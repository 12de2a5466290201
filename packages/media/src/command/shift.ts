import type { Source } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { type AudioStream, type VideoStream } from "../probe/facts.ts";
import { jumpingContainers } from "../probe/packets.ts";
import { openSource, time } from "./input.ts";

/** Under -copyts, makes this time on a source's clock 0, whichever of its streams a command reads. */
export function shiftArguments({ facts }: Source, origin: number): string[] {
  // In these, ffmpeg 5 takes a shift to the file's very start for its own, and moves it to the first stream in use.
  const nudge = jumpingContainers.includes(facts.container) ? 1e-6 : 0;
  return ["-itsoffset", time(nudge - origin)];
}

/** Opens a source with its own times, less `origin`. Decoding begins at the keyframe before `entry`, on its own clock. */
export function openShifted(source: Source, origin: number, entry?: number): string[] {
  const seek = entry === undefined ? [] : ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", time(entry)];
  return ["-copyts", ...shiftArguments(source, origin), ...seek, ...openSource(source)];
}

type Timed = VideoStream | AudioStream;

/**
 * How far into a file ffmpeg starts its clock: in some containers, at the first stream in use. Under -copyts it would
 * not, but then it would leave their jumps open too.
 */
export function clockStart({ facts }: Source, used: Timed[]): number {
  const delays = used.filter(({ option }) => !option).map((stream) => delayOf(stream, facts));
  return jumpingContainers.includes(facts.container) ? Math.min(...delays) : 0;
}

/** An output that puts the earliest of `leaders` to use, if a command's `used` streams would start the clock later. */
export function clockOutput(source: Source, leaders: Timed[], used: Timed[], cut: string[] = []): string[] {
  const start = clockStart(source, leaders);
  const first = leaders.find((stream) => delayOf(stream, source.facts) === start);
  if (!first || clockStart(source, used) <= start) return [];
  return ["-map", `0:${first.index}`, "-c", "copy", ...cut, "-f", "null", "-"];
}
