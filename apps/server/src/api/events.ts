import { once } from "node:events";
import { PassThrough } from "node:stream";
import { hasEnded, type Job } from "@ffleet/job";
import { job } from "@ffleet/job/shown";
import type { Driver } from "@ffleet/sdk/internal";
import type { FastifyReply } from "fastify";
import * as z from "zod";
import type { App } from "../app.ts";
import { tenantRoute } from "./route.ts";
import { byId, problems } from "./schemas.ts";

/** Proxies close a connection that is silent for a minute or so. */
const heartbeatMs = 15_000;

const lastEventId = "ended";

function eventsRoute(operationId: string, summary: string, schema: z.ZodType, params?: z.ZodType) {
  const response = { ...problems, 200: { content: { "text/event-stream": { schema } } } };
  return {
    ...tenantRoute(operationId, summary, { ...(params && { params }), response }),
    exposeHeadRoute: false,
  };
}

/** A client that does not keep up misses this. */
function offer(stream: PassThrough, text: string): void {
  if (stream.writable && !stream.writableNeedDrain) stream.write(text);
}

async function relay(
  follow: (signal: AbortSignal) => AsyncIterable<Job>,
  stream: PassThrough,
): Promise<void> {
  const closed = new AbortController();
  stream.on("close", () => closed.abort());
  try {
    for await (const job of follow(closed.signal)) {
      const event = `${hasEnded(job) ? `id: ${lastEventId}\n` : ""}data: ${JSON.stringify(job)}\n\n`;
      if (stream.writable && !stream.write(event)) await once(stream, "drain", { signal: closed.signal });
    }
  } catch {
    // A client that is still there connects again, and is then told the cause with a proper status.
  } finally {
    stream.end();
  }
}

export function addEventRoutes(app: App): void {
  const open = new Set<PassThrough>();
  /** Each token has a driver of its own, which tells only of its tenant's jobs. */
  const byDriver = new WeakMap<Driver, Set<PassThrough>>();
  app.addHook("preClose", async () => open.forEach((stream) => stream.end()));

  function sendEvents(reply: FastifyReply, stream: PassThrough): FastifyReply {
    const heartbeat = setInterval(offer, heartbeatMs, stream, ":\n\n");
    open.add(stream);
    stream.on("close", () => {
      clearInterval(heartbeat);
      open.delete(stream);
    });
    return reply.type("text/event-stream").header("x-accel-buffering", "no").send(stream);
  }

  const ofOne = "Server-sent events: the job as it is now and at each change, until it has ended.";
  app.get<{ Params: { id: string } }>(
    "/v1/jobs/:id/events",
    eventsRoute("followJob", ofOne, job, byId),
    async ({ params, headers, fleet }, reply) => {
      const handle = fleet.job(params.id);
      // An EventSource connects again whenever its stream ends, until it gets a 204.
      if (hasEnded(await handle.status()) && headers["last-event-id"] === lastEventId)
        return reply.status(204).send();
      const stream = new PassThrough();
      void relay((signal) => handle.updates({ signal }), stream);
      return sendEvents(reply, stream);
    },
  );

  const ofAll = "Server-sent events: the id of each job that changes, or an empty one when any may have.";
  app.get("/v1/events", eventsRoute("followChanges", ofAll, z.string()), async ({ driver }, reply) => {
    const streams = byDriver.get(driver) ?? new Set();
    if (!byDriver.has(driver))
      driver.listen((id = "") => streams.forEach((each) => offer(each, `data: ${id}\n\n`)));
    const stream = new PassThrough();
    byDriver.set(driver, streams.add(stream));
    stream.on("close", () => streams.delete(stream));
    offer(stream, "data: \n\n");
    return sendEvents(reply, stream);
  });
}
