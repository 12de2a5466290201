import { type Job, type JobQuery, matchesSearch, pageOptions, validate } from "@ffleet/job";
import type { Driver } from "./driver.ts";
import type { JobList } from "./types.ts";

export interface Found {
  job: Job;
  cursor: string;
}

export function fits(job: Job, { states, priority, tenant, group, search }: JobQuery): boolean {
  return (
    (states?.includes(job.state) ?? true) &&
    (priority ?? job.priority) === job.priority &&
    (tenant ?? job.tenant) === job.tenant &&
    (group === undefined || job.groups.includes(group)) &&
    (search === undefined || matchesSearch(job, search))
  );
}

/** The jobs of a listing, a page at a time. */
export async function* scan(driver: Driver, query: JobQuery, after?: string): AsyncGenerator<Found[]> {
  for await (const page of driver.list(query, after)) {
    const cursors = new Map(page.map(({ id, cursor }) => [id, cursor]));
    const jobs = await driver.read([...cursors.keys()]);
    // A job may have changed between its listing and its reading.
    yield jobs.filter((job) => fits(job, query)).map((job) => ({ job, cursor: cursors.get(job.id) ?? "" }));
  }
}

export function jobList(pages: (after?: string) => AsyncIterable<Found[]>): JobList {
  async function* each(): AsyncGenerator<Job> {
    for await (const page of pages()) for (const { job } of page) yield job;
  }

  async function all(): Promise<Job[]> {
    const jobs: Job[] = [];
    for await (const job of each()) jobs.push(job);
    return jobs;
  }

  return {
    [Symbol.asyncIterator]: each,
    // oxlint-disable-next-line unicorn/no-thenable -- awaiting a list is how a caller asks for all of it
    then: (onResolved, onRejected) => all().then(onResolved, onRejected),
    async page(options = {}) {
      const { cursor, limit } = validate(pageOptions, options);
      const found: Found[] = [];
      for await (const page of pages(cursor)) if (found.push(...page) > limit) break;
      const nextCursor = found.length > limit ? (found[limit - 1]?.cursor ?? null) : null;
      return { items: found.slice(0, limit).map(({ job }) => job), nextCursor };
    },
  };
}
