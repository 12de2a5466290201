import { isDeepStrictEqual } from "node:util";
import { ownHeight, type Recipe } from "@ffleet/job";

/** Whether a ladder's only rung is asked to be an MP4's picture, and is one that `pictureFrom` can take. */
export function hasPictureOf(mp4: Recipe, ladder: Recipe): boolean {
  if (mp4.preset !== "web" || ladder.preset !== "hls" || mp4.edit) return false;
  const { heights, progressive, ...shared } = ladder.options;
  const { start, duration, watermark, aspect, subtitles, still } = shared;
  const isPlain = [start, duration, watermark, aspect, subtitles, still].every((one) => one === undefined);
  return progressive && isPlain && isDeepStrictEqual([heights, shared], [[ownHeight], mp4.options]);
}

/**
 * An MP4 with its ladder's picture has a keyframe for each segment, as a `seekable` one has. So its receipt stands for
 * both, and of two such jobs for one file the later skips.
 */
export function asSeekable(recipe: Recipe, among: Recipe[]): Recipe {
  const hasLadder = among.some((other) => hasPictureOf(recipe, other));
  return hasLadder ? ({ ...recipe, options: { ...recipe.options, seekable: true } } as Recipe) : recipe;
}
