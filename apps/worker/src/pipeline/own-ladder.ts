import { FleetError, type Recipe } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { type Plan, planOutput } from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import { hasPictureOf } from "../attempt/same-picture.ts";
import type { Target } from "../attempt/workspace.ts";
import type { Outputs } from "./outputs.ts";

// A `progressive` ladder shares no decode, as a viewer waits for it. An MP4 of the same job that needs the very same
// picture copies it from the published ladder instead.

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
