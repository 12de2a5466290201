import { fileName, type Job, type NamedOutput, outputsOf, type Result, type State } from "@ffleet/job";
import { countJobs, type Inspection, inspectJob, listIds, readJobs, type Store } from "@ffleet/queue";
import type { JobFilter } from "@ffleet/sdk";
import type { ServerContext } from "../context.ts";
import { failedOutputs } from "./failed-outputs.ts";
import { type JobBrief, toBrief } from "./job-brief.ts";

const pageSize = 50;

/** One page of the list of jobs, newest first. */
export interface JobsPage {
  now: number;
  jobs: JobBrief[];
  nextCursor?: string;
  /** How many jobs the list would have in each state, where that is known without reading them. */
  counts?: Record<State, number>;
}

export async function readJobsPage(
  store: Store,
  { state, search, cursor, ...scope }: JobFilter & { cursor?: string },
): Promise<JobsPage> {
  const listed = [];
  const query = { ...scope, search, states: state && [state], isNewestFirst: true };
  for await (const page of listIds(store, query, cursor)) if (listed.push(...page) > pageSize) break;
  const shown = listed.slice(0, pageSize);
  const [now, jobs, counts] = await Promise.all([
    store.now(),
    readJobs(
      store,
      shown.map(({ id }) => id),
    ),
    !search && Object.keys(scope).length < 2 ? countJobs(store, scope) : undefined,
  ]);
  const nextCursor = listed.length > pageSize ? shown.at(-1)?.cursor : undefined;
  return { now, jobs: jobs.map(toBrief), nextCursor, counts };
}

/** All that a job's own page shows. */
export interface JobDetail extends Inspection {
  name: string;
  job: Job;
  outputs: (NamedOutput & { result?: Result; failure?: string })[];
}

export async function readJobDetail({ fleet, store }: ServerContext, id: string): Promise<JobDetail> {
  const [job, inspection] = await Promise.all([fleet.job(id).status(), inspectJob(store, id)]);
  const failures = failedOutputs(job);
  const outputs = outputsOf(job).map((output) => ({
    ...output,
    result: job.results ? job.results[output.name] : job.result,
    failure: failures.get(output.name),
  }));
  return { name: fileName(job.input || job.output), job, outputs, ...inspection };
}
