import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { babble, meterOf, writeConversation } from "../support/conversation.ts";
import { readSamples } from "./support/clocks.ts";
import { inspect } from "./support/inspect.ts";
import { make, scratch, transcode, write } from "./support/workshop.ts";

const steepest = (samples: Float32Array) =>
  samples.reduce((most, value, n) => Math.max(most, Math.abs(value - (samples[n - 1] ?? value))), 0);

test("a thousand cuts fall on their samples, and neither click nor drift", { timeout: 120_000 }, async () => {
  // Each sample tells its own time.
  const input = await make("ramp.flac", "-f lavfi -i aevalsrc=t/50:s=8000:d=45 -sample_fmt s32");
  const keep = Array.from({ length: 1000 }, (_, n) => {
    const start = 0.03 * n + (n < 500 ? 0 : 12);
    return { start, end: start + 0.0171 };
  });
  const job = await transcode(input, "audio", { format: "flac", sampleRate: 8000, edit: { keep } });
  const samples = await readSamples(job.path);
  expect(samples.length).toBe(17.1 * 8000);
  for (const [n, { start }] of keep.entries())
    expect(Math.round(samples[Math.round(n * 0.0171 * 8000) + 60] * 50 * 8000)).toBe(
      Math.round(start * 8000) + 60,
    );
  expect(steepest(samples)).toBeLessThan(0.025);
  expect(job.timeMap.at(-1)).toEqual({ start: 41.97, end: 41.987, at: 17.083 });
});

test.for(["files", "tracks"])(
  "microphones in %s are summed at their own levels, without overload",
  async (form) => {
    const voice = (from, to) =>
      `-f lavfi -i aevalsrc='0.8*between(t,${from},${to})*sin(2*PI*220*t)':s=48000:d=3`;
    const [first, second] = [voice(0, 2), voice(1, 3)];
    const [input, mix] =
      form === "files"
        ? [await make("host.wav", first), [await make("guest.mp3", second, "-ar 44100")]]
        : [await make("both.mkv", first, second, "-map 0 -map 1 -c:a pcm_s16le"), "tracks"];
    const job = await transcode(input, "audio", { format: "wav", edit: { mix } });
    const samples = await readSamples(job.path);
    const peakAt = (time) => Math.max(...samples.subarray(48_000 * time, 48_000 * (time + 0.25)));
    expect([0.25, 1.25, 2.5].map(peakAt)).toEqual([0.8, 0.89, 0.78].map((peak) => expect.closeTo(peak, 1)));
    // A wave that was clipped would be flat on top, and steeper between.
    expect(steepest(samples.subarray(60_000, 90_000))).toBeLessThan(0.027);
    expect(job).toMatchObject({ codes: [], durationSeconds: expect.closeTo(3, 0.8) });
  },
);

test("an episode of two microphones, two cuts, an advert and an intro is one job", {
  timeout: 120_000,
}, async () => {
  const rate = 16_000;
  const record = (name, speakers) => {
    writeConversation(join(scratch, name), { rate, speakers, turns: [4, 4, 4, 4], pause: 0, noise: -75 });
    return join(scratch, name);
  };
  const silent = { voice: new Float32Array(1), gain: 0 };
  const host = record("host-mic.wav", [{ voice: babble(rate, 8, 1), gain: -6 }, silent]);
  const guest = record("guest-mic.wav", [silent, { voice: babble(rate, 8, 2), gain: -26 }]);
  const music = await make("music.flac", "-f lavfi -i aevalsrc=0.7*sin(2*PI*300*t):s=44100:d=2");
  const edit = {
    mix: [guest],
    remove: [
      { start: 1, end: 2 },
      { start: 13, end: 14 },
    ],
    insert: [{ at: 8, file: music }],
    intro: music,
  };
  const chapters = [
    { start: 0, title: "Hello" },
    { start: 8, title: "After the break" },
  ];
  const job = await transcode(host, "podcast", { format: "mp3", leveler: true, chapters, edit });
  expect(job.timeMap).toEqual([
    { start: 0, end: 1, at: 2 },
    { start: 2, end: 8, at: 3 },
    { start: 8, end: 13, at: 11 },
    { start: 14, end: 16, at: 16 },
  ]);
  expect((await inspect(job.path)).marks).toEqual([
    ["Hello", 2],
    ["After the break", 11],
  ]);
  const meter = await meterOf(job.path);
  const during = (...times) => meter(times.map(([start, end]) => ({ start, end })));
  const levels = [during([0, 2]), during([2, 5], [11, 15]), during([5, 9], [15, 18]), during([9, 11])];
  expect(levels).toEqual(Array(4).fill(expect.toSatisfy((level) => Math.abs(level + 16) < 1)));
});

test("a file of the edit that is cut short is refused, and not filled with silence", async () => {
  const whole = await make("whole.flac", "-f lavfi -i anoisesrc=d=3:seed=1");
  const half = await write("half.flac", (await readFile(whole)).subarray(0, 100_000));
  const keep = [{ start: 0, end: 2.5 }];
  await expect(transcode(half, "audio", { edit: { keep } })).rejects.toThrow("the input is cut short");
  await expect(transcode(whole, "audio", { edit: { mix: [half] } })).rejects.toThrow(
    "edit.mix.0 is cut short",
  );
});

test.for([
  ["ahead", [0, 500], ""],
  ["back, beside a picture", [500, 0], "-f lavfi -i color=s=32x32:d=2 -c:v mpeg2video "],
] as const)(
  "the sound of a recording whose clock jumps %s is cut at its times",
  async ([, clocks, picture]) => {
    const halves = [];
    for (const [n, clock] of clocks.entries()) {
      const level = `-f lavfi -i aevalsrc=${[0.8, 0.2][n]}*sin(2000*t):s=48000:d=2`;
      halves.push(await readFile(await make("half.ts", level, `${picture}-output_ts_offset ${clock}`)));
    }
    const input = await write("jump.ts", Buffer.concat(halves));
    const job = await transcode(input, "audio", {
      format: "wav",
      edit: { remove: [{ start: 0.5, end: 1.5 }] },
    });
    const samples = await readSamples(job.path);
    const peakAt = (time) => Math.max(...samples.subarray(48_000 * time, 48_000 * (time + 0.125)));
    expect([0.75, 1.25, 2.75].map(peakAt)).toEqual([0.8, 0.2, 0.2].map((peak) => expect.closeTo(peak, 1)));
    expect(job.durationSeconds).toBeCloseTo(3, 0.5);
  },
);
