import { dubInputs, dubsOf } from "../audio/dubs.ts";
import { lastFrameTime, referenceFilters, referenceOutput } from "../contents/pictures.ts";
import { referenceSound } from "../contents/sound.ts";
import { renditionNames, variantArguments } from "../hls/names.ts";
import type { HlsPlan, VideoTrack, WebPlan } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { inputArguments } from "../probe/guard.ts";
import { jumpingContainers } from "../probe/packets.ts";
import { holdingContainers } from "../probe/survey.ts";
import { burntAfterRunUp } from "../subtitles/burn.ts";
import type { VideoPlan } from "../tasks/decode.ts";
import { repeatArguments } from "../video/repeat.ts";
import { withReshaping } from "../video/reshaping.ts";
import { joinedPictureName } from "../video/stream-picture.ts";
import { cutArguments, openSource, quietLog, runUpFor, threadArguments, time } from "./input.ts";
import { mp4Subtitles, subtitleInputs } from "./subtitles.ts";
import { audioArguments, frameTimingArguments, labelArguments, videoArguments } from "./tracks.ts";

/** ASF can state a start that is later than its first frames, and ffmpeg would drop those. */
function earlyFrameArguments({ source: { facts }, video, range }: VideoPlan): string[] {
  const lead = facts.start - (video.stream.firstFrame ?? facts.start);
  return facts.container === "asf" && lead > 0 && !range ? ["-itsoffset", time(lead)] : [];
}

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

export function mp4Tracks(plan: WebPlan): string[] {
  const audioStreams = plan.audio.map(({ stream }) => stream);
  return [...lastFrameArguments(plan), ...mp4Subtitles(plan), ...labelArguments(audioStreams, "a")];
}

/** The number of an input that follows the source, the dubs and the subtitles. */
const lastInput = (plan: VideoPlan) => 1 + dubsOf(plan).length + subtitleInputs(plan).length;

/** The same track for a command that does not encode it. */
function unencoded(video: VideoTrack): VideoTrack {
  return { ...video, renditions: [{ ...video.renditions[0], encoder: undefined }] };
}

/** A published picture is the last input. A ladder's clock begins at its first frame, and an MP4's is to be kept as it is. */
function pictureArguments(plan: WebPlan, picture: NonNullable<WebPlan["picture"]>): string[] {
  const { source, video, range } = plan;
  // ffmpeg starts a transport stream's clock at the first track in use, so its own picture must be in use too.
  const isUsed = jumpingContainers.includes(source.facts.container) && !video.stream.still;
  return [
    "path" in picture
      ? ["-seek_timestamp", "1", "-ss", "0", ...inputArguments(picture.path)]
      : inputArguments(joinedPictureName),
    isUsed
      ? ["-map", `0:${video.stream.index}`, "-c", "copy", ...cutArguments(range), "-f", "null", "-"]
      : [],
    videoArguments({ ...video, stream: { ...video.stream, index: 0 } }, lastInput(plan), 1).own,
  ].flat();
}

/** Around an output's own arguments: its source, its picture, the cut of its range, and the outputs of the excerpts. */
function framing(plan: VideoPlan, threads: number) {
  const { source, range, video, audio } = plan;
  const start = range?.start ?? 0;
  const runUp = runUpFor(source, start);
  // ffmpeg starts an MPEG stream's clock no sooner than the first track in use.
  const own = [video, ...audio].map(({ stream }) => stream).filter(({ option }) => !option);
  const firstUsed = Math.min(...own.map((stream) => delayOf(stream, source.facts)));
  const isMoved = jumpingContainers.includes(source.facts.container);
  const origin = source.facts.start + Math.max(start - runUp, isMoved ? firstUsed : 0);
  const input = [
    quietLog,
    threadArguments(threads),
    earlyFrameArguments(plan),
    openSource(source, start - runUp),
    ...dubInputs(plan, origin, false),
    ...subtitleInputs(plan, runUp),
  ];
  const timing = (filter: string) => (runUp > 0 ? [`${filter}=PTS-${time(runUp)}/TB`] : []);
  const share = { start: 0, end: range?.duration, last: lastFrameTime(plan, video.stream) };
  const excerpting = [
    ...timing("setpts"),
    ...referenceFilters(withReshaping(video, source, origin + runUp), share),
  ];
  const shown = withReshaping(runUp > 0 ? burntAfterRunUp(video) : video, source, origin);
  const { mediaSeconds = 0 } = plan;
  const picture = video.repeats
    ? { own: repeatArguments(video, lastInput(plan), mediaSeconds, runUp) }
    : videoArguments(shown, 0, threads, excerpting, { origin, from: runUp });
  const excerpts = [
    picture.excerpts ? [...picture.excerpts, ...referenceOutput] : [],
    ...audio.map((track) => (track.encoder ? referenceSound(plan, track, timing("asetpts")) : [])),
  ];
  return {
    input: input.flat(),
    picture: picture.own,
    cut: cutArguments(video.repeats ? { start, duration: mediaSeconds } : range, runUp),
    excerpts: excerpts.flat(),
  };
}

/** A stream's own tags are stale statistics, or a timecode that would bring its data track back. */
const noStreamTags = ["-map_metadata:s", "-1"];

export function webCommand(planned: WebPlan, threads: number): string[] {
  const plan = planned.picture ? { ...planned, video: unencoded(planned.video) } : planned;
  const { video, audio, output } = plan;
  const { input, picture, cut, excerpts } = framing(plan, threads);
  return [
    input,
    plan.picture ? pictureArguments(plan, plan.picture) : picture,
    [...audioArguments(audio, 0), ...noStreamTags],
    [...frameTimingArguments(video), ...mp4Tracks(plan)],
    [...cut, ...output.muxing, output.name],
    excerpts,
  ].flat();
}

export function hlsCommand(plan: VideoPlan, threads: number): string[] {
  const { video, audio, output } = plan;
  const { input, picture, cut, excerpts } = framing(plan, threads);
  return [
    input,
    [...picture, ...audioArguments(audio, 0), ...noStreamTags],
    // Filters that are built anew midway fill in the time from 0 again, and this mode drops all of that.
    video.steady ? ["-fps_mode:v", "vfr"] : [],
    [...cut, ...output.muxing, output.name],
    excerpts,
  ].flat();
}

/** Writes only the renditions of a ladder's dubs, for others whose clock is `delay` seconds ahead. */
export function dubsCommand(plan: HlsPlan, delay: number): string[] {
  const dubs = plan.audio.filter(({ stream }) => stream.file);
  const audio = plan.audio.map((track) => (dubs.includes(track) ? track : { ...track, encoder: undefined }));
  const { input, cut, excerpts } = framing({ ...plan, video: unencoded(plan.video), audio }, 1);
  const variants = variantArguments({ video: [], audio: renditionNames({ ...plan, audio: dubs }).audio });
  return [
    [...input, ...audioArguments(dubs, 0), ...noStreamTags, ...cut, "-output_ts_offset", time(delay)],
    // Of an option that is given twice, the later counts.
    [...plan.output.muxing, ...variants, plan.output.name],
    excerpts,
  ].flat();
}
