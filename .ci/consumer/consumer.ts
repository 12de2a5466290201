import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { Fleet, FleetError, type JobRequest } from "ffleet";
import { Library, parseName } from "ffleet/library";

assert.equal(createRequire(import.meta.url)("ffleet").Fleet, Fleet);

const fleet = new Fleet();
const files = { input: resolve("tone.wav"), output: resolve("sdk/tone.m4a") };
for (let tries = 0; tries < 20; tries++) if (await fleet.workers().catch(() => false)) break;

const job = await fleet.add({ ...files, preset: "podcast", options: { loudness: -19 } });
const { result } = await job.wait({ signal: AbortSignal.timeout(60_000) });
assert.equal(Math.round(result.loudness?.after ?? 0), -19);

// @ts-expect-error: loudness is no option of web
await assert.rejects(fleet.add({ ...files, preset: "web", options: { loudness: -19 } }), FleetError);
// @ts-expect-error: one slip from a built-in preset
await assert.rejects(fleet.add({ ...files, preset: "podcats" }), FleetError);
await assert.rejects(
  // @ts-expect-error: the same in one of several outputs
  fleet.add({ input: files.input, outputs: { a: { preset: "hsl", output: "/a" } } }),
  FleetError,
);
// Any other name may be an operator's, which only the fleet can tell.
for (const preset of ["webm", "vp9"] as const)
  await assert.rejects(fleet.add({ ...files, preset }), FleetError);
const typed: JobRequest = { ...files, preset: "hls", after: ["no id"] };
await assert.rejects(fleet.add(typed), FleetError);
// @ts-expect-error: not a priority
await assert.rejects(job.promote("asap"), { code: "INVALID_JOB" });

const mixed = await fleet.addMany([
  { ...files, preset: "podcast", options: { loudness: -19 } },
  { ...files, preset: "web", options: { crf: 20 } },
]);
assert.deepEqual(
  mixed.map(({ ok }) => ok),
  [true, false],
);

const several = await fleet.add({
  input: files.input,
  outputs: {
    episode: { preset: "podcast", output: resolve("sdk/episode.mp3"), options: { loudness: -19 } },
    ladder: { preset: "hls", output: resolve("sdk/hls"), options: { heights: [360] }, optional: true },
  },
});
const { results } = await several.wait({ signal: AbortSignal.timeout(60_000) });
assert.equal(Math.round(results.episode.loudness.after), -19);
// @ts-expect-error: an optional output may be left out
assert.throws(() => results.ladder.width);
// @ts-expect-error: the job has no such output
assert.equal(results.poster, undefined);
const mistyped = { preset: "web", output: resolve("sdk/a.mp4"), options: { crf: 20, sped: "fast" } } as const;
// @ts-expect-error: sped is no option of web
await assert.rejects(fleet.add({ input: files.input, outputs: { mistyped } }), FleetError);

const library = new Library({ fleet, out: "converted" });
assert.equal(parseName("Some.Show.S02E03.mkv").episode, 3);
const playback = await library.play("clip.avi");
assert.equal(await library.converted(playback.id), resolve("converted/clip.mp4"));
// @ts-expect-error: a library converts each video whole
await assert.rejects(library.scan(".", { options: { start: 5 } }), FleetError);
await library.close();

await fleet.close();
console.log("the installed SDK works");
