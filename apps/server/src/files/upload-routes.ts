import { assertInFolders, FleetError, fileLocation, messageOf } from "@ffleet/job";
import { Loop } from "@ffleet/service";
import type { FastifyReply, FastifyRequest } from "fastify";
import * as z from "zod";
import { tenantRoute, unchecked } from "../api/route.ts";
import { answers, byId, problems } from "../api/schemas.ts";
import { type App, allowLongBody } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { nameStorageFailure } from "../errors.ts";
import { Uploads } from "./uploads.ts";

/** The headers are described here, and judged by the tus server. */
const described = (operationId: string, summary: string, status: number, more: object) => ({
  ...tenantRoute(operationId, summary, { response: { [status]: z.null(), ...problems }, ...more }),
  ...unchecked,
  errorHandler: nameStorageFailure,
});

const tusHeaders = z.object({ "Tus-Resumable": z.literal("1.0.0") });

const creation = tusHeaders.extend({
  "Upload-Length": z.int(),
  "Upload-Metadata": z
    .string()
    .describe("`location`, and optionally `overwrite` and `resume`, with values in Base64"),
});

export async function addUploadRoutes(app: App, context: ServerContext): Promise<void> {
  const { settings, log, files } = context;
  const uploads = new Uploads(context);
  const sweeper = new Loop(
    Math.min(uploads.lifeMs / 2, 60_000),
    () => uploads.sweep(),
    (error) => log.debug({ cause: messageOf(error) }, "uploads could not be swept"),
  );
  sweeper.wake();
  // Its last call ends when the store closes.
  app.addHook("onClose", async () => void sweeper.stop());

  async function tus(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    if (request.method !== "OPTIONS") allowLongBody(request);
    // Errors need these too. Another origin has to show a token, so any may ask.
    void reply.headers({ "tus-resumable": "1.0.0", "access-control-allow-origin": "*" });
    const { serveTus } = await import("./tus.ts");
    await serveTus(uploads, settings.FFLEET_MAX_UPLOAD, reply);
  }

  await app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", (_request, _body, done) => done(null));
    const [all, one] = ["/v1/uploads", "/v1/uploads/:id"];
    const ofOne = { params: byId, headers: tusHeaders };
    const atOffset = { params: byId, headers: tusHeaders.extend({ "Upload-Offset": z.int() }) };
    scope.post(
      all,
      described("beginUpload", "Begin a tus upload, at the returned Location.", 201, { headers: creation }),
      tus,
    );
    scope.head(
      one,
      described("getUpload", "Return the Upload-Offset at which an upload goes on.", 200, ofOne),
      tus,
    );
    scope.patch(
      one,
      described("continueUpload", "Add bytes, as application/offset+octet-stream.", 204, atOffset),
      tus,
    );
    scope.delete(one, described("cancelUpload", "Give up an unfinished upload.", 204, ofOne), tus);
    for (const url of [all, one])
      scope.options(url, { config: { access: "anyone" }, schema: { hide: true } }, tus);
  });

  const target = z.strictObject({ location: fileLocation });
  const route = tenantRoute("deleteFile", "Delete one file, such as an upload.", {
    querystring: target,
    response: answers(target),
  });
  app.delete("/v1/files", { ...route, errorHandler: nameStorageFailure }, async ({ query, token }) => {
    const { location } = query;
    assertInFolders(location, token?.folders);
    const file = await files.at(location, "write", token?.folders);
    const there = await file.find();
    if (!there) throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
    if (there === "folder") throw new FleetError("INVALID_JOB", `${location} is a folder, not a file`);
    await file.remove();
    return { location };
  });
}
