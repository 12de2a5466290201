import { isDeepStrictEqual } from "node:util";
import { FleetError, type Recipe } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { type Plan, planOutput } from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Target } from "../attempt/workspace.ts";
import type { Outputs } from "./outputs.ts";

// A `progressive` ladder shares no decode, as a viewer waits for it. An MP4 of the same job that needs the very same
// picture copies it from the published ladder instead.

/** The most that `heights` allows, which gives one rung at the picture's own size. */
const ownHeight = 16_384;

/** Whether the ladder's only rung is the MP4's picture, and one that `pictureFrom` can take. */
function hasPictureOf(mp4: Recipe, ladder: Recipe): boolean {
  if (mp4.preset !== "web" || ladder.preset !== "hls" || mp4.edit) return false;
  const { heights, progressive, ...shared } = ladder.options;
  const { start, duration, watermark, aspect, subtitles, still, maxHeight = ownHeight } = shared;
  const isPlain = [start, duration, watermark, aspect, subtitles, still].every((one) => one === undefined);
  const isOneRung = heights.every((height) => height >= maxHeight);
  return progressive && isPlain && isOneRung && isDeepStrictEqual(mp4.options, shared);
}

export function ladderOf({ conversion }: Target, among: Target[]): Target | undefined {
  return among.find((other) => hasPictureOf(conversion.recipe, other.conversion.recipe));
}

/** The plan that copies the picture which `plan` would encode, if the job has made that for a ladder. */
export async function planFromLadder(
  { context, lease, slot }: Attempt<JobLease>,
  outputs: Outputs,
  target: Target,
  plan: Plan,
): Promise<Plan | undefined> {
  const ladder = ladderOf(target, outputs.all);
  if (!ladder || !plan.video?.renditions[0].encoder) return undefined;
  const { recipe } = target.conversion;
  const { location } = ladder.destination;
  try {
    if (!outputs.resultOf(ladder)) throw new FleetError("INPUT_NOT_FOUND", "it was not made");
    const { path } = await context.host.storage.of(location).openFolderSource(location);
    const options = { ...recipe.options, pictureFrom: path };
    return await planOutput(slot.tools, plan.source, { ...recipe, options } as Recipe);
  } catch (error) {
    if (slot.tools.stopReason || !(error instanceof FleetError)) throw error;
    lease.report({ progress: 0 }, `encoded, as the ladder's picture cannot be copied: ${error.message}`);
    return undefined;
  }
}
