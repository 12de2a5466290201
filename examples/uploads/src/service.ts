import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import serveFiles from "@fastify/static";
import Fastify from "fastify";
import { FleetError, type FleetLike } from "ffleet";
import { Webhook } from "standardwebhooks";
import * as z from "zod";
import { addJob, maxBytes, type Video, whyRefused } from "./videos.js";

interface Options {
  fleet: FleetLike;
  /** The location in which the service's token may read and write. */
  folder: string;
  webhookSecret: string;
  linkExpires: string;
}

const ending = z.object({
  type: z.string(),
  data: z.object({ key: z.string().optional(), error: z.object({ message: z.string() }).optional() }),
});

const refusal = (statusCode: number, message: string) => Object.assign(new Error(message), { statusCode });

const beside = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export async function createService({ fleet, folder, webhookSecret, linkExpires }: Options) {
  const app = Fastify();
  const videos = new Map<string, Video>();

  await app.register(serveFiles, {
    root: ["public", "node_modules/hls.js/dist", "node_modules/media-chrome/dist/iife"].map(beside),
  });

  // An upload is streamed on to the fleet, and a webhook's signature covers its very bytes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/octet-stream", (_request, _body, done) => done(null));
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  function find(id: string): Video {
    const video = videos.get(id);
    if (!video) throw refusal(404, "There is no such video.");
    return video;
  }

  app.post("/videos", async ({ headers, raw }) => {
    const bytes = Number(headers["content-length"]);
    if (!(bytes <= maxBytes)) throw refusal(413, "This file is too large.");
    const id = randomUUID();
    const { location: input } = await fleet.upload(raw, `${folder}/uploads/${id}`, { bytes });
    try {
      const facts = await fleet.probe(input);
      const why = whyRefused(facts);
      if (why) throw refusal(422, why);
      videos.set(id, { id, input, out: `${folder}/public/${id}`, facts, state: "uploaded" });
      return find(id);
    } catch (error) {
      await fleet.deleteFile(input);
      throw error instanceof FleetError
        ? refusal(error.code.startsWith("INPUT_") ? 422 : 503, error.message)
        : error;
    }
  });

  // Its body is a file of captions, if there is one.
  app.post<{ Params: { id: string }; Body?: Buffer }>("/videos/:id/publish", async ({ params, body }) => {
    const video = find(params.id);
    if (body?.length && !video.jobId) {
      video.captions = `${video.input}.srt`;
      await fleet.upload(Readable.from(body), video.captions, { bytes: body.length, overwrite: true });
    }
    video.jobId = (await addJob(fleet, video)).id;
    if (video.state === "uploaded") video.state = "processing";
    return video;
  });

  app.get<{ Params: { id: string } }>("/videos/:id", async ({ params }) => {
    const video = find(params.id);
    const job = video.jobId === undefined ? undefined : await fleet.job(video.jobId).status();
    // One link to the folder serves the stream, the download, the poster and the previews.
    const link = video.state === "ready" ? await fleet.link(video.out, { expires: linkExpires }) : undefined;
    return { ...video, progress: job?.progress, usage: job?.usage, link };
  });

  app.delete<{ Params: { id: string } }>("/videos/:id", async ({ params }) => {
    const { id, jobId, input, captions } = find(params.id);
    if (jobId) await fleet.job(jobId).delete({ outputs: true });
    for (const upload of captions ? [input, captions] : [input]) await fleet.deleteFile(upload);
    videos.delete(id);
    return { id };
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
