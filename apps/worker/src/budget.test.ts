import { expect, test } from "vitest";
import { limitsFor } from "./attempt/limits.ts";
import { coreBudget } from "./budget.ts";

const sixteen = { count: 16, source: "physical cores" };

test.each([
  [{}, undefined, { cores: 16, maxRunning: 16 }],
  [{ FFLEET_CORES: 6, FFLEET_THREADS: 4 }, undefined, { cores: 6, maxRunning: 1, threads: 4 }],
  [{ FFLEET_CONCURRENCY: 4, FFLEET_THREADS: 4 }, undefined, { cores: 16, maxRunning: 4 }],
  [{}, 15, { cores: 15, source: "FFLEET_CGROUP" }],
  [{ FFLEET_CORES: 2 }, 1.9, { cores: 2 }],
])("the budget under %j and a cap of %s", (settings, cap, expected) => {
  expect(coreBudget(sixteen, settings, cap)).toMatchObject(expected);
});

test.each([
  [{ FFLEET_CONCURRENCY: 16, FFLEET_THREADS: 4 }, /^oversubscribed: 16x4 = 64 > 16 physical cores$/],
  [{ FFLEET_CONCURRENCY: 17 }, "17x1 = 17 > 16"],
  [{ FFLEET_CORES: 17 }, "FFLEET_CORES = 17 > 16"],
  [{ FFLEET_CORES: 2, FFLEET_THREADS: 4 }, "1x4 = 4 > 2 physical cores (limited by FFLEET_CORES)"],
])("%j is oversubscribed", (settings, message) => {
  expect(() => coreBudget(sixteen, settings)).toThrow(message);
});

test("the default timeout follows the media's length and cost, and a job's own is kept", () => {
  const sixHours = { mediaSeconds: 6 * 3600, cost: { cpuPerSecond: 1.5 } };
  expect(limitsFor({}, sixHours).timeout).toBe(600 + 90 * 3600);
  expect(limitsFor({}, { mediaSeconds: 60, cost: { cpuPerSecond: 0.05 } })).toEqual({
    timeout: 720,
    noProgressTimeout: 60,
  });
  expect(limitsFor({ timeout: 90 }, sixHours).timeout).toBe(90);
});
