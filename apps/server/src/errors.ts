import { type ErrorCode, FleetError, failureCodes, messageOf } from "@ffleet/job";
import type { Log } from "@ffleet/service";
import bytes from "bytes";
import { escapeText } from "entities";
import type { FastifyReply, FastifyRequest } from "fastify";
import { sendPlainPage, wantsPage } from "./plain-page.ts";

const statuses: Partial<Record<ErrorCode, number>> = {
  // The request was in order, and its file could not be probed or made playable.
  ...Object.fromEntries([...failureCodes, "CANCELLED"].map((code) => [code, 422])),
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  JOB_NOT_FOUND: 404,
  TOKEN_NOT_FOUND: 404,
  INPUT_NOT_FOUND: 404,
  KEY_CONFLICT: 409,
  WRONG_OFFSET: 409,
  TOO_LARGE: 413,
  REDIS_UNREACHABLE: 503,
  WORKER_UNAVAILABLE: 503,
  INVALID_SETTINGS: 503,
};

function problemPage(status: number, code: ErrorCode, message: string): string {
  const text = code === "NOT_FOUND" ? "Check the address for a typing mistake." : message;
  return `<main>
  <h1>${status === 404 ? "There is no such page" : "This page cannot be shown"}</h1>
  <p>${escapeText(text.charAt(0).toUpperCase() + text.slice(1))}</p>
  <nav><a href="/">Fleet</a> <a href="/jobs">Jobs</a> <a href="/library">Library</a></nav>
</main>`;
}

export function sendProblem(reply: FastifyReply, status: number, code: ErrorCode, message: string) {
  if (wantsPage(reply.request)) return sendPlainPage(reply, status, problemPage(status, code, message));
  return reply.status(status).type("application/json").send({ error: { code, message } });
}

/** The error handler of a route that reaches files. A system's error names a real path after its comma. */
export function nameStorageFailure(error: unknown): never {
  if (!(error instanceof Error && "syscall" in error)) throw error;
  throw new FleetError("STORAGE_FAILED", `the file cannot be used: ${error.message.split(",")[0]}`);
}

/** Every error leaves in one shape, Fastify's own included. */
export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply, log: Log) {
  if (error instanceof FleetError)
    return sendProblem(reply, statuses[error.code] ?? 400, error.code, error.message);
  const status = error instanceof Error && "statusCode" in error ? Number(error.statusCode) : 500;
  if (status === 413) {
    return sendProblem(
      reply,
      status,
      "TOO_LARGE",
      `expected a body of at most ${bytes(request.routeOptions.bodyLimit)}`,
    );
  }
  if (status === 415)
    return sendProblem(reply, status, "INVALID_JOB", "expected Content-Type: application/json");
  if (status < 500)
    return sendProblem(reply, status, status === 404 ? "NOT_FOUND" : "INVALID_JOB", messageOf(error));
  log.error({ err: error, route: request.routeOptions.url }, "a request failed");
  return sendProblem(reply, 500, "INTERNAL", "the server failed; its log has the cause");
}
