/** What came of one try at a delivery. */
export interface Answer {
  /** Absent if the receiver did not answer. */
  status?: number;
  /** The wait that it asked for in `Retry-After`. */
  retryAfterMs?: number;
  /** What went wrong, in words. Absent once the receiver has accepted the delivery. */
  problem?: string;
}

export interface NextStep {
  outcome: "delivered" | "retried" | "abandoned";
  /** When this delivery is due again. */
  retryInMs?: number;
  /** How long the receiver is sent nothing at all. */
  quietMs: number;
}

/** About three days of them. */
const maxTries = 84;
const hourMs = 3_600_000;

/** One answer must not hold up every other job's webhook for long. */
const maxThrottleMs = 60_000;

/** `Retry-After` is a number of seconds or a date. A wait of over a day is taken as a day. */
export function parseRetryAfter(header: string | null, now: number): number | undefined {
  const ms = /^\d+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - now;
  return ms > 0 ? Math.min(ms, 24 * hourMs) : undefined;
}

/** Follows the status codes of Standard Webhooks. `tries` includes this one, and `random` is from 0 to 1. */
export function nextStep(
  { status, retryAfterMs = 0, problem }: Answer,
  tries: number,
  random: number,
): NextStep {
  if (problem === undefined) return { outcome: "delivered", quietMs: 0 };
  if (status === 410) return { outcome: "abandoned", quietMs: Infinity };
  const quietMs = status === 429 ? Math.min(retryAfterMs || 1000, maxThrottleMs) : 0;
  if (tries >= maxTries) return { outcome: "abandoned", quietMs };
  // The jitter keeps a receiver that recovers from being flooded.
  const backoffMs = Math.round(Math.min(1000 * 2 ** (tries - 1), hourMs) * (0.8 + 0.4 * random));
  return { outcome: "retried", retryInMs: Math.max(backoffMs, retryAfterMs), quietMs };
}
