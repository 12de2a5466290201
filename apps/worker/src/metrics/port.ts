import { createServer, type IncomingMessage, type Server } from "node:http";
import { FleetError } from "@ffleet/job";
import { hasBearer, isLoopback, type Log, listen } from "@ffleet/service";
import type { Settings } from "@ffleet/settings";
import type { Registry } from "prom-client";
import type { Worker } from "../worker.ts";

/** Serves a worker's `/metrics` and `/healthz`. Without a token it serves loopback only. */
export async function openMetricsPort(
  worker: Worker,
  registry: Registry,
  { FFLEET_HOST: host, FFLEET_METRICS_PORT: port = 0, FFLEET_TOKEN: token }: Settings,
  log: Log,
): Promise<Server> {
  if (token === undefined && !isLoopback(host)) {
    throw new FleetError(
      "INVALID_SETTINGS",
      `metrics on ${host} (FFLEET_HOST) need a token: set FFLEET_TOKEN`,
    );
  }

  async function answer({ url = "", headers }: IncomingMessage): Promise<[status: number, text: string]> {
    const [path] = url.split("?");
    if (path === "/healthz")
      return worker.isHealthy ? [200, "ok\n"] : [503, "the worker cannot take jobs, or cannot reach Redis\n"];
    if (token !== undefined && !hasBearer(headers, token))
      return [401, "expected Authorization: Bearer <FFLEET_TOKEN>\n"];
    return path === "/metrics" ? [200, await registry.metrics()] : [404, "expected /metrics or /healthz\n"];
  }

  const server = createServer((request, response) => {
    answer(request).then(
      ([status, text]) => response.writeHead(status, { "content-type": registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  log.info({ url: await listen(server, host, port, "FFLEET_METRICS_PORT") }, "serving metrics");
  return server;
}
