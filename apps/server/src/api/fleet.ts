import { mediaInfo, pauseRequest, pauseScope, priority } from "@ffleet/job";
import { queueDepth, worker } from "@ffleet/job/shown";
import { queueDepths } from "@ffleet/queue";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { operatorRoute, tenantRoute } from "./route.ts";
import { answers, byName, listOf, whole } from "./schemas.ts";

export function addFleetRoutes(app: App, { fleet, store }: ServerContext): void {
  app.get(
    "/v1/workers",
    operatorRoute("listWorkers", "List the live workers.", { response: answers(listOf(worker)) }),
    async () => whole(await fleet.workers()),
  );
  app.post(
    "/v1/workers/:name/drain",
    operatorRoute("drainWorker", "Have a worker finish its jobs, take no more, and exit.", {
      params: byName,
      response: answers(z.object({ draining: z.string() })),
    }),
    async ({ params: { name } }) => fleet.drain(name).then(() => ({ draining: name })),
  );
  app.get(
    "/v1/queues",
    operatorRoute("listQueues", "Show the queue at each priority.", {
      response: answers(listOf(queueDepth)),
    }),
    async () => whole(await queueDepths(store)),
  );
  app.post(
    "/v1/probe",
    tenantRoute("probe", "Have a worker report a file's duration, streams and chapters.", {
      body: z.strictObject({ input: z.string() }),
      response: answers(mediaInfo.meta({ id: "MediaInfo" })),
    }),
    (request) => request.fleet.probe(request.body.input),
  );

  const response = answers(z.object({ paused: z.array(priority) }));
  const paused = async () => ({ paused: await fleet.paused() });
  app.post(
    "/v1/pause",
    operatorRoute(
      "pause",
      "Stop workers from starting new jobs. With `now`, also suspend the running ones.",
      { body: pauseRequest, response },
    ),
    ({ body }) => fleet.pause(body).then(paused),
  );
  app.post(
    "/v1/resume",
    operatorRoute("resume", "Undo a pause.", { body: pauseScope, response }),
    ({ body }) => fleet.resume(body).then(paused),
  );
}
