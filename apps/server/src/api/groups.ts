import { groupName, states } from "@ffleet/job";
import * as z from "zod";
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";
import { answers, job, listOf, toPriority, whole } from "./schemas.ts";

const params = z.object({ name: groupName });

const status = z.object({
  name: z.string(),
  total: z.int(),
  counts: z.record(z.enum(states), z.int()),
  progress: z.number().min(0).max(1),
});

export function addGroupRoutes(app: App): void {
  app.get(
    "/v1/groups/:name",
    {
      config: forTenants,
      schema: {
        operationId: "getGroup",
        summary: "A group's counts and progress.",
        params,
        response: answers(status),
      },
    },
    ({ params, fleet }) => fleet.group(params.name).status(),
  );

  const change = { params, response: answers(listOf(job)) };
  app.post(
    "/v1/groups/:name/cancel",
    {
      config: forTenants,
      schema: { ...change, operationId: "cancelGroup", summary: "Cancel a group's unfinished jobs." },
    },
    async ({ params, fleet }) => whole(await fleet.group(params.name).cancel()),
  );
  app.post(
    "/v1/groups/:name/promote",
    {
      config: forTenants,
      schema: {
        ...change,
        operationId: "promoteGroup",
        summary: "Set the priority of a group's unfinished jobs.",
        body: toPriority,
      },
    },
    async ({ params, body, fleet }) => whole(await fleet.group(params.name).promote(body.priority)),
  );
}
