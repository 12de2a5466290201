import type { JobLease } from "@ffleet/queue";
import { type Encoded, encode, verify } from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Outputs } from "./outputs.ts";
import type { JobPlan, PlannedOutput } from "./plan.ts";
import { weightOf } from "./progress.ts";
import { makeDrawn, makeRelabelled, type Run, relabelNote } from "./published.ts";

export async function verifyAndPublish(
  { slot }: Attempt<JobLease>,
  outputs: Outputs,
  { target, plan }: PlannedOutput,
  encoded: Encoded,
): Promise<void> {
  await outputs.publish(target, encoded.path, await verify(slot.tools, plan, encoded));
}

/** Makes one output by itself. */
export async function makeAlone(
  attempt: Attempt<JobLease>,
  outputs: Outputs,
  { progress, shared }: JobPlan,
  output: PlannedOutput,
): Promise<void> {
  const { target, plan } = output;
  const span = progress.next(weightOf(plan), progress.weightBeside([plan]));
  const what = target.workspace.relabels
    ? `remux: ${relabelNote}`
    : `${plan.action}: ${plan.summary.join("; ")}`;
  const step = { ...plan, span, what };
  const run: Run = (work) =>
    attempt.encode(step, target.workspace, (options) => work({ ...options, shared }));
  await outputs.try(target, async () => {
    const made = await (target.draws === undefined
      ? makeRelabelled(attempt, target, plan, run)
      : makeDrawn(attempt, outputs, target, run));
    if (made) return outputs.publish(target, made.path, made.facts);
    const encoded = await run((options) => encode(attempt.slot.tools, plan, options));
    return verifyAndPublish(attempt, outputs, output, encoded);
  });
}
