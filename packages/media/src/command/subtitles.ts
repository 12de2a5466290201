import { subtitleName } from "../hls/names.ts";
import type { Plan, WebPlan } from "../plan/plan.ts";
import { time } from "./input.ts";
import { dispositionOf, labelArguments } from "./tracks.ts";

/** An MP4's staged subtitle files, which come directly after the source. `runUp` is what the output skips. */
export function subtitleInputs({ kind, subtitles }: Pick<Plan, "kind" | "subtitles">, runUp = 0): string[][] {
  const names = kind === "web" ? subtitles.map(subtitleName) : [];
  return names.map((name) => ["-itsoffset", time(runUp), "-f", "srt", "-i", `file:${name}.srt`]);
}

export function mp4Subtitles({ subtitles }: WebPlan): string[] {
  const first = subtitles.find(({ isDefault }) => isDefault);
  const maps = subtitles.flatMap((track, n) => [
    ["-map", `${1 + n}:0`, `-c:s:${n}`, "mov_text"],
    [`-disposition:s:${n}`, dispositionOf(track, track === first)],
  ]);
  return [...maps.flat(), ...labelArguments(subtitles, "s")];
}
