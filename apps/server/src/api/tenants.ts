import { tenantSettings } from "@ffleet/job";
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";
import { answers, byName, listOf, tenant, whole } from "./schemas.ts";

export function addTenantRoutes(app: App): void {
  const summary = "List the tenants, with their unfinished jobs and their usage by day.";
  app.get(
    "/v1/tenants",
    {
      config: forTenants,
      schema: { operationId: "listTenants", summary, response: answers(listOf(tenant)) },
    },
    async ({ fleet }) => whole(await fleet.tenants()),
  );

  const one = { params: byName, response: answers(tenant) };
  app.get(
    "/v1/tenants/:name",
    { config: forTenants, schema: { ...one, operationId: "getTenant", summary: "Show a tenant." } },
    ({ params, fleet }) => fleet.tenant(params.name).status(),
  );
  app.post(
    "/v1/tenants/:name",
    {
      schema: {
        ...one,
        operationId: "setTenant",
        summary: "Set a tenant's weight or its ceiling on cores.",
        body: tenantSettings,
      },
    },
    ({ params, body, fleet }) => fleet.tenant(params.name).set(body),
  );
}
