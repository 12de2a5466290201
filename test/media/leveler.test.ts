import { join } from "node:path";
import { expect, test } from "vitest";
import { babble, meterOf, type Talk, writeConversation } from "../support/conversation.ts";
import { loudness } from "./support/inspect.ts";
import { ffmpeg, make, scratch, transcode } from "./support/workshop.ts";

const rate = 8000;
const [host, guest] = [babble(rate, 60, 1), babble(rate, 60, 2)];
const lossless = { format: "wav", sampleRate: rate };

function record(apart: number, talk: Pick<Talk, "turns" | "pause">) {
  const input = join(scratch, "talk.wav");
  const speakers = [
    { voice: host, gain: 0 },
    { voice: guest, gain: -apart },
  ];
  const spans = writeConversation(input, { rate, speakers, noise: -66, ...talk });
  return { input, spans };
}

/** The gain in dB that each tenth of a second got. */
async function gainsOf(input: string, output: string) {
  const [before, after] = await Promise.all(
    [input, output].map(async (path) => {
      const { stdout } = await ffmpeg(["-i", `file:${path}`], "-f f32le -");
      return new Float32Array(new Uint8Array(stdout).buffer);
    }),
  );
  expect(after.length).toBe(before.length);
  const power = (samples: Float32Array, n: number) =>
    samples.subarray((n * rate) / 10, ((n + 1) * rate) / 10).reduce((sum, value) => sum + value ** 2, 0);
  const gains = Array.from(
    { length: (10 * before.length) / rate },
    (_, n) => 10 * Math.log10(power(after, n) / power(before, n)),
  );
  return (start = 0, end = Infinity) => gains.slice(Math.ceil(10 * start), Math.floor(10 * end));
}

const rangeOf = (values: number[]) => Math.max(...values) - Math.min(...values);

test.for([
  { apart: 6, turns: [3, 3, 3, 3, 3, 3, 3, 3], pause: 0.3 },
  { apart: 20, turns: [3, 3, 3, 3, 3, 3], pause: 0 },
  { apart: 13, turns: [60, 3, 8, 25], pause: 0.5 },
])("speakers $apart LU apart in turns of $turns s end at one level", async ({ apart, ...talk }) => {
  const { input, spans } = record(apart, talk);
  const job = await transcode(input, "podcast", { ...lossless, leveler: true });
  const meter = await meterOf(job.path);
  const speakers = [0, 1].map((n) => meter(spans.filter(({ speaker }) => speaker === n)));
  expect(rangeOf(speakers)).toBeLessThan(2);
  expect(await loudness(job.path)).toEqual({
    lufs: expect.closeTo(-16, 0),
    truePeak: expect.toSatisfy((peak) => peak <= -1),
  });
  expect(job.codes).toEqual([]);
});

test("the gain is steady within a turn, and a pause gets no more than the louder speaker", async () => {
  const { input, spans } = record(16, { turns: [8, 8, 8, 8], pause: 3 });
  const job = await transcode(input, "podcast", { ...lossless, leveler: true, loudness: -20 });
  const gains = await gainsOf(input, job.path);
  for (const { start, end } of spans) expect(rangeOf(gains(start + 0.5, end - 0.5))).toBeLessThan(0.2);
  const [hostGain] = gains(4);
  for (const { end } of spans.slice(0, -1))
    expect(Math.max(...gains(end + 0.5, end + 2.5))).toBeLessThan(hostGain + 1);
});

test("a file that is even already is left nearly alone", async () => {
  const { input } = record(0, { turns: [20, 20, 20], pause: 1 });
  const job = await transcode(input, "podcast", { ...lossless, leveler: true, loudness: -20 });
  expect(rangeOf((await gainsOf(input, job.path))())).toBeLessThan(1);
});

test("without the leveler the gain is steady, until the limiter would take over 3 dB", async () => {
  const { input, spans } = record(10, { turns: [10, 10, 10, 10], pause: 1 });
  const steady = await transcode(input, "podcast", { ...lossless, loudness: -20 });
  const gains = (await gainsOf(input, steady.path))();
  expect(rangeOf(gains)).toBeLessThan(0.1);
  expect(steady).toMatchObject({ codes: [], loudness: { gain: expect.closeTo(gains[5], 0), limiting: 0 } });

  const ridden = await transcode(input, "podcast", { ...lossless, loudness: -13, truePeak: -3 });
  const { lufs, truePeak } = await loudness(ridden.path);
  expect(ridden).toMatchObject({
    codes: ["GAIN_RIDDEN"],
    loudness: { after: lufs, limiting: 3, truePeak: expect.closeTo(truePeak, 0), range: expect.any(Number) },
  });
  expect(lufs).toBeCloseTo(-13, 0);
  // The limiter's 3 dB, and the ride's 0.2 dB in that time.
  const ride = await gainsOf(input, ridden.path);
  const steps = ride(spans[0].start, spans[0].end).map((gain, n, all) =>
    Math.abs(gain - (all[n - 1] ?? gain)),
  );
  expect(Math.max(...steps)).toBeLessThan(3.2);
});

test("treble that a low bitrate cannot hold is cut, and the target is met", async () => {
  const bright = "asetrate=48000,treble=g=12,aeval='val(0)*(1+3*(random(0)-0.5))'";
  const input = await make(
    "bright.wav",
    ["-i", record(0, { turns: [18], pause: 0 }).input],
    `-af volume=0.1,${bright} -ac 2`,
  );
  const job = await transcode(input, "podcast", { bitrate: "24k" });
  expect(job.codes).toContain("TREBLE_CUT");
  expect(await loudness(job.path)).toEqual({
    lufs: expect.closeTo(-16, 0),
    truePeak: expect.toSatisfy((peak) => peak <= -1),
  });
});
