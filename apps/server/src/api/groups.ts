import { groupName } from "@ffleet/job";
import { groupStatus, job } from "@ffleet/job/shown";
import * as z from "zod";
import type { App } from "../app.ts";
import { tenantRoute } from "./route.ts";
import { answers, listOf, toPriority, whole } from "./schemas.ts";

const params = z.object({ name: groupName });

export function addGroupRoutes(app: App): void {
  app.get(
    "/v1/groups/:name",
    tenantRoute("getGroup", "A group's counts and progress.", { params, response: answers(groupStatus) }),
    ({ params, fleet }) => fleet.group(params.name).status(),
  );

  const change = { params, response: answers(listOf(job)) };
  app.post(
    "/v1/groups/:name/cancel",
    tenantRoute("cancelGroup", "Cancel a group's unfinished jobs.", change),
    async ({ params, fleet }) => whole(await fleet.group(params.name).cancel()),
  );
  app.post(
    "/v1/groups/:name/promote",
    tenantRoute("promoteGroup", "Set the priority of a group's unfinished jobs.", {
      ...change,
      body: toPriority,
    }),
    async ({ params, body, fleet }) => whole(await fleet.group(params.name).promote(body.priority)),
  );
}
