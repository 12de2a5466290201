import { hasEnded } from "@ffleet/job";
import type { Job, Priority } from "@ffleet/sdk";
import type { LibraryContext } from "../context.ts";

// A job whose priority is not the one that the library last gave it was promoted by a user. The first is in the job's
// `meta`, and later ones are recorded.

export interface GivenTier {
  job: string;
  /** While the job is being moved, both ends of the move. */
  given: Priority[];
  chosen?: Priority;
}

function choiceIn({ priority, meta }: Job, record: GivenTier | undefined): Priority | undefined {
  // The jobs of 0.1.0 do not say what they were given.
  const given: unknown[] = record?.given ?? [meta.tier ?? priority];
  return given.includes(priority) ? record?.chosen : priority;
}

/** Returns a way to learn the priority that a user gave a job, if any. It forgets those of the `jobs` that have ended. */
export async function usersChoices({ catalog, fleet }: LibraryContext, jobs: Job[]) {
  const records = new Map((await catalog.tiers.all()).map((record) => [record.job, record]));
  for (const job of jobs) if (hasEnded(job) && records.has(job.id)) await catalog.tiers.remove(job.id);
  return async (job: Job): Promise<Priority | undefined> => {
    if (choiceIn(job, records.get(job.id)) === undefined) return undefined;
    // Another process may have moved the job between the two readings, and then one of these shows it.
    const before = await catalog.tiers.read(job.id);
    const now = await fleet.job(job.id).status();
    return choiceIn(now, before) && choiceIn(now, await catalog.tiers.read(job.id));
  };
}

export async function moveJob(
  { catalog, fleet }: LibraryContext,
  job: Job,
  { priority, chosen }: { priority: Priority; chosen?: Priority },
): Promise<void> {
  const record = (given: Priority[]) => catalog.tiers.write(job.id, { job: job.id, given, chosen });
  await record([job.priority, priority]);
  await fleet.job(job.id).promote(priority);
  await record([priority]);
}
