import { groupName, hasEnded, type Job, validate } from "@ffleet/job";
import { checkPriority, promoteJobs, untilCancelled } from "./control.ts";
import { scan } from "./job-list.ts";
import type { Group } from "./types.ts";
import type { Connection } from "./watcher.ts";

export function group(connection: Connection, name: string): Group {
  const query = { group: validate(groupName, name, { at: ["group"] }) };

  async function* unfinishedIds(): AsyncGenerator<string[]> {
    for await (const page of connection.driver.list({
      ...query,
      states: ["waiting", "running", "suspended"],
    }))
      yield page.map(({ id }) => id);
  }

  return {
    name,

    async status() {
      const counts = await connection.driver.countGroup(name);
      const total = Object.values(counts).reduce((sum, count) => sum + count);
      let done = counts.succeeded + counts.failed + counts.cancelled;
      for await (const page of scan(connection.driver, { ...query, states: ["running", "suspended"] }))
        for (const { job } of page) done += job.progress;
      return { name, total, counts, progress: total === 0 ? 0 : Math.min(1, done / total) };
    },

    async wait({ signal } = {}) {
      const jobs = new Map<string, Job>();
      // Jobs may join the group while it is awaited.
      for (let cursor: string | undefined; ; ) {
        const ids: string[] = [];
        for await (const page of connection.driver.list(query, cursor)) {
          ids.push(...page.map(({ id }) => id));
          cursor = page.at(-1)?.cursor;
        }
        if (ids.length === 0) return [...jobs.values()].filter(hasEnded);
        for await (const job of connection.watcher.watch(ids, { signal, skips: "forgotten" }))
          jobs.set(job.id, job);
      }
    },

    async promote(priority) {
      checkPriority(priority);
      const jobs: Job[] = [];
      for await (const ids of unfinishedIds()) jobs.push(...(await promoteJobs(connection, ids, priority)));
      return jobs;
    },

    async cancel() {
      const asked: string[] = [];
      for await (const ids of unfinishedIds()) {
        await connection.driver.cancel(ids);
        asked.push(...ids);
      }
      return untilCancelled(connection, asked);
    },
  };
}
