import { FleetError, messageOf } from "@ffleet/job";
import { keepViewerToken, Store, tokenIdIn } from "@ffleet/queue";
import { Client, redisDriver } from "@ffleet/sdk/internal";
import { listen } from "@ffleet/service";
import { redisAddress } from "@ffleet/settings";
import { Files } from "@ffleet/storage";
import { addGuard } from "./access/guard.ts";
import { Tokens } from "./access/tokens.ts";
import { addDeadLetterRoutes } from "./api/dead-letters.ts";
import { addDriverRoutes } from "./api/driver.ts";
import { addEventRoutes } from "./api/events.ts";
import { addFleetRoutes } from "./api/fleet.ts";
import { addGroupRoutes } from "./api/groups.ts";
import { addJobRoutes } from "./api/jobs.ts";
import { addLibraryRoutes } from "./api/library.ts";
import { addOpenApi } from "./api/openapi.ts";
import { addTenantRoutes } from "./api/tenants.ts";
import { addTokenRoutes } from "./api/tokens.ts";
import { type App, createApp } from "./app.ts";
import type { ServerContext, ServerOptions } from "./context.ts";
import { addLinkRoutes } from "./files/link-routes.ts";
import { addUploadRoutes } from "./files/upload-routes.ts";
import { addMonitoring } from "./monitoring.ts";
import { addBoard } from "./pages/board.ts";
import { addFleetPage } from "./pages/fleet-page.ts";
import { webhookEndpoint } from "./webhooks/endpoint.ts";
import { WebhookSender } from "./webhooks/sender.ts";

/** In order: the guard covers every route, and the OpenAPI document those after it. */
const parts: ((app: App, context: ServerContext) => void | Promise<void>)[] = [
  addGuard,
  addOpenApi,
  addJobRoutes,
  addEventRoutes,
  addDriverRoutes,
  addGroupRoutes,
  addDeadLetterRoutes,
  addFleetRoutes,
  addTenantRoutes,
  addTokenRoutes,
  addUploadRoutes,
  addLinkRoutes,
  addLibraryRoutes,
  addMonitoring,
  addFleetPage,
  addBoard,
];

/** How long requests under way may hold up a stop. */
const graceMs = 3000;

interface Server {
  url: string;
  /** The text of a viewer's token, which is the same at each start until it is revoked or the operator's changes. */
  householdToken(): Promise<string>;
  close(): Promise<void>;
}

/** It need not reach Redis yet: until it does, requests get REDIS_UNREACHABLE. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { settings, log } = options;
  // Its holder could sign an operator's login, and would become the operator once it was revoked.
  if (tokenIdIn(options.token) !== undefined)
    throw new FleetError(
      "INVALID_SETTINGS",
      "FFLEET_TOKEN is a tenant's or a viewer's token, and the server needs a secret that only the operator has",
    );
  const { FFLEET_WEBHOOK_URL: hook, FFLEET_WEBHOOK_SECRET: secret } = settings;
  const endpoint = hook === undefined ? undefined : webhookEndpoint(hook, secret);
  const store = new Store({ address: redisAddress(settings), prefix: settings.FFLEET_PREFIX });
  const driver = redisDriver(settings, store);
  const fleet = new Client(driver);
  const tokens = new Tokens(store);
  const context: ServerContext = { ...options, fleet, driver, store, tokens, files: new Files(settings) };
  const sender = new WebhookSender(context, endpoint);
  const app = createApp(log);
  app.addHook("onRoute", ({ method, url: route }) => log.debug({ method, route }, "route added"));

  async function close(): Promise<void> {
    const grace = setTimeout(() => app.server.closeAllConnections(), graceMs);
    await Promise.all([app.close(), sender.stop()]);
    clearTimeout(grace);
    await Promise.all([fleet.close(), tokens.close()]);
  }

  try {
    for (const addTo of parts) await addTo(app, context);
    await app.ready();
    await sender.start();
    const url = await listen(app.server, settings.FFLEET_HOST, settings.FFLEET_PORT, "FFLEET_PORT");
    log.info({ url, redis: store.address, webhooks: endpoint?.origin }, "server started");
    // Or a wrong Redis URL would show only in the answers to requests.
    store
      .call(async () => {})
      .catch(
        (error: unknown) => store.isClosed || log.warn({ cause: messageOf(error) }, "waiting for Redis"),
      );
    return { url, close, householdToken: () => keepViewerToken(store, "household", options.token) };
  } catch (error) {
    await close();
    throw error;
  }
}
