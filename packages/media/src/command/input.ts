import type { Plan, Range, Source } from "../plan/plan.ts";
import { withoutReservedMatrix } from "../probe/colour.ts";
import {
  alphaDecoders,
  hasPalette,
  isInterlaced,
  type MediaFacts,
  type VideoStream,
  videoStreams,
} from "../probe/facts.ts";
import { inputArguments } from "../probe/guard.ts";
import { fileOf, timelineContainer } from "../timeline/timeline.ts";

/** These have an index of their keyframes. In others a seek lands anywhere, and frames are lost up to the next. */
const indexedContainers = ["mov", "matroska", "avi", "flv", "asf", "mxf", timelineContainer];

/** Longer than the time between two keyframes in any ordinary stream. */
const runUpSeconds = 15;

/** ffmpeg reads no exponents in times. */
export function time(seconds: number): string {
  return String(Number(seconds.toFixed(6)));
}

/**
 * The log marks each line's level, which tells decoding errors from an encoder's own chatter. How many are too
 * many is left to verification, which can name the stream.
 */
export const quietLog = ["-v", "repeat+level+error", "-max_error_rate", "1"];

/** The same, with ffmpeg's account of its inputs and outputs. */
export const fullLog = ["-v", "repeat+level+info", "-max_error_rate", "1"];

/** An output that is thrown away, for what its decoders and filters log. */
export const nowhere = ["-threads", "1", "-f", "null", "-"];

/** Before an input these cap the filters and its decoder. Each encoder needs its own cap. */
export function threadArguments(threads: number): string[] {
  return ["-filter_threads", "-filter_complex_threads", "-threads"].flatMap((flag) => [
    flag,
    String(threads),
  ]);
}

/** How far before `start` a video must be entered to have every frame from there on. */
export function runUpFor({ facts }: Source, start: number): number {
  if (facts.container === "ogg" || videoStreams(facts).some(hasPalette)) return start;
  return indexedContainers.includes(facts.container) ? 0 : Math.min(start, runUpSeconds);
}

/** Whether decoding begins in the middle of a frame or between keyframes, which decoders complain of. */
export function entersMidStream({ source, range }: Pick<Plan, "source" | "range">): boolean {
  const spans = source.timeline?.spans.filter(({ addition }) => !addition) ?? [range ?? { start: 0 }];
  return spans.some(({ start }) => {
    const runUp = runUpFor(fileOf(source), start);
    return runUp > 0 && runUp < start;
  });
}

function seekArguments({ container }: MediaFacts, seek: number): string[] {
  // A seek in Ogg can land up to a page off and misstate where, so it is read from its start and cut by filters.
  if (seek <= 0 || container === "ogg") return [];
  // ffmpeg 9 skips as much sound as an edit list hides, wherever a seek lands. The seek leaves that out anyway.
  return [...(container === "mov" ? ["-flags2:a", "+skip_manual"] : []), "-ss", time(seek)];
}

function decoderArguments(stream: VideoStream): string[] {
  const { index, codec, alpha, changesShape, rotation, isMirrored } = stream;
  if (alpha === "beside") return [`-c:${index}`, alphaDecoders[codec] ?? codec];
  // At a change of size ffmpeg builds its filters anew, and loses the frames that they hold. The scaler follows a
  // change by itself, but a filter that works on the pixels before it does not.
  const isScaledFirst = !isInterlaced(stream) && rotation === 0 && !isMirrored && alpha !== "inside";
  return changesShape && isScaledFirst ? [`-reinit_filter:${index}`, "0"] : [];
}

/** No option of ffmpeg's. It tells `splice` from when to when a command reads a timeline. */
export const timelineOption = "-timeline";

/** Opens a source from `seek` on. A timeline opens no files that come after `until`. */
export function openSource(
  { path, facts, isPipelined, isUnturned, timeline }: Source,
  seek = 0,
  until = Infinity,
): string[] {
  if (timeline) return [timelineOption, `${Math.max(0, seek)}:${until}`, ...openSource(timeline.input)];
  const decoders = videoStreams(facts).flatMap(decoderArguments);
  // ffmpeg 5's parser knows only an MP4's first description of its frames, and logs the others' as damaged.
  const parsing = videoStreams(facts).some(({ changesFormat }) => changesFormat)
    ? ["-fflags", "+noparse"]
    : [];
  const untagging = videoStreams(facts)
    .filter(({ colour }) => isPipelined && colour.hasReservedMatrix)
    .flatMap(withoutReservedMatrix);
  return [
    ...(isUnturned ? ["-noautorotate"] : []),
    ...decoders,
    ...untagging,
    ...parsing,
    ...seekArguments(facts, seek),
    ...inputArguments(path, facts.container),
  ];
}

/** The output's side of a range. Given here and not to the input, it cuts chapters and subtitles too. */
export function cutArguments(range: Range | undefined, runUp = 0): string[] {
  return [
    ...(runUp > 0 ? ["-ss", time(runUp)] : []),
    ...(range?.duration === undefined ? [] : ["-t", time(range.duration)]),
  ];
}

/** Goes before one of several inputs. ffmpeg 5 would start a thread for each, and poll them. */
export const unqueued = ["-thread_queue_size", "0"];
