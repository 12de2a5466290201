import { expect, test } from "vitest";
import { toRows } from "./timeline-rows.ts";

const run = (at, id, cores = 1) => ({ at, id, priority: "normal", cores });
const draw = (events, held = [], from = 0) =>
  toRows(events, held, from, 100).map((row) =>
    row.map(({ id, cores, from, to }) => `${id}${cores}:${from}-${to}`).join(" "),
  );

test("a job keeps its row while suspended, and a row that is free is used again", () => {
  const events = [
    run(0, "a"),
    run(10, "a", 0),
    run(10, "b"),
    { at: 20, id: "b" },
    run(20, "a"),
    run(30, "c"),
  ];
  expect(draw(events)).toEqual(["a1:0-10 a0:10-20 a1:20-100", "b1:10-20 c1:30-100"]);
  expect(draw(events, [], 25)).toEqual(["a1:20-100", "c1:30-100"]);
});

test("an evicted job that comes back leaves a gap", () => {
  expect(draw([run(0, "a"), { at: 10, id: "a" }, run(50, "a")])).toEqual(["a1:0-10 a1:50-100"]);
});

test("a job whose arrival has been forgotten is still drawn", () => {
  expect(draw([{ at: 40, id: "gone" }], [{ id: "long", priority: "low", cores: 2 }])).toEqual([
    "long2:40-100",
  ]);
});

test("a failure marks the attempt that it ended, whether it is told before or after the job has left", () => {
  const [failed, left] = [
    { at: 10, id: "a", failure: "TIMEOUT" },
    { at: 10, id: "a" },
  ];
  for (const ending of [
    [failed, left],
    [left, failed],
  ]) {
    const [row] = toRows([run(0, "a"), ...ending, run(50, "a")], [], 0, 100);
    expect(row.map(({ failure }) => failure)).toEqual(["TIMEOUT", undefined]);
  }
});
