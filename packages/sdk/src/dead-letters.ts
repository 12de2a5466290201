import {
  type DeadLetterSummary,
  deadLetterFilter,
  deadLetterSelection,
  FleetError,
  type Job,
  replayRequest,
  validate,
} from "@ffleet/job";
import type * as z from "zod";
import type { Driver } from "./driver.ts";
import { type Found, fits, jobList, scan } from "./job-list.ts";
import type { DeadLetters } from "./types.ts";

type Filter = z.output<typeof deadLetterFilter>;

function matches(job: Job, { code, since, group, tenant }: Filter, now: number): boolean {
  return (
    fits(job, { states: ["failed"], group, tenant }) &&
    (code === undefined || job.error?.code === code) &&
    (since === undefined || Date.parse(job.finishedAt ?? "") >= now - since * 1000)
  );
}

function summarise(rows: Map<string, DeadLetterSummary>, { error, finishedAt = "" }: Job): void {
  if (!error) return;
  const { code, message } = error;
  const row = rows.get(code) ?? { code, count: 0, oldest: finishedAt, newest: finishedAt, message };
  row.count += 1;
  if (finishedAt < row.oldest) row.oldest = finishedAt;
  if (finishedAt > row.newest) Object.assign(row, { newest: finishedAt, message });
  rows.set(code, row);
}

function keyTaken({ id, key }: Job): FleetError {
  const why = `an unfinished job has its key ${JSON.stringify(key)}`;
  return new FleetError("KEY_CONFLICT", `dead letter ${id} was not replayed, as ${why}`);
}

export function deadLetters(driver: Driver): DeadLetters {
  async function* find(filter: Filter, after?: string): AsyncGenerator<Found[]> {
    const now = await driver.now();
    const ids = filter.ids && new Set(filter.ids);
    const { group, tenant } = filter;
    for await (const page of scan(driver, { states: ["failed"], group, tenant }, after))
      yield page.filter(({ job }) => matches(job, filter, now) && (ids?.has(job.id) ?? true));
  }

  /** An empty filter must not select every dead letter, and a mistyped id must not look like a success. */
  async function* select({ all, ...filter }: Filter & { all?: boolean }): AsyncGenerator<Job[]> {
    if (!all && Object.values(filter).every((value) => value === undefined)) {
      throw new FleetError("INVALID_JOB", "expected ids, a filter (code, since, group, tenant) or all");
    }
    if (!filter.ids) {
      for await (const page of find(filter)) yield page.map(({ job }) => job);
      return;
    }
    const jobs = await driver.read(filter.ids);
    const stranger = filter.ids.find((id) => !jobs.some((job) => job.id === id && job.state === "failed"));
    if (stranger !== undefined) throw new FleetError("JOB_NOT_FOUND", `there is no dead letter ${stranger}`);
    const now = await driver.now();
    yield jobs.filter((job) => matches(job, filter, now));
  }

  return {
    async summary(filter = {}) {
      const rows = new Map<string, DeadLetterSummary>();
      for await (const page of find(validate(deadLetterFilter, filter)))
        for (const { job } of page) summarise(rows, job);
      return [...rows.values()].sort((a, b) => b.count - a.count);
    },

    list(filter = {}) {
      const checked = validate(deadLetterFilter, filter);
      return jobList((after) => find(checked, after));
    },

    async replay(options) {
      const { priority: to, ...chosen } = validate(replayRequest, options ?? {});
      const replayed: Job[] = [];
      for await (const jobs of select(chosen)) {
        const ids = await driver.replay(
          jobs.map(({ id }) => id),
          to,
        );
        replayed.push(...(await driver.read(ids)));
        const refused = chosen.ids && jobs.find(({ id, key }) => key !== undefined && !ids.includes(id));
        if (refused) throw keyTaken(refused);
      }
      return replayed;
    },

    async purge(options) {
      const purged: Job[] = [];
      for await (const jobs of select(validate(deadLetterSelection, options ?? {}))) {
        const ids = await driver.purge(jobs.map(({ id }) => id));
        purged.push(...jobs.filter(({ id }) => ids.includes(id)));
      }
      return purged;
    },
  };
}
