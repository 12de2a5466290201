import { time } from "../command/input.ts";
import { clockOf, type Decode, type VideoPlan } from "./decode.ts";
import { picturesOf } from "./pictures.ts";

/** The files of an output's parts. */
export interface JoinFiles {
  /** For each rendition, the name of its `chunkList` in the working folder. */
  lists: string[];
  /** For each track that is encoded, a path. */
  audio: string[];
}

/** An output's encoded parts, and the decode that made them. */
export interface Parts {
  decode: Decode;
  files: JoinFiles;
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

/** Opens the chunks of each of an output's renditions. */
export function partInputs({ decode, files }: Parts, plan: VideoPlan): string[][] {
  return files.lists.map((list) => chunkInput(list, startsOf(decode, plan)[0] ?? 0));
}
