import { FleetError, ignoring, type JobRequest, jobFilter, validate } from "@ffleet/job";
import { job, jobError, jobFields } from "@ffleet/job/shown";
import { readJobs } from "@ffleet/queue";
import type { AddedJob } from "@ffleet/sdk";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { tenantRoute, unchecked } from "./route.ts";
import { answers, byId, jobRequest, listOf, paging, toPriority } from "./schemas.ts";

const addedJob = jobFields.partial().extend({ id: z.string(), created: z.boolean() }).meta({
  id: "AddedJob",
  description: "The job. Only id and created, if Redis went away right after accepting it.",
});

const addOutcome = z.union([
  z.object({ ok: z.literal(true), job: addedJob }),
  z.object({ ok: z.literal(false), error: jobError }),
]);

const maxBatch = { jobs: 1000, bytes: 4 * 2 ** 20 };

const batchBody = z.union(
  [z.array(z.unknown()), z.strictObject({ jobs: z.array(z.unknown()) }).transform(({ jobs }) => jobs)],
  { error: 'expected { "jobs": [...] }' },
);

export function addJobRoutes(app: App, { store }: ServerContext): void {
  /** An error from here on would have the client add the jobs a second time. */
  async function viewsOf(added: AddedJob[]) {
    const ids = added.map(({ id }) => id);
    const jobs = await readJobs(store, ids).catch(ignoring("REDIS_UNREACHABLE"));
    const byId = new Map(jobs?.map((job) => [job.id, job]));
    return ({ id, created }: AddedJob) => ({ ...byId.get(id), id, created });
  }

  const addOne = tenantRoute("addJob", "Add a job. 200 means that an unfinished job already had its key.", {
    body: jobRequest,
    response: { ...answers(addedJob), 201: addedJob },
  });
  app.post("/v1/jobs", { ...addOne, ...unchecked }, async ({ body, fleet }, reply) => {
    const added = await fleet.add(body as JobRequest<string>);
    const view = await viewsOf([added]);
    return reply
      .status(added.created ? 201 : 200)
      .header("location", `/v1/jobs/${added.id}`)
      .send(view(added));
  });

  const addMany = tenantRoute("addJobs", "Add jobs in order, with an answer for each.", {
    body: z.object({ jobs: z.array(jobRequest).max(maxBatch.jobs) }),
    response: answers(z.object({ items: z.array(addOutcome) })),
  });
  app.post(
    "/v1/jobs/batch",
    { ...addMany, ...unchecked, bodyLimit: maxBatch.bytes },
    async ({ body, fleet }) => {
      const requests = validate(batchBody, body);
      if (requests.length > maxBatch.jobs)
        throw new FleetError("TOO_LARGE", `expected at most ${maxBatch.jobs} jobs, got ${requests.length}`);
      const outcomes = await fleet.addMany(requests as JobRequest<string>[]);
      const view = await viewsOf(outcomes.flatMap((outcome) => (outcome.ok ? outcome.job : [])));
      return {
        items: outcomes.map((outcome) => (outcome.ok ? { ...outcome, job: view(outcome.job) } : outcome)),
      };
    },
  );

  app.get(
    "/v1/jobs",
    tenantRoute("listJobs", "List jobs, oldest first.", {
      querystring: jobFilter.extend(paging),
      response: answers(listOf(job)),
    }),
    ({ query: { cursor, limit, ...filter }, fleet }) => fleet.jobs(filter).page({ cursor, limit }),
  );

  const one = { params: byId, response: answers(job) };
  app.get("/v1/jobs/:id", tenantRoute("getJob", "Show a job.", one), ({ params, fleet }) =>
    fleet.job(params.id).status(),
  );
  app.post(
    "/v1/jobs/:id/cancel",
    tenantRoute("cancelJob", "Cancel a job, wherever it runs.", one),
    ({ params, fleet }) => fleet.job(params.id).cancel(),
  );
  app.post(
    "/v1/jobs/:id/promote",
    tenantRoute("promoteJob", "Raise or lower a job's priority.", { ...one, body: toPriority }),
    ({ params, body, fleet }) => fleet.job(params.id).promote(body.priority),
  );
  app.delete(
    "/v1/jobs/:id",
    tenantRoute(
      "deleteJob",
      "Delete a job, which is cancelled first if it has not ended. With `outputs`, delete what it made too.",
      {
        params: byId,
        querystring: z.strictObject({ outputs: z.stringbool().optional() }),
        response: answers(jobFields.extend({ deletedOutputs: z.array(z.string()) })),
      },
    ),
    // Were `outputs` in a body passed over, the job would go and leave files that nothing names.
    ({ params, query, body, fleet }) => fleet.job(params.id).delete({ ...Object(body), ...query }),
  );
}
