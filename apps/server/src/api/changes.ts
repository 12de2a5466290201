import { PassThrough } from "node:stream";
import type { Driver } from "@ffleet/sdk/internal";
import * as z from "zod";
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";
import { answers } from "./schemas.ts";

/** Proxies close a connection that is silent for a minute or so. */
const heartbeatMs = 15_000;

export function addChangesRoute(app: App): void {
  const open = new Set<PassThrough>();
  /** Each token has a driver of its own, which tells only of its tenant's jobs. */
  const byDriver = new WeakMap<Driver, Set<PassThrough>>();
  app.addHook("preClose", async () => {
    for (const stream of open) stream.end();
  });

  /** A client that does not keep up misses changes, and finds them when it polls. */
  const write = (stream: PassThrough, text: string) =>
    stream.writable && !stream.writableNeedDrain && stream.write(text);

  const schema = {
    operationId: "followChanges",
    summary: "Server-sent events: the id of each job that changes, or an empty one when any may have.",
    response: { ...answers(z.string()), 200: { content: { "text/event-stream": { schema: z.string() } } } },
  };
  app.get<{ Reply: PassThrough }>(
    "/v1/events",
    { schema, config: forTenants, exposeHeadRoute: false },
    async ({ driver }, reply) => {
      const streams = byDriver.get(driver) ?? new Set();
      if (!byDriver.has(driver))
        driver.listen((id = "") => streams.forEach((each) => write(each, `data: ${id}\n\n`)));
      byDriver.set(driver, streams);
      const stream = new PassThrough();
      const heartbeat = setInterval(write, heartbeatMs, stream, ":\n\n");
      for (const set of [open, streams]) set.add(stream);
      stream.on("close", () => {
        clearInterval(heartbeat);
        for (const set of [open, streams]) set.delete(stream);
      });
      write(stream, "data: \n\n");
      return reply.type("text/event-stream").header("x-accel-buffering", "no").send(stream);
    },
  );
}
