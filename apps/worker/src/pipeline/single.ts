import type { JobLease } from "@ffleet/queue";
import { type Encoded, encode, verify } from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Outputs } from "./outputs.ts";
import type { JobPlan, PlannedOutput } from "./plan.ts";
import { weightOf } from "./progress.ts";

export async function verifyAndPublish(
  { slot }: Attempt<JobLease>,
  outputs: Outputs,
  { target, plan }: PlannedOutput,
  encoded: Encoded,
): Promise<void> {
  await outputs.publish(target, encoded.path, await verify(slot.tools, plan, encoded));
}

/** Makes one output by itself, straight from the source. */
export async function makeAlone(
  attempt: Attempt<JobLease>,
  outputs: Outputs,
  { progress }: JobPlan,
  output: PlannedOutput,
): Promise<void> {
  const { target, plan } = output;
  const span = progress.next(weightOf(plan), progress.weightBeside([plan]));
  const step = { ...plan, span, what: `${plan.action}: ${plan.summary.join("; ")}` };
  await outputs.try(target, async () => {
    const encoded = await attempt.encode(step, target.workspace, (options) =>
      encode(attempt.slot.tools, plan, options),
    );
    await verifyAndPublish(attempt, outputs, output, encoded);
  });
}
