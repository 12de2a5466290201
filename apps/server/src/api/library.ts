import { STATUS_CODES } from "node:http";
import { basename, dirname, extname } from "node:path";
import send from "@fastify/send";
import { FleetError } from "@ffleet/job";
import { Library, type LibraryItem } from "@ffleet/library";
import type { FastifyReply } from "fastify";
import * as z from "zod";
import type { App } from "../app.ts";
import type { Context } from "../context.ts";
import { sendProblem } from "../errors.ts";
import { answers, byId, jobFields, listOf, paging, whole } from "./schemas.ts";

const kind = z.enum(["movie", "episode"]);

const item: z.ZodType<LibraryItem> = z
  .object({
    id: z.string(),
    path: z.string(),
    kind,
    title: z.string(),
    year: z.int().nullable(),
    season: z.int().nullable(),
    episode: z.int().nullable(),
    date: z.string().nullable(),
    series: z.string().nullable(),
    durationSeconds: z.number().optional(),
    status: z.enum(["playable", "converted", "remux", "transcode"]),
    job: jobFields
      .pick({ id: true, state: true, priority: true, progress: true, waitingReason: true, error: true })
      .optional(),
  })
  .meta({ id: "LibraryItem" });

const series = z.object({ series: z.string(), title: z.string(), episodes: z.int() }).meta({ id: "Series" });

const playback = z.object({
  id: z.string(),
  type: z.enum(["original", "mp4", "hls"]),
  url: z.string(),
  job: z.string().optional(),
});

const viewer = z.string().max(200).optional();

const streamTypes: Record<string, string> = { ".m3u8": "application/vnd.apple.mpegurl", ".vtt": "text/vtt" };

const binary = { ...answers(z.unknown()), 200: { content: { "video/mp4": { schema: z.unknown() } } } };

/** The type goes by what the library knows the file to be, whatever it is called. */
async function sendFile(reply: FastifyReply, path: string, type = "video/mp4") {
  const options = { root: dirname(path), contentType: false, cacheControl: false };
  const { statusCode, headers, stream } = await send(
    reply.request.raw,
    encodeURIComponent(basename(path)),
    options,
  );
  if (statusCode >= 400) {
    // It comes with a page of HTML.
    if (headers["Content-Range"]) void reply.header("content-range", headers["Content-Range"]);
    throw Object.assign(new Error(STATUS_CODES[statusCode]), { statusCode });
  }
  return reply.status(statusCode).type(type).headers(headers).send(stream);
}

export function addLibraryRoutes(app: App, { fleet, settings, log }: Context): void {
  const out = settings.FFLEET_LIBRARY;
  const onError = (error: Error) => log.warn({ err: error }, "the library could not update its jobs");
  const opened = out === undefined ? undefined : new Library({ fleet, out, onError });
  app.addHook("onReady", async () => opened?.tend());
  app.addHook("preClose", async () => opened?.close());

  function library(): Library {
    if (opened) return opened;
    throw new FleetError(
      "INVALID_SETTINGS",
      "the server has no library: start it with --library <its output folder>",
    );
  }

  const filter = { kind: kind.optional(), series: z.string().optional(), search: z.string().optional() };
  app.get(
    "/v1/library",
    {
      schema: {
        operationId: "listLibrary",
        summary: "The library's movies, newest first, then each series in episode order.",
        querystring: z.strictObject({ ...filter, ...paging }),
        response: answers(listOf(item)),
      },
    },
    ({ query }) => library().list(query),
  );
  app.get(
    "/v1/library/series",
    {
      schema: {
        operationId: "listSeries",
        summary: "The library's series.",
        response: answers(listOf(series)),
      },
    },
    async () => whole(await library().series()),
  );
  app.post(
    "/v1/library/open",
    {
      schema: {
        operationId: "openSeries",
        summary:
          "Raise the priority of the series that a viewer has opened, and lower that of their previous one.",
        body: z.strictObject({ series: z.string(), viewer }),
        response: answers(series),
      },
    },
    ({ body }) => library().open(body.series, body),
  );
  app.post(
    "/v1/library/play",
    {
      schema: {
        operationId: "play",
        summary: "Get a URL to play as soon as one exists: the original, the MP4, or a new HLS stream.",
        body: z.strictObject({ id: z.string(), viewer }),
        response: answers(playback),
      },
    },
    async ({ body }, reply) => {
      const left = new AbortController();
      reply.raw.on("close", () => left.abort());
      const asked = library().play({ id: body.id }, { viewer: body.viewer, signal: left.signal });
      const ready = await asked.catch((error: unknown) => {
        if (!(error instanceof Error && error.name === "AbortError")) throw error;
      });
      if (!ready) return sendProblem(reply, 503, "CANCELLED", "the server is stopping");
      const { id, type, stream, job } = ready;
      const url = stream ? `/v1/library/streams/${stream}/index.m3u8` : `/v1/library/${id}/file`;
      return { id, type, url, job };
    },
  );
  app.get(
    "/v1/library/:id",
    {
      schema: { operationId: "getLibraryItem", summary: "One video.", params: byId, response: answers(item) },
    },
    ({ params }) => library().item(params.id),
  );

  app.get(
    "/v1/library/:id/file",
    {
      schema: {
        operationId: "getLibraryFile",
        summary: "A video's playable original or its MP4, with Range.",
        params: byId,
        response: binary,
      },
    },
    async ({ params }, reply) => sendFile(reply, await library().file(params.id)),
  );
  app.get(
    "/v1/library/streams/:stream/:name",
    {
      schema: {
        operationId: "getStreamFile",
        summary: "A playlist or a segment of a stream that play has answered with.",
        params: z.object({ stream: z.string(), name: z.string() }),
        response: binary,
      },
    },
    async ({ params: { stream, name } }, reply) =>
      sendFile(reply, await library().streamFile(stream, name), streamTypes[extname(name)]),
  );
}
