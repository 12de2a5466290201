import { validate } from "@ffleet/job";
import type { Log } from "@ffleet/service";
import { errorCodes, type FastifyRequest, fastify } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type * as z from "zod";
import { sendError, sendProblem } from "./errors.ts";

export type App = ReturnType<typeof createApp>;

/** For a request's body. Node's own limit would be the same for all routes. */
const bodyMs = 60_000;

const deadlines = new WeakMap<FastifyRequest, NodeJS.Timeout>();

/** Lets a body take as long as its bytes keep coming. */
export function allowLongBody(request: FastifyRequest): void {
  clearTimeout(deadlines.get(request));
  request.raw.setTimeout(2 * bodyMs, () => request.raw.destroy());
}

/** Fastify, speaking the SDK's schemas and errors. It logs no requests, as a link's URL holds the token. */
export function createApp(log: Log) {
  const app = fastify({
    bodyLimit: 2 ** 20,
    // A group's name of 200 characters, percent-encoded.
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: (error, request, reply) => void sendError(error, request, reply, log),
  }).withTypeProvider<ZodTypeProvider>();

  app.addHook("onRequest", async (request) => {
    const { raw } = request;
    const deadline = setTimeout(() => raw.complete || raw.destroy(), bodyMs).unref();
    deadlines.set(request, deadline);
    raw.once("close", () => clearTimeout(deadline));
  });

  app.setValidatorCompiler<z.ZodType>(({ schema }) => (value) => {
    try {
      return { value: validate(schema, value ?? {}) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  // Response schemas only describe: a job is sent as the SDK shows it.
  app.setSerializerCompiler(() => (value) => JSON.stringify(value));

  // Many clients name a type, JSON or a form, for a body that they do not send.
  const parseJson = app.getDefaultJsonParser("error", "error");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>("application/json", { parseAs: "string" }, (request, body, done) => {
    if (body === "") done(null);
    else void parseJson(request, body, done);
  });
  app.addContentTypeParser<string>("*", { parseAs: "string" }, (_, body, done) =>
    done(body === "" ? null : new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE()),
  );

  app.setErrorHandler((error, request, reply) => sendError(error, request, reply, log));
  app.setNotFoundHandler((_, reply) =>
    sendProblem(reply, 404, "NOT_FOUND", "there is no such route; see /openapi.json"),
  );
  return app;
}
