import { join } from "node:path";
import files from "@fastify/static";
import { jobFilter, pageOptions, tenantName, tenantSettings } from "@ffleet/job";
import { setPause } from "@ffleet/queue";
import * as z from "zod";
import { forViewers } from "../access/rules.ts";
import { byId, toPriority } from "../api/schemas.ts";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { shared } from "../shared-read.ts";
import { readJobDetail, readJobsPage } from "./jobs.ts";
import { readOverview } from "./overview.ts";
import { toShares } from "./shares.ts";

/** The build puts apps/server/page there, beside the bundle. */
const folder = join(import.meta.dirname, "page");

const hidden = { hide: true };

/** What the console asks beyond the API. These routes change with the pages. */
function addConsoleRoutes(app: App, context: ServerContext): void {
  const { fleet, store } = context;
  const overview = shared(() => readOverview(store));
  const tenants = shared(() => fleet.tenants());
  const querystring = jobFilter.extend({ cursor: pageOptions.shape.cursor });
  app.get("/overview", { schema: hidden }, overview);
  app.get(
    "/console/shares",
    { schema: { ...hidden, querystring: z.object({ search: z.string().optional() }) } },
    async ({ query }) => toShares(await tenants(), await store.now(), query.search),
  );
  // A browser cannot put a name such as ".." in the path of /v1/tenants.
  app.post(
    "/console/tenant",
    { schema: { ...hidden, body: tenantSettings.extend({ name: tenantName }) } },
    ({ body: { name, ...settings } }) => fleet.tenant(name).set(settings),
  );
  app.get("/console/jobs", { schema: { ...hidden, querystring } }, ({ query }) => readJobsPage(store, query));
  app.get("/console/jobs/:id", { schema: { ...hidden, params: byId } }, ({ params }) =>
    readJobDetail(context, params.id),
  );
  // In the console each pause has a button of its own, so this one must not undo the others as /v1/resume does.
  app.post("/console/resume", { schema: { ...hidden, body: toPriority } }, ({ body }) =>
    setPause(store, body, undefined).then(() => body),
  );
}

export async function addFleetPage(app: App, context: ServerContext): Promise<void> {
  addConsoleRoutes(app, context);
  await app.register(async (scope) => {
    // The pages' scripts and styles hold nothing of the fleet's.
    scope.addHook("onRoute", (route) => {
      if (route.url.startsWith("/page/")) route.config = { ...route.config, ...forViewers };
    });
    await scope.register(files, { root: folder, prefix: "/page/", cacheControl: false });
    for (const path of ["/", "/jobs", "/jobs/:id"])
      scope.get(path, { schema: hidden }, (_, reply) => reply.sendFile("index.html"));
    scope.get("/library", { schema: hidden, config: forViewers }, (_, reply) =>
      reply.sendFile("library.html"),
    );
  });
}
