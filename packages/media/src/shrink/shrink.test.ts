import { resolveRecipe } from "@ffleet/job";
import { expect, test } from "vitest";
import { PacketPrints } from "./packets.ts";
import { PictureScan } from "./picture-scan.ts";
import { choosePlaces } from "./places.ts";
import { carriedStreams } from "./plan-shrink.ts";
import { crfRange, scoreOf, search } from "./search.ts";

const range = crfRange(resolveRecipe({ preset: "shrink" }).options);

/** Searches a video that meets its floor up to this CRF, and whose size halves in six steps. */
function searchVideo(limit: number, slope: number, mostBytes = Infinity) {
  const trials = [];
  for (;;) {
    const step = search(trials, range, mostBytes);
    if (!("next" in step)) return { ...step, trials: trials.length };
    trials.push({ crf: step.next, slack: (limit - step.next) * slope, bytes: 2 ** (10 - step.next / 6) });
  }
}

test("the search finds the highest CRF that meets the floor, in a few trials", () => {
  for (const slope of [0.15, 0.3, 0.45, 0.7]) {
    for (let limit = 10.35; limit < 34; limit += 0.7) {
      const { chosen, trials } = searchVideo(limit, slope);
      const best = Math.min(range.highest, Math.floor(limit));
      expect([best - 2, best - 1, best].slice(slope < range.slope ? 0 : 2)).toContain(chosen.crf);
      expect(trials).toBeLessThanOrEqual(4);
    }
  }
});

test("the search stops at a trial that is too large already, or at the lowest CRF", () => {
  expect(searchVideo(15, 0.4, 10)).toMatchObject({ missed: { crf: range.first }, trials: 1 });
  expect(searchVideo(5, 0.4)).toMatchObject({ missed: { crf: range.lowest }, trials: 2 });
});

test("a film is sampled across its costs, and checked at other places and at both ends", () => {
  const times = Array.from({ length: 30_000 }, (_, n) => n / 25);
  const { samples, checks } = choosePlaces({
    times,
    costs: times.map((time) => (time > 600 ? 2 * time : 100)),
  });
  expect(samples.length * 65).toBeLessThan(0.02 * times.length);
  expect(samples.filter(({ time, isExtreme }) => !isExtreme && time < 600)).toHaveLength(3);
  for (const check of checks.filter(({ isExtreme }) => !isExtreme))
    expect(Math.min(...samples.map(({ time }) => Math.abs(time - check.time)))).toBeGreaterThan(2.5);
  expect(checks.map(({ time }) => Math.round(time))).toEqual(expect.arrayContaining([-0, 1197]));
});

test("a short bad stretch sets the worst score, and a hard case does not count towards the mean", () => {
  const scores = Array.from({ length: 65 }, (_, n) => (n > 48 ? 0.5 : 1));
  const found = [
    { place: {}, scores: Array(65).fill(0.99) },
    { place: { isExtreme: true }, scores },
  ];
  expect(scoreOf(found)).toMatchObject({ mean: expect.closeTo(0.99), worst: 0.5 });
});

test.each([
  ["side_data_type=HDR Dynamic Metadata SMPTE2094-40 (HDR10+)", "it has HDR10+"],
  ["side_data_type=Dolby Vision RPU Data", "it has Dolby Vision"],
  ["side_data_type=DOVI configuration record", "it has Dolby Vision"],
  ["side_data_type=HDR Dynamic Metadata CUVA 005.1 2021 (Vivid)", "it has dynamic HDR metadata"],
  ["side_data_type=ATSC A53 Part 4 Closed Captions", "it has closed captions"],
  ["max_luminance=40000000/10000", "its mastering display's max_luminance is not the same throughout"],
])("a later keyframe with %s is a reason to keep the file", (line, reason) => {
  const scan = new PictureScan();
  for (const usual of ["max_luminance=1000/1", "max_luminance=10000000/10000"]) scan.add(usual);
  expect(scan.refusal).toBeUndefined();
  scan.add(line);
  expect(scan.refusal).toContain(reason);
});

test("a stream's checksum does not depend on how it is cut into packets", () => {
  const stream = { index: 0, kind: "audio", codec: "pcm_s16le" };
  const prints = new PacketPrints({ streams: [stream] });
  // "Wiki" and "pedia", whose Adler-32 together is 11e60398.
  prints.add("stream_index=0|pts_time=0|size=4|flags=K_|data_hash=adler32:03da0195");
  prints.add("stream_index=0|pts_time=1|size=5|flags=K_|data_hash=adler32:06280204");
  expect(prints.of(stream).sums).toEqual([0x398, 0x11e6]);
});

test("a camera's data track is not taken for the timecode that it also holds", () => {
  const streams = ["rtmd", "tmcd"].map((codecTag) => ({
    kind: "data",
    codecTag,
    tags: { timecode: "01:00:00:00" },
  }));
  expect(carriedStreams({ container: "mov", chapters: [], streams })).toEqual([streams[0]]);
});
