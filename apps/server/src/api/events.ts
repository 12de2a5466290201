import { once } from "node:events";
import { PassThrough } from "node:stream";
import { hasEnded, type Job } from "@ffleet/job";
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";
import { answers, byId, job } from "./schemas.ts";

/** Proxies close a connection that is silent for a minute or so. */
const heartbeatMs = 15_000;

const lastEventId = "ended";

async function relay(updates: AsyncIterable<Job>, stream: PassThrough, signal: AbortSignal): Promise<void> {
  const heartbeat = setInterval(() => stream.writableNeedDrain || stream.write(":\n\n"), heartbeatMs);
  try {
    for await (const job of updates) {
      const event = `${hasEnded(job) ? `id: ${lastEventId}\n` : ""}data: ${JSON.stringify(job)}\n\n`;
      if (!stream.write(event)) await once(stream, "drain", { signal });
    }
  } catch {
    // A client that is still there connects again, and is then told the cause with a proper status.
  } finally {
    clearInterval(heartbeat);
    stream.end();
  }
}

export function addEventRoutes(app: App): void {
  const open = new Set<AbortController>();
  app.addHook("preClose", async () => {
    for (const controller of open) controller.abort();
  });

  const schema = {
    operationId: "followJob",
    summary: "Server-sent events: the job as it is now and at each change, until it has ended.",
    params: byId,
    response: { ...answers(job), 200: { content: { "text/event-stream": { schema: job } } } },
  };
  app.get<{ Params: { id: string } }>(
    "/v1/jobs/:id/events",
    { config: forTenants, schema, exposeHeadRoute: false },
    async ({ params, headers, fleet }, reply) => {
      const controller = new AbortController();
      open.add(controller);
      reply.raw.on("close", () => {
        open.delete(controller);
        controller.abort();
      });
      const handle = fleet.job(params.id);
      // An EventSource connects again whenever its stream ends, until it gets a 204.
      if (hasEnded(await handle.status()) && headers["last-event-id"] === lastEventId)
        return reply.status(204).send();

      const stream = new PassThrough();
      void relay(handle.updates({ signal: controller.signal }), stream, controller.signal);
      return reply.type("text/event-stream").header("x-accel-buffering", "no").send(stream);
    },
  );
}
