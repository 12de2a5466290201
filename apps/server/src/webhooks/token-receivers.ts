import type { Outcome, Webhook } from "@ffleet/queue";
import pLimit, { type LimitFunction } from "p-limit";
import type { Tokens } from "../access/tokens.ts";
import { type Endpoint, webhookEndpoint } from "./endpoint.ts";

/** For one receiver: the deliveries under way, and those that may wait here for a turn. */
const most = { underWay: 16, waiting: 100 };

interface Receiver {
  endpoint: Endpoint;
  turns: LimitFunction;
  quietUntil: number;
}

type Send = (endpoint: Endpoint, webhook: Webhook) => Promise<Outcome>;

/** The older it is, the longer it is put off, so the backlog of a receiver that hangs costs little. */
function putOff({ job }: Webhook): Outcome {
  const ageMs = Date.now() - Date.parse(job.finishedAt ?? "");
  const retryInMs = Math.round(Math.min(Math.max(ageMs, 1000), 3_600_000) * (0.5 + Math.random() / 2));
  return { isPutOff: true, retryInMs, quietMs: 0 };
}

/** The webhooks of all tokens share a queue. So a receiver's turns and pauses are kept here, where they hold up no other. */
export function toTokenReceivers(tokens: Tokens, send: Send): (webhook: Webhook) => Promise<Outcome> {
  const receivers = new WeakMap<object, Receiver>();

  return async (webhook) => {
    const stored = await tokens.find(webhook.token ?? "").catch(() => "unknown" as const);
    if (stored === "unknown") return putOff(webhook);
    // Its token has been revoked.
    if (!stored?.token.webhook) return { quietMs: 0 };
    const receiver = receivers.get(stored) ?? {
      endpoint: webhookEndpoint(stored.token.webhook, stored.webhookSecret),
      turns: pLimit(most.underWay),
      quietUntil: 0,
    };
    receivers.set(stored, receiver);
    if (receiver.turns.pendingCount >= most.waiting) return putOff(webhook);
    return receiver.turns(async () => {
      if (receiver.quietUntil > Date.now() || !tokens.knows(stored)) return putOff(webhook);
      const outcome = await send(receiver.endpoint, webhook);
      receiver.quietUntil = Math.max(receiver.quietUntil, Date.now() + outcome.quietMs);
      return { ...outcome, quietMs: 0 };
    });
  };
}
