import { expect, test } from "vitest";
import { shared } from "./shared-calls.ts";

test("those who ask together share a call, and none gets one that began before it asked", async () => {
  const calls = [];
  const ask = shared((path) =>
    calls.push(path) === 1 ? new Promise(() => {}) : Promise.resolve(calls.length),
  );
  void ask("hung");
  expect(await Promise.all([ask("a"), ask("a"), ask("b")])).toEqual([2, 2, 3]);
  expect([await ask("hung"), await ask("a")]).toEqual([4, 5]);
});
