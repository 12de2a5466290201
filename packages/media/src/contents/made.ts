import { time } from "../command/input.ts";

import { hlsFolder } from "../hls/names.ts";
import type { MediaPlaylist } from "../hls/playlist.ts";
import type { Source } from "../plan/plan.ts";
import type { Stream } from "../probe/facts.ts";
import type { Stretch } from "./sound.ts";

/** One stream of an output, and how to read a stretch of it. */
export interface Made<S extends Stream = Stream> {
  stream: S;
  /** The times at which decoding can begin. */
  keyframes: number[];
  /** How many seconds off a seek can land. */
  seekError: number;
  /** The arguments of an input, its stream, and the filters that put that on the output's clock. */
  open(stretch: Stretch): { input: string[]; index: number; timing: string[] };
}

/** An MP4's header tells all that a decoder needs, and the search for more would decode its first frames again. */
const mp4 = ["-nofind_stream_info", "-f", "mov"];

/** A stream of a file in the working folder. */
export function fileStream<S extends Stream>(
  { path, facts }: Source,
  stream: S,
  keyframes: number[] = [],
): Made<S> {
  const { container } = facts;
  const format = container === "mov" ? mp4 : ["-f", container];
  return {
    stream,
    keyframes,
    // A seek in Ogg can land up to a page off and misstate where.
    seekError: container === "ogg" ? 1.25 : 0,
    open({ from }) {
      // Before its second keyframe, a video is decoded from its start in any case.
      const isAtStart =
        keyframes.length > 0 ? from < (keyframes[1] ?? Infinity) : from <= (stream.start ?? 0);
      const seek = isAtStart ? [] : ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", time(from)];
      return { input: [...seek, ...format, "-i", `file:${path}`], index: stream.index, timing: [] };
    },
  };
}

/** A rendition of the ladder in the working folder, which is read as its init file and the segments of a stretch. */
export function renditionStream<S extends Stream>(
  { init, segments }: Pick<MediaPlaylist, "segments"> & { init?: string },
  stream: S,
): Made<S> {
  let end = 0;
  const starts = segments.map(({ seconds }) => (end += seconds) - seconds);
  const segmentAt = (seconds: number) =>
    Math.max(
      0,
      starts.findLastIndex((start) => start <= seconds),
    );
  return {
    stream: { ...stream, start: 0 },
    keyframes: starts,
    seekError: 0,
    open({ from, to }) {
      const first = segmentAt(from);
      const names = [init, ...segments.slice(first, segmentAt(to) + 1).map(({ name }) => name)];
      return {
        input: [...mp4, "-i", `concat:${names.map((name) => `${hlsFolder}/${name}`).join("|")}`],
        index: 0,
        timing: [`${stream.kind === "audio" ? "a" : ""}setpts=PTS-STARTPTS+${time(starts[first] ?? 0)}/TB`],
      };
    },
  };
}
