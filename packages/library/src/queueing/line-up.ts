import { hasCode, rank } from "@ffleet/job";
import type { JobRequest, Priority } from "@ffleet/sdk";
import type { Roots } from "@ffleet/storage";
import type { LibraryContext } from "../context.ts";
import type { Due } from "./due-jobs.ts";
import { moveJob } from "./given-tiers.ts";
import { inViewingOrder } from "./order.ts";
import { convertRequest } from "./requests.ts";
import { rootsOf } from "./roots.ts";

export type Placed = Due & {
  priority: Priority;
  /** The priority that a user gave its job, to which it goes back when no viewer needs it higher. */
  chosen?: Priority;
};

/** A queue is first in, first out, and a job goes to its back by a step into another and back. */
const detours: Partial<Record<Priority, Priority>> = { high: "normal", low: "background", background: "low" };

async function sendToBack({ fleet }: LibraryContext, id: string, priority: Priority): Promise<void> {
  const detour = detours[priority];
  // A long line takes seconds, in which a viewer may have promoted it.
  const now = await fleet.job(id).status();
  if (!detour || now.state !== "waiting" || now.priority !== priority) return;
  await fleet.job(id).promote(detour);
  await fleet.job(id).promote(priority);
}

/**
 * Adds and moves jobs so that each waits in its tier, in viewing order. Where one joins the movies or its series,
 * those that should come after it are sent behind it. Returns the ids of the jobs that it added.
 */
export async function lineUp(context: LibraryContext, placed: Placed[]): Promise<string[]> {
  const added: string[] = [];
  const batch: JobRequest<string>[] = [];
  async function addBatch(): Promise<void> {
    for (const outcome of await context.fleet.addMany(batch.splice(0))) {
      if (outcome.ok && outcome.job.created) added.push(outcome.job.id);
      // A conflict is another process's job for the same file.
      if (!outcome.ok && !hasCode(outcome.error, "KEY_CONFLICT")) throw outcome.error;
    }
  }

  let roots: Roots | undefined;
  const joined = new Set<string>();
  const inOrder = inViewingOrder(placed).sort((a, b) => rank(a.priority) - rank(b.priority));
  for (const one of inOrder) {
    const { entry, job, priority, chosen } = one;
    const line = [priority, entry.name.series].join();
    if (!job) {
      roots ??= await rootsOf(context);
      batch.push(convertRequest(context, roots, entry, priority));
    } else if (job.priority !== priority) {
      await addBatch();
      await moveJob(context, job, one);
    } else if (joined.has(line) && !chosen && job.startedAt === undefined) {
      await addBatch();
      await sendToBack(context, job.id, priority);
    }
    if (job?.priority !== priority && job?.startedAt === undefined) joined.add(line);
  }
  await addBatch();
  return added;
}
