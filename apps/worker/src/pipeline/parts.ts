import { FleetError } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { isSeekable } from "@ffleet/transcode";
import type { Attempt, Report } from "../attempt/attempt.ts";
import type { JobPlan, PlannedDecode } from "./plan.ts";
import { keepsParts, weightOfAll } from "./tasks.ts";
import { followViewers, hasViewer } from "./viewers.ts";

/** A join copies streams, which takes about this share of the time that encoding them did. */
const joinShare = 0.02;

/** The report that hands the missing tasks of a job's long decodes to the fleet, if there are any. `done` is its progress so far. */
async function handOver(
  attempt: Attempt<JobLease>,
  plan: JobPlan,
  done: number,
): Promise<Report | undefined> {
  const { lease, context } = attempt;
  const missing = [];
  let [count, weight] = [0, 0];
  for (const [n, decode] of plan.decodes.entries()) {
    if (decode.chunks.length === 1) continue;
    const tasks = plan.tasksOf(decode);
    for (const { task, position, weight } of await tasks.findMissing())
      missing.push({ task, index: count + position, weight, work: { decode: n, task: position } });
    count += tasks.all.length;
    weight += weightOfAll(tasks.all);
  }
  if (missing.length === 0) return undefined;
  const { fingerprint } = await plan.store();
  const queued = missing
    // The sound cannot be shared out, so it must not be what the others wait for at the end.
    .toSorted((a, b) => Number(b.task.hasSound) - Number(a.task.hasSound))
    .map(({ index, weight, work }) => ({ index, weight, work, fingerprint }));
  const total = weight / (1 - Math.min(0.9, done * (1 + joinShare)));
  attempt.checkpointTarget().workspace.keepCheckpoints();
  return async () => {
    await lease.split(queued, total);
    context.log.info({ parts: count, missing: missing.length }, "job split into chunks");
  };
}

/**
 * Sees to the parts of a decode, or returns the report that hands them to the fleet. This slot makes those of a short
 * job, of one that is urgent or watched, and those that the fleet has made with another version of the encoder. An
 * urgent job's tasks would fill every core, and the next urgent job would wait for them all.
 */
export async function makeParts(
  attempt: Attempt<JobLease>,
  plan: JobPlan,
  decode: PlannedDecode,
): Promise<Report | undefined> {
  const { lease, slot } = attempt;
  const [lead] = decode.plans;
  const tasks = plan.tasksOf(decode);
  if (plan.decodes.some(keepsParts)) await attempt.checkpointTarget().workspace.noteCheckpoints();
  const viewers = isSeekable(lead) ? followViewers(attempt, tasks, lead) : undefined;
  const total = weightOfAll(tasks.all);
  const [from, to] = plan.progress.next(total, total * joinShare + plan.progress.weightBeside(decode.plans));
  const progressAt = (left: number) => to - ((to - from) * left) / total;

  let missing = await tasks.findMissing();
  for (let round = 0, fruitless = 0; ; round++) {
    const isAwaited = slot.isUrgent || (viewers !== undefined && (await hasViewer(attempt)));
    const split = !isAwaited && plan.mayHandOver && (await handOver(attempt, plan, from));
    if (split) return split;
    // From the end, as tasks from before a promotion may be running at the start.
    const next = viewers ? missing[0] : missing.at(-1);
    if (!next) return undefined;
    if (viewers && isAwaited && next.task.chunk) plan.mayHandOver = true;
    const left = weightOfAll(missing);
    if (round === 0 && tasks.keepsParts) {
      lease.report({ progress: progressAt(left) * 99 });
      await lease.unsplit();
    }
    const wasLeft = await tasks.run(next, next.task.chunk && viewers, [
      progressAt(left),
      progressAt(left - next.weight),
    ]);
    missing = await tasks.findMissing();
    if (!wasLeft && weightOfAll(missing) >= left && ++fruitless > 3)
      throw new FleetError(
        "STORAGE_FAILED",
        "finished chunks keep disappearing from .ffleet/staging; check that all workers share the output's storage, and that nothing else deletes files there",
      );
  }
}
