import { openSource, quietLog, threadArguments, time } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import { encoderArguments, frameTimingArguments } from "../command/tracks.ts";
import { lastFrameArguments } from "../command/video.ts";
import { tagArguments } from "../plan/tags.ts";
import type { Stream } from "../probe/facts.ts";
import { tickOf } from "../probe/frame-index.ts";
import type { Decode } from "../tasks/decode.ts";
import { chunkInput, type JoinFiles } from "../tasks/join.ts";
import { withThreads } from "../video/encoders.ts";
import { projectionArguments } from "../video/projection.ts";
import { mark, type ShrinkPlan, takesHeaders } from "./plan-shrink.ts";

function muxerOptions(plan: ShrinkPlan): string[] {
  const { source, carried, video, muxer, options } = plan;
  if (muxer === "mpegts") {
    const pids = carried.flatMap(({ index, id }, n) => {
      const pid = index === video.stream.index ? mark.pid : source.facts.container === "mpegts" && id;
      return pid ? ["-streamid", `${n}:${pid}`] : [];
    });
    return [...pids, "-mpegts_copyts", "1", "-mpegts_m2ts_mode", options.format === "ts" ? "0" : "1"];
  }
  // This tag makes room for the source's own headers, which then take the place of ffmpeg's.
  const room = takesHeaders(plan) ? tagArguments({ comment: "-".repeat(1000 + 200 * carried.length) }) : [];
  if (muxer === "mp4" || muxer === "mov")
    return [
      ...room,
      "-movflags",
      "+faststart",
      ...projectionArguments(video.stream),
      ...lastFrameArguments(plan),
    ];
  const delays = plan.delays.flatMap((delay, n) =>
    delay > 0 ? [`-bsf:${n}`, `setts=ts=TS+round(${delay}/TB)`] : [],
  );
  return [...room, ...delays];
}

/** The streams that ffmpeg writes. */
export function muxedStreams(plan: ShrinkPlan): Stream[] {
  return plan.carried.filter(
    ({ kind }) => !takesHeaders(plan) || (kind !== "attachment" && kind !== "picture"),
  );
}

/** Maps every stream in its order, with the video from `picture`, and writes the file. */
function muxing(plan: ShrinkPlan, picture: string, encoding: string[]): string[] {
  const { source, video, output } = plan;
  const mapped = muxedStreams(plan);
  const own = mapped.findIndex(({ index }) => index === video.stream.index);
  return [
    mapped.flatMap(({ index }, n) => ["-map", n === own ? picture : `0:${index}`]),
    ["-c", "copy", "-copyinkf", ...encoding, "-map_metadata", "0", "-map_chapters", "0"],
    mapped.flatMap(({ index }, n) => [`-map_metadata:s:${n}`, `0:s:${index}`]),
    // A transport stream keeps its tags with its programs, from where ffmpeg does not copy them.
    source.facts.container === "mpegts" ? tagArguments(source.facts.tags) : [],
    // Once one flag is set by hand, ffmpeg makes no track the default by itself.
    [`-disposition:${own}`, video.stream.isDefault ? "+default" : "-default"],
    tagArguments({ encoder: mark.encoder }, `:s:${own}`),
    ["-avoid_negative_ts", "disabled", ...muxerOptions(plan), ...output.muxing, output.name],
  ].flat();
}

function opening({ source, shift }: ShrinkPlan, threads: number): string[] {
  const shifting = shift ? shiftArguments(source, shift) : [];
  return [...quietLog, ...threadArguments(threads), "-copyts", ...shifting];
}

/** Makes the output in one run, or only its first `seconds`. */
export function shrinkCommand(plan: ShrinkPlan, threads: number, seconds?: number): string[] {
  const { source, video } = plan;
  const pictures = muxedStreams(plan).filter(({ kind }) => kind === "video" || kind === "picture");
  const specifier = `v:${pictures.findIndex(({ index }) => index === video.stream.index)}`;
  const [{ encoder = plan.encoder, filters: own }] = video.renditions;
  const chain = [...video.filters, ...own].join(",");
  const filters = chain ? [`-filter:${specifier}`, chain] : [];
  const encoding = [
    ...encoderArguments(withThreads(encoder, threads), specifier),
    ...frameTimingArguments(video, "passthrough"),
  ];
  return [
    [...opening(plan, threads), ...(seconds ? ["-t", time(seconds)] : []), ...openSource(source)],
    muxing(plan, `0:${video.stream.index}`, [...filters, ...encoding]),
  ].flat();
}

export function joinShrinkCommand(
  decode: Decode,
  plan: ShrinkPlan,
  { lists: [list = ""] }: JoinFiles,
): string[] {
  const delay = (decode.chunks[0]?.from ?? 0) * tickOf(plan.video.stream.timeBase) - plan.shift;
  return [
    ...opening(plan, 1),
    ...openSource(plan.source),
    ...chunkInput(list, delay),
    ...muxing(plan, "1:0", []),
  ];
}
