import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { basename, dirname } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { madeOnce } from "../support/made-once.ts";
import { until } from "../support/until.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const options = { speed: "ultrafast", quality: "low" };
const shrink = (...args) => [
  "run",
  ...args,
  "-p",
  "shrink",
  "--set",
  "speed=ultrafast",
  "--set",
  "quality=low",
  "--json",
];

function video(path: string, { seconds = 1, crf = 1, filter = "gblur=sigma=4" } = {}) {
  const args = `-v error -f lavfi -i testsrc2=s=64x64:r=25:d=${seconds},${filter} -c:v libx264 -preset ultrafast -g 25 -crf ${crf}`;
  mkdirSync(dirname(path), { recursive: true });
  return madeOnce(args + path.slice(-4), path, () => execa("ffmpeg", [...args.split(" "), path]));
}

const outcomes = ({ records }) =>
  Object.fromEntries(
    records.map(({ input, result, error }) => [basename(input), error ?? result.reason ?? result.action]),
  );

test("a folder is estimated, replaced once, restored and purged", async () => {
  const rig = useRig();
  const [film, seeded] = [await video(rig.path("a.avi")), await video(rig.path("seeded.mkv"))];
  linkSync(seeded, rig.path("seed"));
  await video(rig.path("small.mkv"), { crf: 45 });
  rig.tone("music.wav");
  const before = readFileSync(film);

  const dry = await rig.cli(shrink("a.avi", "--replace", "--dry-run"));
  expect([dry.stderr, existsSync(rig.path(".ffleet"))]).toEqual([
    expect.stringContaining("Would save about"),
    false,
  ]);
  const kept = {
    "seeded.mkv": expect.stringContaining("hard-linked"),
    "small.mkv": "at low quality it would save less than 15%",
  };
  const first = await rig.cli(shrink(".", "--replace"));
  expect([outcomes(first), first.exitCode]).toEqual([{ ...kept, "a.avi": "transcode" }, 0]);
  expect(first.stderr).toMatch(/Saved \S+ of \S+ \(\d+%\)\nThe originals still take their space/);
  const [{ estimate }] = dry.records;
  expect((estimate.before - estimate.after) / (before.length - statSync(rig.path("a.mkv")).size)).toBeCloseTo(
    1,
    0,
  );

  const second = await rig.cli(shrink(".", "--replace"));
  expect(outcomes(second)).toEqual({ ...kept, "a.mkv": "skip" });
  expect(second.records.map(({ usage }) => usage.cpuSeconds)).toEqual([0, 0, 0]);

  const originals = (...args) => rig.cli(["originals", ...args, "--json"]);
  expect((await originals("purge", "--older-than", "1d")).records).toEqual([]);
  expect((await originals("restore", "a.mkv")).records).toMatchObject([{ path: film, bytes: before.length }]);
  expect([readFileSync(film), existsSync(rig.path("a.mkv")), rig.staging()]).toEqual([before, false, []]);

  await rig.cli(shrink("a.avi", "--replace", "--force"));
  const result = readFileSync(rig.path("a.mkv"));
  rig.write("a.mkv", Buffer.alloc(result.length));
  expect((await originals("purge", "--older-than", "0")).stderr).toContain("has changed or moved");
  rig.write("a.mkv", result);
  expect((await originals("purge", "--older-than", "0")).stderr).toMatch(/Freed [1-9]\S+ of 1 original/);
  expect(readdirSync(rig.path(".ffleet/originals"))).toEqual([]);
});

test("a fleet encodes a film again in chunks if it misses its floor, and leaves one that changes", async () => {
  const rig = await useFleet();
  const worker = await rig.worker();
  // A still costs its source next to nothing, so no sample is taken of this grainy one.
  const filter = "gblur=sigma=4,drawbox=t=fill:c=gray:enable='lt(n,50)',noise=alls=6:enable='lt(n,50)'";
  const input = await video(rig.path("film.mkv"), { seconds: 21, filter });
  const request = { preset: "shrink", replace: true, options: { ...options, chunkSeconds: 10 } } as const;
  const { result } = await (await rig.fleet.add({ ...request, input })).wait();
  expect(result.shrink.worstScore).toBeGreaterThanOrEqual(0.92);
  expect(worker.records.filter(({ msg }) => msg === "chunk encoded").length).toBeGreaterThan(2);

  const other = await video(rig.path("other.mkv"));
  const job = await rig.fleet.add({ ...request, input: other });
  await until(() => rig.staging().length > 0);
  utimesSync(other, 1, 1);
  expect((await job.wait()).result).toMatchObject({ action: "keep", reason: "it changed during the job" });
  expect(rig.staging()).toEqual([]);
});

test.each([
  [{ preset: "web", replace: true }, "replace: expected the preset shrink"],
  [{ preset: "shrink", replace: true, output: "/b.mkv" }, "output: expected none beside replace"],
  [{ preset: "shrink", output: "/a.mkv", overwrite: true }, "an input is never written to"],
  [{ preset: "shrink", replace: true, edit: { intro: "/i.mkv" } }, "edit"],
  [{ preset: "shrink", output: "/b.webm" }, "expected a container that holds hevc"],
])("%j is refused", async (request, message) => {
  await expect(useRig().fleet.add({ input: "/a.mkv", ...request })).rejects.toThrow(message);
});
