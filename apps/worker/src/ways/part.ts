import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, validate } from "@ffleet/job";
import type { PartLease } from "@ffleet/queue";
import { CannotSplit, cutsSchema, prepare, shareDecodes, taskCost, tasksOf } from "@ffleet/transcode";
import type { Attempt, Ending } from "../job/attempt.ts";
import { makeCheckpoint, missingParts } from "./chunks.ts";

const twinPollMs = 100;

async function outwaitTwin({ lease, slot }: Attempt<PartLease>): Promise<void> {
  if (!(await lease.isHeldElsewhere())) return;
  await slot.whileIdle(async () => {
    while (!slot.tools.stopReason && (await lease.isHeldElsewhere())) await sleep(twinPollMs);
  });
  await slot.tools.ready();
}

/** A chunk's way, or that of a split job's audio. */
export async function makePart(attempt: Attempt<PartLease>): Promise<Ending> {
  const { lease, slot, context } = attempt;
  const cuts = validate(cutsSchema, lease.part.piece, { code: "UNSUPPORTED" });
  await outwaitTwin(attempt);
  const { order, destination, workspace } = await attempt.locate();
  workspace.keepCheckpoints();
  if (destination.origin !== lease.part.origin) {
    throw new FleetError("INPUT_CHANGED", `${lease.spec.input} changed while it was being read`);
  }

  const known = context.plans.get(destination.origin) ?? { plan: await prepare(slot.tools, order) };
  context.plans.set(destination.origin, known);
  const [plans] = shareDecodes([known.plan]);
  const decode = plans && { plans, ...cuts };
  const task = decode && tasksOf(decode)[lease.part.index];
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
        part: lease.part.index,
        kind: task.chunk ? "video" : "audio",
        ...attempt.stats(taskCost(decode, task).mediaSeconds),
      },
      "chunk encoded",
    );
  };
}
