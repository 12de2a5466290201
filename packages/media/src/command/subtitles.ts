import { hlsFolder, renditionNames } from "../hls/names.ts";
import type { HlsPlan, WebPlan } from "../plan/plan.ts";
import { labelArguments } from "./tracks.ts";

/**
 * A seek lets earlier cues through, and the muxer would delay the whole track until the first of them began at 0.
 * They are dropped, not shortened: under the setts filter, ffmpeg 5 loses a track's last cue.
 */
function cueArguments({ range, subtitles }: WebPlan | HlsPlan): string[] {
  return range?.start && subtitles.length > 0 ? ["-bsf:s", "noise=amount=0:drop=lt(pts\\,0)"] : [];
}

export function mp4Subtitles(plan: WebPlan): string[] {
  const { subtitles } = plan;
  const maps = subtitles.flatMap(({ index }, n) => ["-map", `0:${index}`, `-c:s:${n}`, "mov_text"]);
  return [...maps, ...cueArguments(plan), ...labelArguments(subtitles, "s")];
}

/** Each subtitle track of a ladder is an output of its own, one WebVTT file. */
export function webVttOutputs(plan: HlsPlan, cut: string[]): string[] {
  const names = renditionNames(plan).subtitles;
  return plan.subtitles.flatMap(({ index }, n) =>
    [
      ["-map", `0:${index}`],
      cut,
      cueArguments(plan),
      ["-f", "webvtt", `${hlsFolder}/${names[n]}.vtt`],
    ].flat(),
  );
}
