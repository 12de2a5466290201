import { pauseScope, priority } from "@ffleet/job";
import { queueDepths } from "@ffleet/queue";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { operatorRoute } from "./route.ts";
import { answers, byName, listOf, whole, worker } from "./schemas.ts";

const depth = z.object({
  priority,
  waiting: z.int(),
  running: z.int(),
  suspended: z.int(),
  unroutable: z.int(),
  oldestSeconds: z.number(),
  paused: z.boolean(),
  next: z.string().optional(),
});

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
    operatorRoute("listQueues", "Show the queue at each priority.", { response: answers(listOf(depth)) }),
    async () => whole(await queueDepths(store)),
  );

  const response = answers(z.object({ paused: z.array(priority) }));
  const pause = pauseScope.extend({ now: z.boolean().optional() });
  app.post(
    "/v1/pause",
    operatorRoute(
      "pause",
      "Stop workers from starting new jobs. With `now`, also suspend the running ones.",
      { body: pause, response },
    ),
    async ({ body }) => {
      await fleet.pause(body);
      return { paused: await fleet.paused() };
    },
  );
  app.post(
    "/v1/resume",
    operatorRoute("resume", "Undo a pause.", { body: pauseScope, response }),
    async ({ body }) => {
      await fleet.resume(body);
      return { paused: await fleet.paused() };
    },
  );
}
