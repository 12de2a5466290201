import { openSource, quietLog, threadArguments } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import type { FrameTap, SoundTap, TapPlan } from "../plan/plan.ts";
import { pickingFilters } from "./frames.ts";

export const tapFile = "tap.raw";

function frameArguments(tap: FrameTap): string[] {
  const { stream, deinterlacing = [], filters } = tap.video;
  const chain = [...deinterlacing, ...pickingFilters(tap, 0, tap.count), ...filters];
  return [
    "-map",
    `0:${stream.index}`,
    "-filter:v",
    chain.join(","),
    "-fps_mode",
    "passthrough",
    "-f",
    "rawvideo",
  ];
}

function soundArguments({ stream, filters, format }: SoundTap): string[] {
  return ["-map", `0:${stream.index}`, "-filter:a", filters.join(",") || "anull", ...format];
}

/** Decodes the source for one tap alone. */
export function tapCommand({ source, tap }: TapPlan, threads: number): string[] {
  return [
    [...quietLog, ...threadArguments(threads)],
    // Left alone, ffmpeg would start the clock of some containers at the first stream in use.
    ["-copyts", ...shiftArguments(source, source.facts.start), ...openSource(source)],
    tap.kind === "frames" ? frameArguments(tap) : soundArguments(tap),
    ["-threads", "1", tapFile],
  ].flat();
}
