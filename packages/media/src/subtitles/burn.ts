import { FleetError } from "@ffleet/job";
import { runUpFor, threadArguments } from "../command/input.ts";
import { fullReference } from "../contents/pictures.ts";
import type { VideoTrack } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import { assOf, proofOf, retimeAss } from "./ass.ts";
import type { CueTrack } from "./cue.ts";
import { onOutputClock } from "./tracks.ts";

const proofName = "proof.ass";

/** Draws a track's cues on the largest rendition. An ASS file is drawn as it is, so that it keeps its styles. */
export function withBurnt(video: VideoTrack, track: CueTrack | undefined, context: PlanContext): VideoTrack {
  if (!track) return video;
  const move = onOutputClock(context);
  const script = track.burn?.ass
    ? retimeAss(track.burn.ass, (times) => move(...times))
    : assOf(track.cues, video.renditions[0]);
  // Checkpoints are known by their range and their arguments, so the name tells all else that is in it.
  const [{ width, height }] = video.renditions;
  const name = `${track.burn?.hash}-${width}x${height}.ass`;
  const runUp = runUpFor(context.source, context.range?.start ?? 0);
  const late = runUp > 0 && {
    [`late-${name}`]: retimeAss(script, ([start, end]) => [[start + runUp, end + runUp]]),
  };
  return {
    ...video,
    overlay: [...(video.overlay ?? []), `ass=${name}`],
    reference: fullReference(video, [`ass=${name}`]),
    scripts: { [name]: script, ...late, [proofName]: proofOf(script) },
  };
}

/** For a command whose filters begin a run-up before the output does. */
export function burntAfterRunUp(video: VideoTrack): VideoTrack {
  return { ...video, overlay: video.overlay?.map((filter) => filter.replace(/^ass=/, "ass=late-")) };
}

/** Draws every character of the staged subtitles once. libass only warns of one that no font has, and draws a box. */
export const proofCommand = [
  ["-v", "warning", ...threadArguments(1), "-filter_complex", `color=size=320x180,ass=${proofName}`],
  ["-frames:v", "1", "-threads", "1", "-f", "null", "-"],
].flat();

/** Throws UNSUPPORTED if the log of `proofCommand` tells of characters that cannot be drawn. */
export function checkProof(log: string[]): void {
  const codes = log.flatMap((line) => /failed to find any fallback with glyph 0x(\w+)/.exec(line)?.[1] ?? []);
  if (codes.length === 0 && !log.some((line) => line.includes("Error loading glyph"))) return;
  const shown = [...new Set(codes)]
    .map((code) => ({ code, letter: String.fromCodePoint(Number.parseInt(code, 16)) }))
    .filter(({ letter }) => /\P{C}/u.test(letter))
    .map(({ code, letter }) => `${letter} (U+${code.padStart(4, "0")})`);
  const which = shown.length > 0 ? `, such as ${shown.slice(0, 3).join(", ")}` : "";
  const message = `this host's fonts cannot draw some characters of the subtitles to burn${which}; install a font that has them`;
  throw new FleetError("UNSUPPORTED", message);
}
