import { FleetError, hasEnded, type Job, outputsOf, validate } from "@ffleet/job";
import * as z from "zod";
import { cancelJobs } from "./control.ts";
import type { DeletedJob, DeleteOptions } from "./types.ts";
import { type Connection, notFound } from "./watcher.ts";

const deleteOptions = z.strictObject({ outputs: z.boolean().default(false) });

/** What a job has published, each with the hash by which a worker tells it from a file that has taken its place. */
export function publishedBy(job: Job): { output: string; sha256: string }[] {
  // That output is its user's film, and may be the only copy.
  if (job.replace) return [];
  return outputsOf(job).flatMap(({ name, output }) => {
    const result = job.results ? job.results[name] : job.result;
    return result && result.action !== "keep" ? { output, sha256: result.sha256 } : [];
  });
}

export async function deleteJob(
  connection: Connection,
  id: string,
  options: DeleteOptions = {},
): Promise<DeletedJob> {
  const { outputs } = validate(deleteOptions, options);
  let [job] = await connection.driver.read([id]);
  if (job && !hasEnded(job)) [job] = await cancelJobs(connection, [id]);
  if (!job) throw notFound(id);
  if (!hasEnded(job))
    throw new FleetError(
      "WORKER_UNAVAILABLE",
      `job ${id} was not deleted, as its worker has yet to stop it; try again shortly`,
    );
  return { ...job, deletedOutputs: await connection.driver.delete(job, { outputs }) };
}
