import type { Source } from "../plan/plan.ts";
import { jumpingContainers } from "../probe/packets.ts";
import { time } from "./input.ts";

/** Under -copyts, makes this time on a source's clock 0, whichever of its streams a command reads. */
export function shiftArguments({ facts }: Source, origin: number): string[] {
  // In these, ffmpeg 5 takes a shift to the file's very start for its own, and moves it to the first stream in use.
  const nudge = jumpingContainers.includes(facts.container) ? 1e-6 : 0;
  return ["-itsoffset", time(nudge - origin)];
}
