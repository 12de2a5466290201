import { tenantSettings } from "@ffleet/job";
import { tenant } from "@ffleet/job/shown";
import type { App } from "../app.ts";
import { operatorRoute, tenantRoute } from "./route.ts";
import { answers, byName, listOf, whole } from "./schemas.ts";

export function addTenantRoutes(app: App): void {
  app.get(
    "/v1/tenants",
    tenantRoute("listTenants", "List the tenants, with their unfinished jobs and their usage by day.", {
      response: answers(listOf(tenant)),
    }),
    async ({ fleet }) => whole(await fleet.tenants()),
  );

  const one = { params: byName, response: answers(tenant) };
  app.get("/v1/tenants/:name", tenantRoute("getTenant", "Show a tenant.", one), ({ params, fleet }) =>
    fleet.tenant(params.name).status(),
  );
  app.post(
    "/v1/tenants/:name",
    operatorRoute("setTenant", "Set a tenant's weight or its ceiling on cores.", {
      ...one,
      body: tenantSettings,
    }),
    ({ params, body, fleet }) => fleet.tenant(params.name).set(body),
  );
}
