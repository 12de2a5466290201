import { JobLease, type Lease, type TaskLease } from "@ffleet/queue";
import { Attempt } from "../attempt/attempt.ts";
import type { WorkerContext } from "../context.ts";
import type { Slot } from "../slots/slot.ts";
import { asClip, type Clip, runClips } from "./clips.ts";
import { runJob } from "./job.ts";
import { runTask } from "./task.ts";

/** Leases up to so many further jobs of the same route, for as long as the slot may take more. */
export type LeaseMore = (count: number) => Promise<Lease[]>;

export type Occupy = typeof occupy;

/**
 * Only its input shows whether a job is a clip, so the run of clips ends at the first job that is none, which is put
 * back. It doubles at each step, which takes few trips to Redis and never leases many jobs in vain.
 */
async function gather(
  first: Clip,
  slot: Slot,
  context: WorkerContext,
  leaseMore: LeaseMore,
): Promise<Clip[]> {
  const clips = [first];
  for (;;) {
    const leases = await leaseMore(clips.length).catch(() => []);
    const found = await Promise.all(leases.map((lease) => asClip(lease, context, slot)));
    for (const clip of found) {
      // A slot that was stopped for its one job's sake must not take others down with it.
      if (!clip || slot.tools.stopReason) break;
      clips.push(clip);
      slot.leases.push(clip.lease);
    }
    const others = leases.filter((lease) => !slot.leases.includes(lease));
    // Each goes to the front of its lane.
    for (const lease of others.toReversed())
      await lease.handBack("it cannot join this batch of short files").catch(() => {});
    if (others.length > 0 || leases.length === 0) return clips;
  }
}

/** Does a slot's work: one job, one task, or as many tiny clips as can share a process. Never rejects. */
export async function occupy(
  slot: Slot,
  lease: JobLease | TaskLease,
  context: WorkerContext,
  leaseMore: LeaseMore | undefined,
): Promise<void> {
  if (!(lease instanceof JobLease)) return new Attempt(context, lease, slot).run(runTask);
  const clip = leaseMore && (await asClip(lease, context, slot));
  const clips = clip ? await gather(clip, slot, context, leaseMore) : [];
  return clips.length > 1 ? runClips(clips, context, slot) : new Attempt(context, lease, slot).run(runJob);
}
