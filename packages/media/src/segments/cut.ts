import { quietLog, threadArguments, time } from "../command/input.ts";
import { openShifted } from "../command/shift.ts";
import type { AudioTrack, WebPlan } from "../plan/plan.ts";
import { delayOf } from "../plan/streams.ts";
import { cutAtEditEnd } from "../probe/mp4-tracks.ts";
import { originOf } from "../tasks/decode.ts";
import { fragmentedMp4 } from "./fragments.ts";
import { entryAt } from "./grid.ts";

// Commands that cut one piece of one track out of a file, for a viewer who has asked for it. None encodes a picture.

/** In seconds on the output's clock. */
export interface TimeSpan {
  start: number;
  end: number;
}

const aacFrame = 1024;
const sampleRate = 48_000;

/** Of the pieces of sound that are encoded. */
export const soundBitrate = 192_000;

/** A whole number of AAC frames, so that pieces which are encoded apart meet without a gap. */
export const soundSeconds = (300 * aacFrame) / sampleRate;

/** Decoders and the encoder need the sound on both sides of a piece, to make it as they would in a whole track. */
const soundMargin = (8 * aacFrame) / sampleRate;

function input(plan: WebPlan, start: number): string[] {
  const opening = openShifted(plan.source, originOf([plan]), entryAt(plan, start));
  return [...quietLog, ...threadArguments(1), ...opening];
}

const until = (end: number) => (end === Infinity ? [] : ["-to", time(end)]);

/** Copies each group of pictures that begins in the span, and some around them. */
export function copyCommand(plan: WebPlan, { start, end }: TimeSpan, name: string): string[] {
  const { index, codec, timeBase } = plan.video.stream;
  return [
    [...input(plan, start), "-map", `0:${index}`, "-c", "copy", ...until(end + 2)],
    codec === "hevc" ? ["-tag:v", "hvc1"] : [],
    ["-video_track_timescale", timeBase.replace(/.*\//, ""), ...fragmentedMp4, name],
  ].flat();
}

/** An MP4's AAC is copied, if it has sound for every piece. */
export function isSoundCopied({ source: { facts }, mediaSeconds = 0 }: WebPlan, track: AudioTrack): boolean {
  const { stream, encoder } = track;
  const lasts = delayOf(stream, facts) < 1 && (stream.seconds ?? 0) > mediaSeconds - 2;
  return facts.container === "mov" && !encoder && !stream.hasHoles && lasts;
}

/** One piece of a sound track. What has to be encoded becomes stereo, with silence where the track has none. */
export function soundCommand(
  plan: WebPlan,
  track: AudioTrack,
  { start, end }: TimeSpan,
  name: string,
): string[] {
  const from = start - soundMargin;
  const to = Math.min(end, plan.mediaSeconds ?? end) + soundMargin;
  const first = Math.round(from * sampleRate);
  const filters = [
    ...cutAtEditEnd(track.stream, plan),
    // first_pts pads or trims to the very sample. It counts at the rate that comes in, so that is set first.
    `aresample=${sampleRate}:rematrix_maxval=1,aformat=channel_layouts=stereo:sample_fmts=fltp`,
    `atrim=start=${time(from)},aresample=async=1:min_hard_comp=0.02:first_pts=${first}`,
    `apad,atrim=end_sample=${Math.round(to * sampleRate) - first},asetpts=N+${first}`,
  ];
  const coding = isSoundCopied(plan, track)
    ? ["-c", "copy", ...until(to)]
    : ["-filter:a", filters.join(), "-c:a", "aac", "-b:a", String(soundBitrate), "-aac_coder", "fast"];
  const before = (seconds: number) => `lt(pts*tb\\,${time(seconds - 1e-4)})`;
  const outside = end === Infinity ? before(start) : `${before(start)}+not(${before(end)})`;
  return [
    [...input(plan, start - 1), "-map", `0:${track.stream.index}`, ...coding],
    ["-bsf:a", `noise=amount=0:drop=${outside}`, ...fragmentedMp4, name],
  ].flat();
}
