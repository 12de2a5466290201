import { unescape as percentDecode } from "node:querystring";
import { FleetError, messageOf } from "@ffleet/job";
import type { Webhook } from "@ffleet/queue";
import { Webhook as Signer } from "standardwebhooks";
import { type Answer, parseRetryAfter } from "./next-step.ts";

/** A receiver: the operator's, or a token's. */
export interface Endpoint {
  /** All of the URL that may be logged: its path and query are often secrets too. */
  origin: string;
  deliver(webhook: Webhook, signal: AbortSignal): Promise<Answer>;
}

function signerFor(secret: string | undefined): Signer {
  try {
    return new Signer(secret ?? "");
  } catch {
    throw new FleetError(
      "INVALID_SETTINGS",
      "FFLEET_WEBHOOK_SECRET: expected whsec_ and base64, such as `echo whsec_$(openssl rand -base64 32)` prints",
    );
  }
}

export function webhookEndpoint(url: string, secret: string | undefined): Endpoint {
  const signer = signerFor(secret);
  const { origin, pathname, search, username, password } = new URL(url);
  // fetch refuses a URL that holds credentials.
  const login =
    (username || password) && Buffer.from(percentDecode(`${username}:${password}`)).toString("base64");

  return {
    origin,
    async deliver({ id, job }, signal) {
      const body = JSON.stringify({ type: `job.${job.state}`, timestamp: job.finishedAt, data: job });
      const now = new Date();
      const headers = {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        "webhook-signature": signer.sign(id, now, body),
        ...(login && { authorization: `Basic ${login}` }),
      };
      try {
        // A redirect would take the job to a place that the operator did not name.
        const response = await fetch(origin + pathname + search, {
          method: "POST",
          headers,
          body,
          signal,
          redirect: "manual",
        });
        await response.body?.cancel();
        const { ok, status } = response;
        const retryAfterMs = parseRetryAfter(response.headers.get("retry-after"), Date.now());
        return { status, retryAfterMs, problem: ok ? undefined : `it answered ${status}` };
      } catch (error) {
        return {
          problem: messageOf((error instanceof Error && error.cause) || error) || "it cannot be reached",
        };
      }
    },
  };
}
