import { dubsOf } from "../audio/dubs.ts";
import { subtitleName } from "../hls/names.ts";
import type { Plan, WebPlan } from "../plan/plan.ts";
import { quietLog, runUpFor, time } from "./input.ts";
import { dispositionOf, labelArguments } from "./tracks.ts";

type Subtitled = Pick<Plan, "kind" | "subtitles" | "source" | "range">;

/** ffmpeg 7 does not take an output's run-up off the cues that it encodes. Every version takes it off those that it copies. */
function isEncodedFirst({ source, range }: Subtitled): boolean {
  return runUpFor(source, range?.start ?? 0) > 0;
}

const srtInput = (name: string) => ["-f", "srt", "-i", `file:${name}.srt`];

/** The command that must run on an MP4's staged subtitle files before the one that writes it, if any. */
export function encodeCuesCommand(plan: Subtitled): string[] | undefined {
  const names = plan.subtitles.map(subtitleName);
  if (names.length === 0 || !isEncodedFirst(plan)) return undefined;
  const outputs = names.flatMap((name, n) => ["-map", `${n}:0`, "-c:s", "mov_text", `file:${name}.mp4`]);
  return ["-y", ...quietLog, ...names.flatMap(srtInput), ...outputs];
}

/** An MP4's staged subtitle files, which come directly after the source and its dubs. `runUp` is what the output skips. */
export function subtitleInputs(plan: Subtitled, runUp = 0): string[][] {
  const names = plan.kind === "web" ? plan.subtitles.map(subtitleName) : [];
  const input = (name: string) => (isEncodedFirst(plan) ? ["-i", `file:${name}.mp4`] : srtInput(name));
  return names.map((name) => ["-itsoffset", time(runUp), ...input(name)]);
}

export function mp4Subtitles(plan: WebPlan): string[] {
  const { subtitles } = plan;
  const first = subtitles.find(({ isDefault }) => isDefault);
  const maps = subtitles.flatMap((track, n) => [
    ["-map", `${1 + dubsOf(plan).length + n}:0`, `-c:s:${n}`, isEncodedFirst(plan) ? "copy" : "mov_text"],
    [`-disposition:s:${n}`, dispositionOf(track, track === first)],
  ]);
  return [...maps.flat(), ...labelArguments(subtitles, "s")];
}
