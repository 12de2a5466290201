import { FleetError, type Job, validate } from "@ffleet/job";
import * as z from "zod";
import { cancelJobs, checkPriority, promoteJobs } from "./control.ts";
import { deleteJob } from "./delete.ts";
import { followLog } from "./log.ts";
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
    async focus(seconds) {
      const checked = validate(z.array(z.number().min(0)).max(100), seconds, { at: ["seconds"] });
      only(await connection.driver.read([id]));
      await connection.driver.setFocus(id, checked);
    },
    cancel: async () => only(await cancelJobs(connection, [id])),
    delete: (options) => deleteJob(connection, id, options),
    updates: (options) => connection.watcher.watch([id], options),
    log: (options) => followLog(connection, id, options),
    async wait(options) {
      for await (const job of connection.watcher.watch([id], options)) {
        if (job.result) return { ...job, result: job.result };
        if (job.error) throw new FleetError(job.error.code, job.error.message, job.error);
      }
      throw notFound(id);
    },
  };
}
