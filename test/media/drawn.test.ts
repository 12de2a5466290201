import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { draw, kinds, watch } from "./support/drawn.ts";
import { inspect } from "./support/inspect.ts";
import { planDecode, transcodeInParts } from "./support/parts.ts";
import { transcode } from "./support/workshop.ts";

// ROUNDS=200 SEED=2 npx vitest run test/media/drawn.test.ts is a long round.
const rounds = Number(process.env.ROUNDS ?? 4);

const jobs = fc.record({
  preset: fc.constantFrom("web", "hls"),
  way: fc.constantFrom("whole", "encoded", "chunks"),
  start: fc.constantFrom(undefined, undefined, 0.53, 1.6),
});

async function convert(input, { preset, way, start, edit }) {
  const options = {
    start,
    edit,
    ...(way !== "whole" && { copy: "never" }),
    ...(way === "chunks" && { chunkSeconds: 1 }),
  };
  const isCut = way === "chunks" && (await planDecode(input, [preset, options])).decode;
  // Like a worker, it encodes whole what turns out not to join exactly.
  const inParts = (error) => (error.name === "CannotSplit" ? undefined : Promise.reject(error));
  const joined = isCut ? await transcodeInParts(input, options, preset).catch(inParts) : undefined;
  const { path } = joined ?? (await transcode(input, preset, options));
  return preset === "hls" ? join(path, "index.m3u8") : path;
}

/** Cases that a long round has found. */
const found = [
  [
    { container: "mkv", video: "open h264", audio: "ac3", late: "video", scene: "grain", sampleRate: 48_000 },
    { preset: "web", way: "whole" },
  ],
  [
    {
      container: "ts",
      video: "mpeg2",
      audio: "ac3",
      size: "130x74",
      rate: "30000/1001",
      isAudioFirst: true,
      gap: "video",
      change: "shape",
    },
    { preset: "web", way: "whole", start: 0.53 },
  ],
  [
    { container: "mp4", video: "mpeg4", audio: "ac3", gap: "video", change: "channels", late: "audio" },
    { preset: "hls", way: "whole" },
  ],
  [
    { container: "webm", video: "vp8", audio: "libopus", change: "shape" },
    { preset: "hls", way: "whole", start: 0.53 },
  ],
  [
    { container: "mkv", video: "hevc", audio: "flac", rate: "50" },
    { preset: "hls", way: "chunks", start: 0.53 },
  ],
].map(([kind, job]) => [{ size: "64x96", rate: "15", sampleRate: 44_100, ...kind }, job]);

test.for(
  [...found, ...fc.sample(fc.tuple(kinds, jobs), { numRuns: rounds, unbiased: true })].map((drawn) => [
    JSON.stringify(drawn),
    ...drawn,
  ]),
)("every frame is kept, with the sound in step: %s", async ([, kind, job]) => {
  const { path, main } = await draw(kind);
  const source = await watch(path, { track: main });
  const output = await watch(await convert(path, job), { asPlayed: true });
  expect(Math.abs(output.lag - source.lag)).toBeLessThanOrEqual(0.045);
  const from = job.start ? Number((await inspect(path)).format.start_time) + job.start : -Infinity;
  const due = source.times.filter((time) => time >= from).length;
  // A range may or may not show the frame that is on screen as it begins.
  expect(job.start ? [due, due + 1] : [due]).toContain(output.times.length);
});

const cuts = fc.record({ preset: fc.constantFrom("web", "hls"), way: fc.constantFrom("whole", "chunks") });

test.for(
  fc
    .sample(fc.tuple(kinds, cuts), { numRuns: rounds >> 1, unbiased: true })
    .map((drawn) => [JSON.stringify(drawn), ...drawn]),
)("an edit keeps its frames, with the sound in step: %s", async ([, kind, job]) => {
  const { path, main } = await draw(kind);
  const [start, end] = [0.51, 1.59];
  const converting = convert(path, { ...job, edit: { remove: [{ start, end }] } });
  if (kind.change === "channels" && kind.audio === "ac3")
    return expect(converting).rejects.toThrow("its sound changes its sample rate or channels midway");
  const output = await watch(await converting, { asPlayed: true });
  const source = await watch(path, { track: main });
  expect(Math.abs(output.lag - source.lag)).toBeLessThanOrEqual(0.045);
  const origin = Number((await inspect(path)).format.start_time);
  const due = source.times.filter((time) => time < origin + start || time >= origin + end).length;
  // The frame before the cut may give way to the one after it, and the two that meet may have one hue.
  expect([due - 2, due - 1, due]).toContain(output.times.length);
});
