import { PassThrough } from "node:stream";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { answers } from "./schemas.ts";

/** Proxies close a connection that is silent for a minute or so. */
const heartbeatMs = 15_000;

export function addChangesRoute(app: App, { driver }: ServerContext): void {
  const streams = new Set<PassThrough>();
  let isListening = false;
  app.addHook("preClose", async () => {
    for (const stream of streams) stream.end();
  });

  /** A client that does not keep up misses changes, and finds them when it polls. */
  const write = (stream: PassThrough, text: string) =>
    stream.writable && !stream.writableNeedDrain && stream.write(text);

  const schema = {
    operationId: "followChanges",
    summary: "Server-sent events: the id of each job that changes, or an empty one when any may have.",
    response: { ...answers(z.string()), 200: { content: { "text/event-stream": { schema: z.string() } } } },
  };
  app.get<{ Reply: PassThrough }>("/v1/events", { schema, exposeHeadRoute: false }, async (_, reply) => {
    if (!isListening) driver.listen((id = "") => streams.forEach((each) => write(each, `data: ${id}\n\n`)));
    isListening = true;
    const stream = new PassThrough();
    const heartbeat = setInterval(write, heartbeatMs, stream, ":\n\n");
    streams.add(stream);
    stream.on("close", () => {
      clearInterval(heartbeat);
      streams.delete(stream);
    });
    write(stream, "data: \n\n");
    return reply.type("text/event-stream").header("x-accel-buffering", "no").send(stream);
  });
}
