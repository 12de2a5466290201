import { FleetError, hasCode, messageOf } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { BelowFloor, CannotSplit, planWithoutCopies } from "@ffleet/transcode";
import { complaintOf } from "../abilities/trials.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { mayBeDevicesFault } from "./device.ts";
import type { JobPlan, Step } from "./plan.ts";

/**
 * Changes the plan of a step that has failed, so that the same attempt makes its outputs in a surer way. Throws the
 * error if there is none. Each change gives up a shortcut for good, so the tries come to an end.
 */
export async function replan(
  { slot }: Attempt<JobLease>,
  jobPlan: JobPlan,
  { outputs, decode, isOnDevice }: Step,
  error: unknown,
): Promise<void> {
  const [output] = outputs;
  if (slot.tools.stopReason || !output) throw error;
  if (isOnDevice && mayBeDevicesFault(error)) {
    for (const failed of outputs) failed.deviceFailure = complaintOf(error);
    return;
  }
  const why = messageOf(error);
  if (error instanceof BelowFloor) return jobPlan.revise(output, error.facts, why);
  if (decode) {
    // Made one by one, only the output that is to blame fails.
    const isShared = outputs.length > 1 && hasCode(error, "FFMPEG_FAILED");
    if (!(error instanceof CannotSplit || hasCode(error, "VERIFY_FAILED") || isShared)) throw error;
    return jobPlan.giveUpParts(why, decode);
  }

  const { target, plan } = output;
  if (target.workspace.relabels && (error instanceof FleetError || hasCode(error, "ENOENT"))) {
    target.workspace.relabels = undefined;
    jobPlan.restart(`encoded, as its streams could not be copied: ${why}`);
  } else if (output.withoutLadder && error instanceof FleetError) {
    [output.plan, output.withoutLadder] = [output.withoutLadder, undefined];
    jobPlan.restart(`encoded instead of copied: ${why}`);
  } else {
    const encoding = await planWithoutCopies(slot.tools, plan, target.conversion.recipe, error);
    if (!encoding) throw error;
    output.plan = encoding;
    jobPlan.restart(`encoded instead of copied: ${why}`);
  }
  output.isWhole = true;
}
