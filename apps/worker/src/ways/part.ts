import { FleetError, validate } from "@ffleet/job";
import type { TaskLease } from "@ffleet/queue";
import { CannotSplit, cutsSchema, prepare, shareDecodes, taskCost, tasksOf } from "@ffleet/transcode";
import type { Attempt, Ending } from "../job/attempt.ts";
import { makeCheckpoint, missingParts } from "./chunks.ts";

/** A chunk's way, or that of a split job's audio. */
export async function makePart(attempt: Attempt<TaskLease>): Promise<Ending> {
  const { lease, slot, context } = attempt;
  const cuts = validate(cutsSchema, lease.task.work, { code: "UNSUPPORTED" });
  const { order, destination, workspace } = await attempt.locate();
  workspace.keepCheckpoints();
  if (destination.origin !== lease.task.fingerprint) {
    throw new FleetError("INPUT_CHANGED", `${lease.spec.input} changed while it was being read`);
  }

  const known = context.plans.get(destination.origin) ?? { plan: await prepare(slot.tools, order) };
  context.plans.set(destination.origin, known);
  const [plans] = shareDecodes([known.plan]);
  const decode = plans && { plans, ...cuts };
  const task = decode && tasksOf(decode)[lease.task.index];
  if (!task) return () => lease.giveUp({});
  const part = { decode, task };
  if ((await missingParts(attempt, workspace, [part])).length === 0) return () => lease.finish();
  attempt.assertAttemptLeft();
  await workspace.assertWritable();
  try {
    await makeCheckpoint(attempt, workspace, part);
    // The job may have ended meanwhile, and its note with it.
    await workspace.noteCheckpoints();
  } catch (error) {
    if (error instanceof CannotSplit) return () => lease.giveUp({});
    throw error;
  }
  return async () => {
    await lease.finish();
    context.log.info(
      {
        part: lease.task.index,
        kind: task.chunk ? "video" : "audio",
        ...attempt.stats(taskCost(decode, task).mediaSeconds),
      },
      "chunk encoded",
    );
  };
}
