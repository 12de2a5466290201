import { jobFilter, pageOptions, priority, states } from "@ffleet/job";
import { job, logPage, root } from "@ffleet/job/shown";
import * as z from "zod";
import type { App } from "../app.ts";
import { tenantRoute } from "./route.ts";
import { answers, byId, listOf, whole } from "./schemas.ts";

// What the SDK's HTTP driver needs beyond the other routes. Most are one call of the caller's driver.

const byIds = z.strictObject({ ids: z.array(z.string()).max(200) });

const nothing = answers(z.object({}));

const changed = answers(z.object({ ids: z.array(z.string()) }));

export function addDriverRoutes(app: App): void {
  app.post(
    "/v1/jobs/lookup",
    tenantRoute("lookUpJobs", "Show many jobs. `lost` are the unknown ids, unless they have just expired.", {
      body: byIds,
      response: answers(z.object({ jobs: z.array(job), lost: z.array(z.string()) })),
    }),
    ({ body, driver }) => driver.lookUp(body.ids),
  );
  app.post(
    "/v1/jobs/ids",
    tenantRoute(
      "listJobIds",
      "List the ids of jobs, oldest first, each with a cursor that continues after it.",
      {
        body: jobFilter.omit({ state: true }).extend({
          states: z.array(z.enum(states)).min(1).max(states.length).optional(),
          cursor: pageOptions.shape.cursor,
        }),
        response: answers(listOf(z.object({ id: z.string(), cursor: z.string() }))),
      },
    ),
    async ({ body: { cursor, ...query }, driver }) => {
      const items = [];
      for await (const page of driver.list(query, cursor))
        if (items.push(...page.map(({ id, cursor }) => ({ id, cursor }))) >= 100)
          return { items, nextCursor: page.at(-1)?.cursor ?? null };
      return whole(items);
    },
  );
  app.post(
    "/v1/jobs/cancel",
    tenantRoute("cancelJobs", "Cancel many jobs, without waiting for them to stop.", {
      body: byIds,
      response: nothing,
    }),
    ({ body, driver }) => driver.cancel(body.ids).then(() => ({})),
  );
  app.post(
    "/v1/jobs/promote",
    tenantRoute("promoteJobs", "Set the priority of many jobs.", {
      body: byIds.extend({ priority }),
      response: nothing,
    }),
    ({ body, driver }) => driver.setPriority(body.ids, body.priority).then(() => ({})),
  );
  app.post(
    "/v1/jobs/replay",
    tenantRoute("replayJobs", "Replay those of these jobs that can be, and return their ids.", {
      body: byIds.extend({ priority: priority.optional() }),
      response: changed,
    }),
    async ({ body, driver }) => ({ ids: await driver.replay(body.ids, body.priority) }),
  );
  app.post(
    "/v1/jobs/purge",
    tenantRoute("purgeJobs", "Purge the dead letters among these jobs, and return their ids.", {
      body: byIds,
      response: changed,
    }),
    async ({ body, driver }) => ({ ids: await driver.purge(body.ids) }),
  );
  app.get(
    "/v1/jobs/:id/log",
    tenantRoute(
      "getJobLog",
      "What the command of an ffmpeg job has logged, after an earlier answer's cursor.",
      {
        params: byId,
        querystring: z.object({
          after: z
            .string()
            .regex(/^\d{1,15}(-\d{1,15})?$/, "expected a cursor")
            .optional(),
        }),
        response: answers(logPage),
      },
    ),
    ({ params, query, driver }) => driver.readLog(params.id, query.after),
  );
  app.post(
    "/v1/jobs/:id/focus",
    tenantRoute("focusJob", "Tell a seekable job the seconds that viewers are at.", {
      params: byId,
      body: z.strictObject({ seconds: z.array(z.number()) }),
      response: nothing,
    }),
    ({ params, body, fleet }) =>
      fleet
        .job(params.id)
        .focus(body.seconds)
        .then(() => ({})),
  );
  app.get(
    "/v1/roots",
    tenantRoute("listRoots", "List the roots of the workers that were seen in the last day.", {
      response: answers(listOf(root)),
    }),
    async ({ driver }) => whole(await driver.roots()),
  );
  app.get(
    "/v1/presets",
    tenantRoute("listOperatorPresets", "List the live workers' own presets, or with `away` the last day's.", {
      querystring: z.strictObject({ away: z.stringbool().default(false) }),
      response: answers(listOf(z.looseObject({ name: z.string(), extension: z.string() }))),
    }),
    async ({ query, fleet }) => whole(await fleet.operatorPresets(query)),
  );
  app.get(
    "/v1/pause",
    tenantRoute("getPause", "List the priorities that are paused for the whole fleet.", {
      response: answers(z.object({ paused: z.array(priority) })),
    }),
    async ({ driver }) => ({ paused: await driver.paused() }),
  );
  app.get(
    "/v1/time",
    tenantRoute("getTime", "Read the clock that jobs' times are on.", {
      response: answers(z.object({ time: z.iso.datetime() })),
    }),
    async ({ driver }) => ({ time: new Date(await driver.now()).toISOString() }),
  );
}
