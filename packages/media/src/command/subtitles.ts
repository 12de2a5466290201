import { hlsFolder, subtitleName } from "../hls/names.ts";
import type { HlsPlan, Plan, WebPlan } from "../plan/plan.ts";
import { hasCues, isEmbedded } from "../subtitles/cue.ts";
import { time } from "./input.ts";
import { labelArguments } from "./tracks.ts";

/**
 * A seek lets earlier cues through, and the muxer would delay the whole track until the first of them began at 0.
 * They are dropped, not shortened: under the setts filter, ffmpeg 5 loses a track's last cue.
 */
function cueArguments({ range, subtitles }: WebPlan | HlsPlan): string[] {
  return range?.start && subtitles.length > 0 ? ["-bsf:s", "noise=amount=0:drop=lt(pts\\,0)"] : [];
}

/** An MP4's staged subtitle files, which come directly after the source. `runUp` is what the output skips. */
export function subtitleInputs({ kind, subtitles }: Pick<Plan, "kind" | "subtitles">, runUp = 0): string[][] {
  const staged = kind === "web" ? subtitles.filter(hasCues) : [];
  return staged.map(({ name }) => ["-itsoffset", time(runUp), "-f", "srt", "-i", `file:${name}.srt`]);
}

export function mp4Subtitles(plan: WebPlan): string[] {
  const { subtitles } = plan;
  const staged = subtitles.filter(hasCues);
  const maps = subtitles.flatMap((track, n) => [
    "-map",
    hasCues(track) ? `${1 + staged.indexOf(track)}:0` : `0:${track.index}`,
    `-c:s:${n}`,
    "mov_text",
  ]);
  return [...maps, ...cueArguments(plan), ...labelArguments(subtitles, "s")];
}

/** Each of the source's subtitle streams is an output of its own, one WebVTT file. */
export function webVttOutputs(plan: HlsPlan, cut: string[]): string[] {
  return plan.subtitles
    .filter(isEmbedded)
    .flatMap((stream) =>
      [
        ["-map", `0:${stream.index}`],
        cut,
        cueArguments(plan),
        ["-f", "webvtt", `${hlsFolder}/${subtitleName(stream)}.vtt`],
      ].flat(),
    );
}
