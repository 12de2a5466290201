import { FleetError, workerStates } from "@ffleet/job";
import {
  countDeadLetters,
  countWebhooks,
  lackOfMemory,
  listWorkers,
  queueDepths,
  type Store,
} from "@ffleet/queue";
import { Gauge, Registry } from "prom-client";
import type { App } from "./app.ts";
import type { ServerContext } from "./context.ts";

type Sample = [labels: Record<string, string>, value: number];

type GaugeSamples = [name: string, help: string, samples: Sample[]];

async function readGauges(store: Store): Promise<GaugeSamples[]> {
  const [depths, workers, deadLetters, webhooks] = await Promise.all([
    queueDepths(store),
    listWorkers(store),
    countDeadLetters(store),
    countWebhooks(store),
  ]);
  const jobs = depths.flatMap((depth) =>
    (["waiting", "running", "suspended"] as const).map(
      (state): Sample => [{ priority: depth.priority, state }, depth[state]],
    ),
  );
  const byState = workerStates.map(
    (state): Sample => [{ state }, workers.filter((worker) => worker.state === state).length],
  );
  const sum = (field: "cores" | "coresInUse"): Sample[] => [
    [{}, workers.reduce((total, worker) => total + worker[field], 0)],
  ];
  const each = (field: "oldestSeconds" | "paused" | "unroutable") =>
    depths.map((depth): Sample => [{ priority: depth.priority }, Number(depth[field])]);
  return [
    ["queue_jobs", "Unfinished jobs.", jobs],
    [
      "queue_oldest_seconds",
      "How long the oldest waiting job has been at its priority.",
      each("oldestSeconds"),
    ],
    ["unroutable_jobs", "Waiting jobs that no live worker can do.", each("unroutable")],
    ["queue_paused", "1 while a priority is paused for the whole fleet.", each("paused")],
    ["dead_letters", "Failed jobs that have been neither replayed nor purged.", [[{}, deadLetters]]],
    ["workers", "Live workers.", byState],
    [
      "workers_troubled",
      "Live workers that have lost some ability, such as a root.",
      [[{}, workers.filter(({ troubles }) => troubles.length > 0).length]],
    ],
    ["fleet_cores", "The core budgets of all live workers.", sum("cores")],
    ["fleet_cores_in_use", "Cores granted to running jobs, on all workers.", sum("coresInUse")],
    ["webhooks_pending", "Webhooks that have yet to be delivered.", [[{}, webhooks]]],
  ];
}

function takesJobs(store: Store): Promise<boolean> {
  return lackOfMemory(store).then(
    (lack) => lack === undefined,
    () => false,
  );
}

/** The fleet as it is now. Without Redis nothing is known, and old or zero figures would mislead. */
async function measureFleet(store: Store): Promise<Registry> {
  const registry = new Registry();
  const [gauges, isUp] = await Promise.all([
    readGauges(store).catch((error: unknown): GaugeSamples[] => {
      if (!(error instanceof FleetError)) throw error;
      return [];
    }),
    takesJobs(store),
  ]);
  gauges.push(["redis_up", "1 when Redis answers and has room for new jobs.", [[{}, Number(isUp)]]]);
  for (const [name, help, samples] of gauges) {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const gauge = new Gauge({ name: `ffleet_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) gauge.set(labels, value);
  }
  return registry;
}

export function addMonitoring(app: App, { store, registry }: ServerContext): void {
  app.get(
    "/metrics",
    { schema: { operationId: "metrics", summary: "Prometheus metrics." } },
    async (_, reply) =>
      reply
        .type(registry.contentType)
        .send(await Registry.merge([await measureFleet(store), registry]).metrics()),
  );

  // Anyone may ask, so it gives no cause: that would name Redis's address.
  const schema = {
    operationId: "health",
    summary: "200 when Redis answers and has room for new jobs, else 503.",
    security: [],
  };
  app.get("/healthz", { schema, config: { access: "anyone" } }, async (_, reply) =>
    (await takesJobs(store)) ? { status: "ok" } : reply.status(503).send({ status: "unavailable" }),
  );
}
