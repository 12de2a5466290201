import { deadLetterFilter, deadLetterSelection, replayRequest } from "@ffleet/job";
import { deadLetterSummary, job } from "@ffleet/job/shown";
import type { App } from "../app.ts";
import { tenantRoute } from "./route.ts";
import { answers, listOf, paging, whole } from "./schemas.ts";

const filter = deadLetterFilter.omit({ ids: true });

export function addDeadLetterRoutes(app: App): void {
  const response = answers(listOf(job));
  app.get(
    "/v1/dead-letters",
    tenantRoute("listDeadLetters", "List failed jobs, oldest first.", {
      querystring: filter.extend(paging),
      response,
    }),
    ({ query: { cursor, limit, ...filter }, fleet }) =>
      fleet.deadLetters.list(filter).page({ cursor, limit }),
  );
  app.get(
    "/v1/dead-letters/summary",
    tenantRoute("summariseDeadLetters", "One row for each error code, the commonest first.", {
      querystring: filter,
      response: answers(listOf(deadLetterSummary)),
    }),
    async ({ query, fleet }) => whole(await fleet.deadLetters.summary(query)),
  );
  app.post(
    "/v1/dead-letters/replay",
    tenantRoute("replayDeadLetters", "Queue failed jobs again, under their own ids.", {
      body: replayRequest,
      response,
    }),
    async ({ body, fleet }) => whole(await fleet.deadLetters.replay(body)),
  );
  app.post(
    "/v1/dead-letters/purge",
    tenantRoute("purgeDeadLetters", "Delete failed jobs permanently.", {
      body: deadLetterSelection,
      response,
    }),
    async ({ body, fleet }) => whole(await fleet.deadLetters.purge(body)),
  );
}
