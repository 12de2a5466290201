import { dubInputs } from "../audio/dubs.ts";
import { lastFrameTime, referenceFilters, referenceOutput } from "../contents/pictures.ts";
import { referenceSound } from "../contents/sound.ts";
import { renditionNames, variantArguments } from "../hls/names.ts";
import type { HlsPlan, WebPlan } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { inputArguments } from "../probe/guard.ts";
import { holdingContainers } from "../probe/survey.ts";
import { burntAfterRunUp } from "../subtitles/burn.ts";
import { originOf, type VideoPlan } from "../tasks/decode.ts";
import { hasOwnTimes, partInputs } from "../tasks/join.ts";
import { repeatInput } from "../video/repeat.ts";
import { withReshaping } from "../video/reshaping.ts";
import { joinedPictureName } from "../video/stream-picture.ts";
import { openEpisode } from "./audio.ts";
import { cutArguments, openSource, quietLog, runUpFor, threadArguments, time, unqueued } from "./input.ts";
import { clockOutput, clockStart, openShifted } from "./shift.ts";
import { mp4Subtitles, subtitleInputs } from "./subtitles.ts";
import {
  audioArguments,
  copiedPictures,
  dispositionOf,
  frameTimingArguments,
  labelArguments,
  videoArguments,
} from "./tracks.ts";

// One command writes every MP4 and ladder. Each stream is encoded from the source, or copied from it or from a further
// input: a task's parts, a published picture, or a still's clip.

type OutputPlan = VideoPlan & Pick<WebPlan, "picture">;

/** A stream's own tags are stale statistics, or a timecode that would bring its data track back. */
const noStreamTags = ["-map_metadata:s", "-1"];

/**
 * A screen recording or a GIF may hold its last frame for seconds, and ffmpeg 5 gives it the length of any other. The
 * frame is picked by its number, so a stream that came out short is not stretched to pass verification.
 */
