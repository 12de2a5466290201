import { expect, test } from "vitest";
import { PacketTally } from "./packets.ts";

test.for([
  [
    "reordered frames",
    "mov",
    ["0,0,-1,1,100,N/A,K_", "0,2,0,1,100,N/A,__", "0,1,1,1,100,N/A,__"],
    { start: 0, last: 2, end: 3 },
  ],
  [
    "frames before the first keyframe",
    "mpegts",
    ["0,0,0,1,100,N/A,__", "0,1,1,1,100,N/A,K_"],
    { start: 1, packets: 1 },
  ],
  [
    "frames that an edit list hides",
    "mov",
    ["0,-1,-1,1,100,N/A,KD", "0,0,0,1,100,N/A,__"],
    { start: 0, packets: 1 },
  ],
  [
    "packets without a presentation time",
    "avi",
    ["0,N/A,0,1,100,N/A,K_", "0,N/A,1,N/A,100,N/A,__"],
    { last: 1, end: 1 },
  ],
  ["a clock that jumps ahead", "mpegts", ["0,0,0,1,100,N/A,K_", "0,900,900,1,100,N/A,K_"], { end: 2 }],
  ["a clock that starts again", "mpegts", ["0,5,5,1,100,N/A,K_", "0,0,0,1,100,N/A,K_"], { start: 5, end: 7 }],
  [
    "a real pause",
    "matroska",
    ["0,0,0,1,100,N/A,K_", "0,900,900,1,100,N/A,K_"],
    { end: 901, keyframeGap: 900 },
  ],
])("%s", ([, container, lines, extent]) => {
  const tally = new PacketTally({ container, streams: [] });
  for (const line of [lines, ""].flat()) tally.add(line);
  expect(tally.extents.get(0)).toMatchObject(extent);
});

test("a window limits the extents, but not the file's end", () => {
  const tally = new PacketTally({ container: "mov", streams: [] }, { from: 1, to: 2.5 });
  for (const time of [0, 1, 2, 3]) tally.add(`0,${time},${time},1,100,N/A,K_`);
  expect([tally.extents.get(0), tally.end]).toMatchObject([{ start: 1, end: 2.5, packets: 2 }, 4]);
});

test.for([
  ["a pause takes no room in the file", 0, 0],
  ["an overwritten span does", 50_000, 5],
])("%s", ([, skipped, unreadable]) => {
  const tally = new PacketTally({ container: "matroska", streams: [{ index: 0, kind: "video" }] });
  for (const [n, time] of [0, 1, 2, 8, 9].entries()) {
    tally.add(`0,${time},${time},1,10000,${n * 10_020 + (n > 2 ? skipped : 0)},K_`);
  }
  expect(tally.extents.get(0)?.unreadable).toBe(unreadable);
});

test.for([
  ["jitter", 300, (n) => n / 30 + (n % 4 === 1 ? 0.008 : 0), 30],
  ["jitter in a short clip", 16, (n) => n / 30 + (n % 4 === 1 ? 0.008 : 0), 30],
  ["a long pause", 300, (n) => n / 25 + (n > 100 ? 60 : 0), 25],
  ["a faster second half", 300, (n) => (n < 150 ? n / 24 : 6.25 + (n - 150) / 60), 60],
])("the rate of video with %s", ([, frames, timeOf, rate]) => {
  const tally = new PacketTally({ container: "matroska", streams: [{ index: 0, kind: "video" }] });
  for (let n = 0; n < frames; n++) tally.add(`0,${timeOf(n)},${timeOf(n)},N/A,100,N/A,K_`);
  expect(tally.extents.get(0)?.rate).toBeCloseTo(rate, 1);
});
