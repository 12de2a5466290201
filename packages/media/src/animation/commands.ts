import { quietLog, threadArguments } from "../command/input.ts";
import { encoderArguments } from "../command/tracks.ts";
import { videoCommand } from "../command/video.ts";
import type { Made } from "../contents/made.ts";
import { referenceFilters, referenceOutput, toExcerpt } from "../contents/pictures.ts";
import type { VideoStream } from "../probe/facts.ts";
import { rgbFilters } from "../thumbnail/jpeg.ts";
import type { AnimationPlan } from "./plan-animation.ts";

// A palette is known only once every frame has been seen. So that they need not wait in memory, they go to a file.

const [framesName, paletteName] = ["frames.nut", "palette.png"];

const opening = ["-y", ...quietLog, ...threadArguments(1), "-f", "nut", "-i", framesName];

/** Decodes the source, and writes the frames at their size and rate. */
export function framesCommand(plan: AnimationPlan, threads: number): string[] {
  const [rendition] = plan.video.renditions;
  const raw = { ...rendition, encoder: { name: "rawvideo", options: {} } };
  const output = { ...plan.output, name: framesName, muxing: ["-map_chapters", "-1", "-f", "nut"] };
  return videoCommand({ ...plan, video: { ...plan.video, renditions: [raw] }, output }, threads);
}

/** The plan as if its source had only those frames, which are the ones that the output is held to. */
export function atOwnRate(plan: AnimationPlan): AnimationPlan {
  const { stream, steady } = plan.video;
  const own = { ...stream, frameRate: steady.rate, isVariableRate: false };
  return { ...plan, video: { ...plan.video, stream: own, reference: toExcerpt("bt601", "pc") } };
}

/** The commands that make the output of those frames. */
export function animationCommands(plan: AnimationPlan): string[][] {
  const { format, video, output, mediaSeconds = 0 } = atOwnRate(plan);
  const rgb = rgbFilters(video.stream).join(",");
  const excerpting = referenceFilters(video, { start: 0, last: mediaSeconds - 2.5 / video.steady.rate });
  // An ordered dither stays in place from frame to frame, so it neither crawls nor has to be stored again.
  const colours =
    format === "gif"
      ? ";[own][1]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
      : ";[own]format=bgra";
  const graph = `[0]${rgb},split[own][other];[other]${excerpting.join(",")}[excerpts]${colours}[frames]`;
  const encoding = [
    [...opening, ...(format === "gif" ? ["-i", paletteName] : []), "-filter_complex", graph],
    ["-map", "[frames]", "-fps_mode", "passthrough", ...encoderArguments(video.renditions[0].encoder, "v")],
    ["-threads", "1", "-map_metadata", "-1", ...output.muxing, output.name],
    ["-map", "[excerpts]", ...referenceOutput],
  ].flat();
  const palette = [...opening, "-vf", `${rgb},palettegen`, "-threads", "1", "-update", "1", paletteName];
  return format === "gif" ? [palette, encoding] : [encoding];
}

/** An animation's frames, in a file in the working folder that is read from its start. */
export function animationStream(stream: VideoStream, input: string[]): Made<VideoStream> {
  return { stream, keyframes: [], seekError: 0, open: () => ({ input, index: 0, timing: [] }) };
}
