import { FleetError, type Job } from "@ffleet/job";
import { cancelJobs, checkPriority, promoteJobs } from "./control.ts";
import type { JobHandle } from "./types.ts";
import { type Connection, notFound } from "./watcher.ts";

export function jobHandle(connection: Connection, id: string): JobHandle {
  function only([job]: Job[]): Job {
    if (!job) throw notFound(id);
    return job;
  }

  return {
    id,
    status: async () => only(await connection.driver.read([id])),
    promote: async (priority) => only(await promoteJobs(connection, [id], checkPriority(priority))),
    cancel: async () => only(await cancelJobs(connection, [id])),
    updates: (options) => connection.watcher.watch([id], options),
    async wait(options) {
      for await (const job of connection.watcher.watch([id], options)) {
        if (job.result) return { ...job, result: job.result };
        if (job.error) throw new FleetError(job.error.code, job.error.message, job.error);
      }
      throw notFound(id);
    },
  };
}
