import { FleetError } from "@ffleet/job";
import type { TaskLease } from "@ffleet/queue";
import { CannotSplit, isSeekable, planParts, taskCost } from "@ffleet/transcode";
import type { Attempt, Report } from "../attempt/attempt.ts";
import { restoreDecode, sourceFor } from "./plan.ts";
import { fingerprintOf, parsePlan, taskWork } from "./stored-plan.ts";
import { Tasks } from "./tasks.ts";
import { hasViewer } from "./viewers.ts";

/** One task of a long job: a chunk of its pictures, or its sound. */
export async function runTask(attempt: Attempt<TaskLease>): Promise<Report> {
  const { lease, slot, context } = attempt;
  // The job's next holder plans anew, and finds what is missing.
  const leaveToJob = () => lease.finish();
  const work = taskWork.safeParse(lease.task.work).data;
  if (!work) return leaveToJob;

  const targets = await attempt.locate();
  const { workspace } = attempt.checkpointTarget();
  workspace.keepCheckpoints();
  await workspace.fence();
  if (fingerprintOf(targets) !== lease.task.fingerprint) {
    throw new FleetError("INPUT_CHANGED", `${lease.spec.input} changed while it was being read`);
  }
  const stored = parsePlan(await lease.readPlan(), targets);
  if (!stored) return leaveToJob;
  const examined = targets.filter(({ name }) => stored.outputs.includes(name));
  const source = await sourceFor(attempt, examined, stored);
  const cut = stored.decodes[work.decode];
  if (!cut) return leaveToJob;
  const planned = [];
  for (const target of targets.filter(({ name }) => cut.outputs.includes(name)))
    planned.push({ target, plan: await planParts(slot.tools, source, target.conversion.recipe) });
  const decode = restoreDecode(planned, cut);
  if (!decode) return leaveToJob;
  // Only the job's own lease follows viewers, so one who comes calls it back.
  const steering = isSeekable(decode.plans[0]) ? { shouldLeave: () => hasViewer(attempt) } : undefined;
  const callBack = () => lease.giveUp({});
  if (await steering?.shouldLeave()) return callBack;
  const tasks = new Tasks(attempt, decode);
  const open = (await tasks.findMissing()).find(({ position }) => position === work.task);
  if (!open) return leaveToJob;

  attempt.assertAttemptLeft();
  await workspace.assertWritable();
  try {
    if (await tasks.run(open, steering)) return callBack;
    // The job may have ended meanwhile, and its note with it.
    await workspace.noteCheckpoints();
  } catch (error) {
    if (error instanceof CannotSplit) return callBack;
    throw error;
  }
  return async () => {
    await lease.finish();
    const stats = attempt.stats(taskCost(decode, open.task).mediaSeconds);
    context.log.info(
      { part: lease.task.index, kind: open.task.chunk ? "video" : "audio", ...stats },
      "chunk encoded",
    );
  };
}