export function lastFrameArguments({
  source: { facts },
  video: { stream },
  range,
  picture,
}: Pick<WebPlan, "source" | "video" | "range" | "picture">): string[] {
  const { isVariableRate, extent } = stream;
  if (!holdingContainers.includes(facts.container) || range || picture || !isVariableRate) return [];
  const isMp4 = facts.container === "mov" && stream.frameCount && stream.seconds;
  const frameCount = isMp4 ? stream.frameCount : extent?.packets;
  const seconds = isMp4 ? stream.seconds : extent && extent.end - extent.start;
  if (!frameCount || !seconds) return [];
  const end = time(delayOf(stream, facts) + seconds);
  const duration = `if(eq(N,${frameCount - 1}),max(DURATION,${end}/TB-PTS),DURATION)`;
  // TB is the source's time base, which the muxer would otherwise change under the filter.
  const timescale = ["-video_track_timescale", stream.timeBase.replace(/.*\//, "")];
  return [...timescale, "-bsf:v:0", `setts=pts=PTS:dts=DTS:duration=${duration.replaceAll(",", "\\,")}`];
}

/** The source's streams that an output has. */
function ownStreams({ video, audio }: VideoPlan) {
  return [video, ...audio].map(({ stream }) => stream).filter(({ option }) => !option);
}

/** `origin` is the time on the source's clock that is 0 for the filters. The output begins `runUp` seconds later. */
function clockFor(plan: VideoPlan): { origin: number; runUp: number } {
  const { source, range, parts } = plan;
  if (parts) return { origin: originOf(parts.decode.plans), runUp: 0 };
  const start = range?.start ?? 0;
  // No -itsoffset can put a run-up before 0, as ffmpeg takes a first packet that is 10 s from there for a jump.
  const runUp = runUpFor(source, start);
  return {
    origin: source.facts.start + Math.max(start - runUp, clockStart(source, ownStreams(plan))),
    runUp,
  };
}

function sourceInput(plan: VideoPlan): string[] {
  const { source, range, video, parts } = plan;
  const { origin, runUp } = clockFor(plan);
  if (parts) return openShifted(source, origin);
  if (range || video.stream.still) return openEpisode(plan, (range?.start ?? 0) - runUp);
  // ASF can state a start that is later than its first frames, and ffmpeg would drop those.
  const lead =
    source.facts.container === "asf" ? source.facts.start - (video.stream.firstFrame ?? Infinity) : 0;
  return [...(lead > 0 ? ["-itsoffset", time(lead)] : []), ...openSource(source)];
}

function ownInputs(plan: VideoPlan, threads: number): string[][] {
  const { origin, runUp } = clockFor(plan);
  return [
    [...quietLog, ...threadArguments(threads), ...sourceInput(plan)],
    ...dubInputs(plan, origin, plan.parts !== undefined),
    ...subtitleInputs(plan, runUp),
  ];
}

/** The inputs that hold the pictures, if those are encoded already. */
function pictureInputs(plan: OutputPlan): string[][] {
  const { parts, picture, video, mediaSeconds = 0 } = plan;
  if (parts) return partInputs(parts, plan);
  if (!picture) return video.repeats ? [repeatInput(video.repeats, mediaSeconds, clockFor(plan).runUp)] : [];
  // A ladder's clock begins at its first frame, and an MP4's is to be kept as it is.
  return "path" in picture
    ? [["-seek_timestamp", "1", "-ss", "0", ...inputArguments(picture.path)]]
    : [inputArguments(joinedPictureName)];
}

/** Puts excerpts on the output's clock. */
const afterRunUp = (filter: string, runUp: number) => (runUp > 0 ? [`${filter}=PTS-${time(runUp)}/TB`] : []);

/** The arguments that make the pictures of the source's frames, and the output of their excerpts. */
function ownPictures(plan: VideoPlan, threads: number): { mapping: string[]; excerpts: string[] } {
  const { source, range, video } = plan;
  const { origin, runUp } = clockFor(plan);
  const share = { start: 0, end: range?.duration, last: lastFrameTime(plan, video.stream) };
  const excerpting = [
    ...afterRunUp("setpts", runUp),
    ...referenceFilters(withReshaping(video, source, origin + runUp), share),
  ];
  const shown = withReshaping(runUp > 0 ? burntAfterRunUp(video) : video, source, origin);
  const { own, excerpts } = videoArguments(shown, threads, excerpting, { origin, from: runUp });
  return {
    mapping: [...own, ...frameTimingArguments(video)],
    excerpts: excerpts ? [...excerpts, ...referenceOutput] : [],
  };
}

/** The same for some tracks of sound. */
function ownSounds(plan: VideoPlan, tracks = plan.audio): { mapping: string[]; excerpts: string[] } {
  const timing = afterRunUp("asetpts", clockFor(plan).runUp);
  return {
    mapping: audioArguments(tracks, 0),
    excerpts: tracks.flatMap((track) => (track.encoder ? referenceSound(plan, track, timing) : [])),
  };
}

/** Copies each encoded track from its part, and the others from the source. The first part is input number `input`. */
function joinedSounds({ audio }: VideoPlan, input: number): string[] {
  const encoded = audio.filter(({ encoder }) => encoder);
  return audio.flatMap((track, n) => {
    const from = track.encoder ? `${input + encoded.indexOf(track)}:0` : `0:${track.stream.index}`;
    return ["-map", from, `-c:a:${n}`, "copy", `-disposition:a:${n}`, dispositionOf(track.stream, n === 0)];
  });
}

export function videoCommand(plan: OutputPlan, threads: number): string[] {
  const { source, range, video, audio, parts, output } = plan;
  const [own, made] = [ownInputs(plan, threads), pictureInputs(plan)];
  const inputs = [
    ...own,
    ...made,
    ...(parts?.files.audio ?? []).map((path) => ["-f", "mov", "-i", `file:${path}`]),
  ];
  const copied = made.map((_, n) => `${own.length + n}:v`);
  const pictures =
    made.length > 0 ? { mapping: copiedPictures(video, copied), excerpts: [] } : ownPictures(plan, threads);
  const sounds = parts
    ? { mapping: joinedSounds(plan, own.length + made.length), excerpts: [] }
    : ownSounds(plan);
  const kept = video.repeats ? { start: 0, duration: plan.mediaSeconds } : range;
  const cut = cutArguments(kept, clockFor(plan).runUp);
  const read = [...(made.length > 0 ? [] : [video]), ...audio].map(({ stream }) => stream);
  return [
    // Without a queue, ffmpeg 5 starts no thread for each of several inputs, which costs more than their copying does.
    inputs.length > 1 ? inputs.flatMap((input) => [...unqueued, ...input]) : inputs.flat(),
    [...pictures.mapping, ...sounds.mapping, ...noStreamTags, ...cut, ...output.muxing, output.name],
    [...pictures.excerpts, ...sounds.excerpts],
    parts ? [] : clockOutput(source, ownStreams(plan), read, cut),
  ].flat();
}

export function webCommand(plan: WebPlan, threads: number): string[] {
  const { audio, parts, output } = plan;
  const muxing = [
    !parts || hasOwnTimes(parts.decode, plan) ? lastFrameArguments(plan) : [],
    mp4Subtitles(plan),
    labelArguments(
      audio.map(({ stream }) => stream),
      "a",
    ),
    output.muxing,
  ].flat();
  return videoCommand({ ...plan, output: { ...output, muxing } }, threads);
}

/** Writes only the renditions of a ladder's dubs, for others whose clock is `delay` seconds ahead. */
export function dubsCommand(plan: HlsPlan, delay: number): string[] {
  const audio = plan.audio.filter(({ stream }) => stream.file);
  const { mapping, excerpts } = ownSounds(plan, audio);
  return [
    ...ownInputs(plan, 1),
    [
      ...mapping,
      ...noStreamTags,
      ...cutArguments(plan.range, clockFor(plan).runUp),
      "-output_ts_offset",
      time(delay),
    ],
    // Of an option that is given twice, the later counts.
    [
      ...plan.output.muxing,
      ...variantArguments({ video: [], audio: renditionNames({ ...plan, audio }).audio }),
    ],
    [plan.output.name, ...excerpts],
  ].flat();
}
