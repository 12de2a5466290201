import fc from "fast-check";
import { expect, test } from "vitest";
import type { WebPlan } from "../plan/plan.ts";
import { FrameIndex } from "../probe/frame-index.ts";
import { hasFramesOf, planCuts } from "./cuts.ts";

/** 25 frames a second, 40 ticks each. */
function indexOf(frames: number, keyframeEvery: number, timeOf = (n: number) => n * 40) {
  const index = new FrameIndex();
  for (let n = 0; n < frames; n++) index.add(`${timeOf(n)},${timeOf(n)},${n % keyframeEvery ? "__" : "K_"}`);
  index.add("1/1000");
  return index;
}

const planOf = (chunkSeconds: number | "auto") =>
  ({
    chunkSeconds,
    source: { facts: { container: "mov", start: 0 } },
    video: { stream: { timeBase: "1/1000", frameRate: 25 }, renditions: [{ encoder: {} }] },
    audio: [],
  }) as unknown as WebPlan;

const chunksOf = (chunkSeconds: number | "auto", index: FrameIndex) =>
  planCuts([planOf(chunkSeconds)], index, { most: 350 })?.chunks ?? [];

test.for([
  ["auto", 59, 0],
  ["auto", 60, 2],
  ["auto", 239, 7],
  ["auto", 240, 10],
  ["auto", 7200, 102],
  [0.5, 4, 8],
  [0.001, 600, 350],
] as const)("chunkSeconds=%s cuts %i s into %i", ([chunkSeconds, seconds, count]) => {
  expect(chunksOf(chunkSeconds, indexOf(seconds * 25, 50))).toHaveLength(count);
});

test("a long MP4's last chunk is cut smaller, at keyframes of the source", () => {
  const lengths = chunksOf("auto", indexOf(240 * 25, 50)).map(({ seconds }) => seconds);
  expect(lengths.slice(6)).toEqual([30, 14, 8, 8]);
});

test("a ladder's last chunk is cut smaller, on its keyframes, unless the job sets their length", () => {
  const lengthsOf = (chunkSeconds) => {
    const plan = planOf(chunkSeconds);
    plan.video.steady = { rate: 25, keyframeInterval: 50 };
    return planCuts([plan], indexOf(120 * 25, 50), { most: 350 })?.chunks.map(({ seconds }) => seconds);
  };
  expect(lengthsOf("auto")).toEqual([30, 30, 30, 16, 6, 8]);
  expect(lengthsOf(30)).toEqual([30, 30, 30, 30]);
});

test("cuts move to keyframes, so that nothing is decoded twice", () => {
  for (const { from, seek = 0 } of chunksOf("auto", indexOf(200 * 25, 60)))
    expect(seek).toBeCloseTo(from / 1000);
});

test("a long video with one keyframe is left whole", () => {
  expect(chunksOf("auto", indexOf(600 * 25, Infinity))).toEqual([]);
});

test("every frame is in one chunk, entered no later than its start, and auto keeps 30 s", () => {
  const length = fc.oneof(fc.constant("auto" as const), fc.double({ min: 0.01, max: 20, noNaN: true }));
  const property = fc.property(
    fc.integer({ min: 1500, max: 9000 }),
    fc.integer({ min: 1, max: 300 }),
    length,
    (frames, keyframeEvery, chunkSeconds) => {
      const index = indexOf(frames, keyframeEvery);
      const chunks = chunksOf(chunkSeconds, index);
      expect(hasFramesOf(planOf(chunkSeconds), chunks, index)).toBe(true);
      expect(chunks.every(({ seek = 0, from }) => seek <= from / 1000 + 1e-9)).toBe(true);
      const lengths = chunks.map(({ seconds }) => seconds);
      // The last three of a long video are one chunk, cut again.
      if (chunkSeconds === "auto" && frames >= 240 * 25)
        lengths.push(lengths.splice(-3).reduce((a, b) => a + b, 0) || Infinity);
      expect(Math.min(...lengths)).toBeGreaterThan(chunkSeconds === "auto" ? 29.9 : 0.1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a join is refused for one frame too few, too many or out of time", () => {
  const chunks = chunksOf(1, indexOf(100, 25));
  const wrong = [indexOf(99, 25), indexOf(101, 25), indexOf(100, 25, (n) => n * 40 + Number(n === 60))];
  expect(wrong.map((joined) => hasFramesOf(planOf(1), chunks, joined))).toEqual([false, false, false]);
});
