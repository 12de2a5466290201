import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { batchShare, GatheringTurns } from "./batches.ts";

const holding = (count, runningSeconds) => ({ leases: Array(count).fill({}), tools: { runningSeconds } });

test("two cores share the last clips evenly, unless one of them is about to be free", () => {
  expect(batchShare(80, [], 2)).toBe(40);
  expect(batchShare(40, [holding(40, 0.1)], 2)).toBe(40);
  expect(batchShare(40, [holding(40, 1)], 2)).toBe(20);
  expect(batchShare(5000, [], 2)).toBe(50);
});

test("a slot gathers once the one before it has its core, has ended or has hung", async () => {
  const turns = new GatheringTurns();
  const ending = new AbortController();
  const slots = [0, 1, 2, 3].map((n) =>
    Object.assign(new EventEmitter(), { stopped: (n === 1 ? ending : new AbortController()).signal }),
  );
  const begun = [];
  const all = Promise.all(slots.map((slot, n) => turns.take(slot).then(() => begun.push(n))));
  const soFar = () => nextTurn().then(() => [...begun]);

  expect(await soFar()).toEqual([0]);
  slots[0].emit("grant");
  expect(await soFar()).toEqual([0, 1]);
  ending.abort();
  expect(await soFar()).toEqual([0, 1, 2]);
  await all;
  expect(begun).toEqual([0, 1, 2, 3]);
});
