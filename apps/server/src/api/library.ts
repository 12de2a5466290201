import { FleetError } from "@ffleet/job";
import { jobFields } from "@ffleet/job/shown";
import { Library, type LibraryItem } from "@ffleet/library";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { sendFile, sendStopping, sendStreamFile, whileAsked } from "./library-files.ts";
import { viewerRoute } from "./route.ts";
import { answers, byId, listOf, paging, whole } from "./schemas.ts";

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
    fingerprint: z.string(),
    episodeTitle: z.string().optional(),
    durationSeconds: z.number().optional(),
    detail: z.string().optional(),
    status: z.enum(["playable", "converted", "remux", "transcode", "broken"]),
    problem: jobFields.shape.error,
    warnings: z.array(z.object({ code: z.string(), message: z.string() })).optional(),
    job: jobFields
      .pick({ id: true, state: true, priority: true, progress: true, waitingReason: true, error: true })
      .optional(),
  })
  .meta({ id: "LibraryItem" });

const series = z
  .object({ series: z.string(), title: z.string(), episodes: z.int(), first: z.string() })
  .meta({ id: "Series" });

const track = z.object({ label: z.string(), language: z.string().optional() });

const playback = z.object({
  id: z.string(),
  type: z.enum(["original", "mp4", "hls"]),
  url: z.string(),
  job: z.string().optional(),
  streamUrl: z.string().optional().describe("A master playlist with every track, also where `url` is a file"),
  audio: z.array(track),
  subtitles: z.array(track.extend({ url: z.string() })),
});

export type PlayAnswer = z.output<typeof playback>;

const viewer = z.string().max(200).optional();

const binary = (type: string) => ({
  ...answers(z.unknown()),
  200: { content: { [type]: { schema: z.unknown() } } },
});

export function addLibraryRoutes(app: App, { fleet, settings, log }: ServerContext): void {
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

  const search = z.string().optional();
  const filter = {
    kind: kind.optional(),
    series: z.string().optional(),
    search,
    fingerprint: z.string().optional(),
    broken: z.stringbool().optional(),
  };
  app.get(
    "/v1/library",
    viewerRoute("listLibrary", "The library's movies, newest first, then each series in episode order.", {
      querystring: z.strictObject({ ...filter, ...paging }),
      response: answers(listOf(item)),
    }),
    ({ query }) => library().list(query),
  );
  app.get(
    "/v1/library/series",
    viewerRoute("listSeries", "The library's series.", {
      querystring: z.object({ search }),
      response: answers(listOf(series)),
    }),
    async ({ query }) => whole(await library().series(query)),
  );
  app.post(
    "/v1/library/open",
    viewerRoute(
      "openSeries",
      "Raise the priority of the series that a viewer has opened, in place of the last one that they opened.",
      { body: z.strictObject({ series: z.string(), viewer }), response: answers(series) },
    ),
    ({ body }) => library().open(body.series, body),
  );
  app.post(
    "/v1/library/play",
    viewerRoute(
      "play",
      "Get a URL to play as soon as one exists: the original, the MP4, or a stream of the whole video.",
      {
        body: z.strictObject({ id: z.string(), viewer, start: z.number().min(0).optional() }),
        response: answers(playback),
      },
    ),
    async ({ body }, reply) => {
      const view = await whileAsked(reply, (signal) => library().view(body.id, { ...body, signal }));
      if (!view) return sendStopping(reply);
      const { id, type, stream, job, audio } = view;
      const inStream = (name: string) => `/v1/library/streams/${stream}/${name}`;
      const streamUrl = stream && inStream("index.m3u8");
      const url = (type === "hls" && streamUrl) || `/v1/library/${id}/file`;
      const subtitles = view.subtitles.map(({ name, ...track }) => ({ ...track, url: inStream(name) }));
      return { id, type, url, job, streamUrl, audio, subtitles };
    },
  );
  app.get(
    "/v1/library/:id",
    viewerRoute("getLibraryItem", "One video.", { params: byId, response: answers(item) }),
    ({ params }) => library().item(params.id),
  );
  app.get(
    "/v1/library/:id/next",
    viewerRoute("getNextEpisode", "The part or the episode that follows a video, as a list of one or none.", {
      params: byId,
      response: answers(listOf(item)),
    }),
    async ({ params }) => whole([await library().next(params.id)].filter((next) => next !== undefined)),
  );
  app.get(
    "/v1/library/:id/poster",
    viewerRoute("getPoster", "A small JPEG of a video.", { params: byId, response: binary("image/jpeg") }),
    async ({ params }, reply) => {
      const path = await whileAsked(reply, (signal) => library().poster(params.id, { signal }));
      if (!path) return sendStopping(reply);
      return sendFile(reply.header("cache-control", "private, max-age=3600"), path, "image/jpeg");
    },
  );

  app.get(
    "/v1/library/:id/file",
    viewerRoute("getLibraryFile", "A video's playable original or its MP4, with Range.", {
      params: byId,
      response: binary("video/mp4"),
    }),
    async ({ params }, reply) => sendFile(reply, await library().file(params.id)),
  );
  app.get(
    "/v1/library/streams/:stream/:name",
    viewerRoute(
      "getStreamFile",
      "A playlist or a segment of a stream that play has answered with. One that is not made yet is waited for.",
      { params: z.object({ stream: z.string(), name: z.string() }), response: binary("video/mp4") },
    ),
    ({ params: { stream, name } }, reply) =>
      sendStreamFile(reply, name, (signal) => library().streamFile(stream, name, { signal })),
  );
}
