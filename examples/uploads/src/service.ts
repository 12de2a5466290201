import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import serveFiles from "@fastify/static";
import Fastify from "fastify";
import { FleetError, type FleetLike } from "ffleet";
import { Webhook } from "standardwebhooks";
import * as z from "zod";
import { addJob, maxBytes, type Video, whyRefused } from "./videos.js";

interface Options {
  fleet: FleetLike;
  /** The folder that the workers know as the root `media`. */
  folder: string;
  webhookSecret: string;
}

const ending = z.object({
  type: z.string(),
  data: z.object({ key: z.string().optional(), error: z.object({ message: z.string() }).optional() }),
});

const refusal = (statusCode: number, message: string) => Object.assign(new Error(message), { statusCode });

const beside = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export async function createService({ fleet, folder, webhookSecret }: Options) {
  const app = Fastify();
  const videos = new Map<string, Video>();
  const [uploads, published] = [join(folder, "uploads"), join(folder, "public")];
  for (const path of [uploads, published]) await mkdir(path, { recursive: true });

  await app.register(serveFiles, {
    root: ["public", "node_modules/hls.js/dist", "node_modules/media-chrome/dist/iife"].map(beside),
  });
  // Hidden folders hold ffleet's receipts and unfinished files.
  await app.register(serveFiles, {
    root: published,
    prefix: "/media/",
    dotfiles: "ignore",
    decorateReply: false,
  });

  // An upload is streamed to disk, and a webhook's signature covers its very bytes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/octet-stream", (_request, _body, done) => done(null));
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  function find(id: string): Video {
    const video = videos.get(id);
    if (!video) throw refusal(404, "There is no such video.");
    return video;
  }

  app.post<{ Params: { tenant: string } }>("/tenants/:tenant/videos", async ({ params, headers, raw }) => {
    if (!(Number(headers["content-length"]) <= maxBytes)) throw refusal(413, "This file is too large.");
    const id = randomUUID();
    try {
      await pipeline(raw, createWriteStream(join(uploads, id)));
      const facts = await fleet.probe(`media://uploads/${id}`);
      const why = whyRefused(facts);
      if (why) throw refusal(422, why);
      videos.set(id, { id, tenant: params.tenant, facts, state: "uploaded" });
      return find(id);
    } catch (error) {
      await rm(join(uploads, id), { force: true });
      throw error instanceof FleetError
        ? refusal(error.code.startsWith("INPUT_") ? 422 : 503, error.message)
        : error;
    }
  });

  // Its body is a file of captions, if there is one.
  app.post<{ Params: { id: string }; Body?: Buffer }>("/videos/:id/publish", async ({ params, body }) => {
    const video = find(params.id);
    if (body?.length && !video.jobId) await writeFile(join(uploads, `${video.id}.srt`), body);
    const job = await addJob(fleet, video, Boolean(body?.length));
    video.jobId = job.id;
    if (video.state === "uploaded") video.state = "processing";
    return video;
  });

  app.get<{ Params: { id: string } }>("/videos/:id", async ({ params }) => {
    const video = find(params.id);
    const job = video.jobId === undefined ? undefined : await fleet.job(video.jobId).status();
    return { ...video, progress: job?.progress, usage: job?.usage };
  });

  app.post<{ Body: Buffer }>("/webhooks", async ({ body, headers }, reply) => {
    let event: z.output<typeof ending>;
    try {
      const texts = Object.entries(headers).map(([name, value]) => [name, String(value)]);
      event = ending.parse(new Webhook(webhookSecret).verify(body, Object.fromEntries(texts)));
    } catch {
      throw refusal(400, "This is not one of the fleet's webhooks.");
    }
    const video = videos.get(event.data.key ?? "");
    if (video) {
      video.state = event.type === "job.succeeded" ? "ready" : "failed";
      video.problem = event.data.error?.message;
    }
    return reply.status(204).send();
  });

  return app;
}
