import { expect, test } from "vitest";
import { nextStep, parseRetryAfter } from "./next-step.ts";

const refused = (status, retryAfterMs?) => ({ status, retryAfterMs, problem: "refused" });

test.each([
  ["accepted", { status: 204 }, 1, ["delivered", undefined, 0]],
  ["no answer", { problem: "it cannot be reached" }, 3, ["retried", 4000, 0]],
  ["the backoff ends at an hour", refused(500), 83, ["retried", 3_600_000, 0]],
  ["the last try", refused(500), 84, ["abandoned", undefined, 0]],
  ["asked to wait", refused(503, 120_000), 1, ["retried", 120_000, 0]],
  ["asked to wait less than the backoff", refused(503, 1000), 5, ["retried", 16_000, 0]],
  ["too many requests", refused(429), 1, ["retried", 1000, 1000]],
  ["too many requests for long", refused(429, 600_000), 1, ["retried", 600_000, 60_000]],
  ["gone", refused(410), 1, ["abandoned", undefined, Infinity]],
])("%s", (_, answer, tries, expected) => {
  const { outcome, retryInMs, quietMs } = nextStep(answer, tries, 0.5);
  expect([outcome, retryInMs, quietMs]).toEqual(expected);
});

test.each([
  ["120", 120_000],
  ["Thu, 01 Jan 2026 00:01:00 GMT", 60_000],
  ["Wed, 31 Dec 2025 00:00:00 GMT", undefined],
  ["9".repeat(400), 86_400_000],
  ["soon", undefined],
  [null, undefined],
])("Retry-After, case %#", (header, ms) => {
  expect(parseRetryAfter(header, Date.UTC(2026, 0, 1))).toBe(ms);
});
