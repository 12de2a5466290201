import type { ErrorCode, Job } from "@ffleet/sdk";
import type { Entry } from "../catalog/entry.ts";
import type { LibraryContext } from "../context.ts";
import { keyOf } from "./requests.ts";

/** Failures that say nothing of the file, such as those of a night when the NAS was off. */
const outageCodes: ErrorCode[] = [
  "INPUT_NOT_FOUND",
  "INPUT_CHANGED",
  "STORAGE_FAILED",
  "WORKER_LOST",
  "OUTSIDE_ROOTS",
];

/** Replays the conversions that failed so. Returns the jobs as they are then. */
export async function replayAfterOutages(
  context: LibraryContext,
  entries: Entry[],
  jobs: Job[],
): Promise<Job[]> {
  const latest = new Map(jobs.map((job) => [job.key, job]));
  const ids = entries.flatMap((entry) => {
    const job = latest.get(keyOf(context, entry));
    return job?.state === "failed" && outageCodes.some((code) => code === job.error?.code) ? job.id : [];
  });
  const replayed = ids.length > 0 ? await context.fleet.deadLetters.replay({ ids }) : [];
  return [...new Map([...jobs, ...replayed].map((job) => [job.id, job])).values()];
}
