import type { JobLease } from "@ffleet/queue";
import type { Attempt, Report } from "../attempt/attempt.ts";
import { TooBig } from "../attempt/disk-space.ts";
import { withDevice } from "./device.ts";
import { assertShortEnough, assertSmallEnough } from "./limits.ts";
import { makeOutput } from "./make-output.ts";
import { Outputs } from "./outputs.ts";
import { makeParts } from "./parts.ts";
import { JobPlan, type Step } from "./plan.ts";
import { replan } from "./replan.ts";
import { keepForViewers } from "./viewers.ts";

/** Throws an outage if the job must wait for disk space. */
async function assertRoom(attempt: Attempt<JobLease>, outputs: Outputs): Promise<void> {
  const { lease } = attempt;
  const neededBytes = lease.returned?.failure?.neededBytes;
  if (neededBytes !== undefined) {
    attempt.setCurrentTarget(attempt.checkpointTarget());
    throw new TooBig(neededBytes);
  }
  for (const { workspace } of outputs.pending) await workspace.assertWritable();
  // Its own checkpoints are about to take the space that it has waited for.
  await lease.forgetSpace();
}

/** Whether the next job may start while this one publishes. A remote job gives up its core by itself. */
function mayWindUp({ context: { host }, slot, lease }: Attempt, { isOnDevice }: Step): boolean {
  const countsJobs = host.budget.maxRunning === 1 || host.settings.FFLEET_CONCURRENCY !== undefined;
  // The next job would find a device's session or a tenant's limit still taken.
  return !countsJobs && !slot.reader && !isOnDevice && !lease.isCapped;
}

/** A step's tasks, and then its joins. An output stays pending if its plan changes meanwhile. */
async function runStep(
  attempt: Attempt<JobLease>,
  outputs: Outputs,
  plan: JobPlan,
  step: Step,
): Promise<Report | undefined> {
  const { decode } = step;
  try {
    const split = decode && (await makeParts(attempt, plan, decode));
    if (split) return split;
  } catch (error) {
    await replan(attempt, plan, step, error);
    return undefined;
  }
  if (plan.early) {
    await plan.examineRest();
    return undefined;
  }
  for (const output of step.outputs) {
    await outputs.try(output.target, async () => {
      const made = await makeOutput(attempt, outputs, plan, output, decode).catch((error: unknown) =>
        replan(attempt, plan, { ...step, outputs: [output] }, error),
      );
      if (!made) return;
      if (outputs.pending.length === 1 && mayWindUp(attempt, step)) attempt.slot.windUp();
      await outputs.publish(output.target, made.path, made.facts);
    });
  }
  return undefined;
}

async function makePending(attempt: Attempt<JobLease>, outputs: Outputs): Promise<Report> {
  const plan = await JobPlan.make(attempt, outputs);
  const { early } = plan;
  for (let step = await plan.next(); step; step = await plan.next()) {
    const split = await withDevice(attempt, plan, step, (step) => runStep(attempt, outputs, plan, step));
    if (split) return split;
  }
  // An MP4 that has waited for its ladder.
  if (outputs.pending.length > 0) return makePending(attempt, outputs);
  const report = outputs.conclude();
  if (early) await keepForViewers(attempt, early);
  return report;
}

/**
 * A job from its probe to its last output. A long video passes here twice: until its tasks go to the fleet, and again
 * when they are done. Each output is verified and published by itself, and one that fails holds up no other.
 */
export async function runJob(attempt: Attempt<JobLease>): Promise<Report> {
  const targets = await attempt.locate();
  assertSmallEnough(attempt.lease.spec, targets);
  const outputs = await Outputs.find(attempt, targets);
  if (outputs.pending.length === 0) {
    // An earlier job may have made them under other limits, or none.
    await assertShortEnough(attempt.slot.tools, attempt.lease.spec, targets);
    return outputs.conclude();
  }
  attempt.assertAttemptLeft();
  await assertRoom(attempt, outputs);

  return makePending(attempt, outputs).catch((error: unknown) => outputs.leaveChanged(error));
}
