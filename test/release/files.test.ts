import { readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { Library } from "@ffleet/library";
import { describe, expect, test } from "vitest";
import { useBucket } from "../remote/support.ts";
import { useFleet } from "../support/use-rig.ts";
import { ffmpegRelease, portableFfmpeg } from "./ffmpeg.ts";
import { decoded, recordedRoot, relocated, restoreSnapshot, takeSnapshot } from "./snapshot.ts";

/** What a release wrote, as record-files.ts recorded it. */
const recorded = (version) =>
  JSON.parse(readFileSync(new URL(`${version}/files.json`, import.meta.url), "utf8"));

async function upgraded(release, { roots = [], ...env } = {}) {
  const rig = await useFleet();
  restoreSnapshot(relocated(release.files, recordedRoot, rig.root), rig.root);
  writeFileSync(rig.env.FFLEET_PRESETS, JSON.stringify(release.presets));
  const ffmpeg = portableFfmpeg(rig);
  await rig.worker({ ...env, ...ffmpeg.env, FFLEET_ROOTS: [`media=${rig.root}`, ...roots].join() });

  const end = async (request) =>
    (await rig.fleet.add(request)).wait().then(
      ({ result, results }) => results ?? result,
      ({ code }) => code,
    );
  const endAll = (requests) => Promise.all(requests.map(end));
  function touch(folder) {
    for (const name of Object.keys(takeSnapshot(rig.path(folder))))
      utimesSync(rig.path(folder, name), 1e9, 1e9);
  }
  return { rig, endAll, touch, encodes: ffmpeg.encodes };
}

async function library(release) {
  const { rig, touch } = await upgraded(release);
  const library = new Library({ fleet: rig.fleet, out: rig.path("converted") });
  rig.defer(() => library.close());
  const outputs = ["Film (2001).mp4", "Show/Show.S01E01.mp4"].map((name) => rig.path("converted", name));
  const inodes = () => outputs.map((path) => statSync(path).ino);
  return {
    rig,
    library,
    touch,
    outputs,
    inodes,
    scan: (options?) => library.scan(rig.path("videos"), options),
  };
}

const whole = { queued: [], removals: [], counts: { converted: 2, playable: 1 } };

describe.each(["0.1.0", "0.2.0"])("after %s", (version) => {
  const release = recorded(version);

  function skipOf({ output, outputs }) {
    if (!outputs) return { ...release.results[output], output, action: "skip" };
    return Object.fromEntries(Object.entries(outputs).map(([name, each]) => [name, skipOf(each)]));
  }
  const skips = (jobs) => jobs.map(skipOf);

  const withOptions = (output, options) => {
    const job = release.jobs.find((job) => job.output === `media://out/${output}`);
    return { ...job, options: { ...job.options, ...options } };
  };

  const changed = [
    withOptions("plain.m4a", { sampleRate: 44_100 }),
    withOptions("set.mp3", { tags: { title: "Two" } }),
    withOptions("cover.mp3", { cover: undefined }),
    withOptions("cover.mp3", { loudness: undefined }),
    withOptions("plain.mp4", { speed: "slow" }),
    withOptions("stream", { heights: [32] }),
    withOptions("set.jpg", { at: 0 }),
  ];

  const speltOut = [
    withOptions("plain.mp4", { speed: "veryfast" }),
    withOptions("podcast.m4a", { loudness: -16 }),
  ];

  test("the outputs of every preset are skip, and stay so once their inputs are touched and moved", async () => {
    const { rig, endAll, touch } = await upgraded(release);
    const jobs = [...release.jobs, ...release.several];
    expect(await endAll(changed)).toEqual(changed.map(() => "OUTPUT_EXISTS"));
    expect(await endAll(jobs)).toEqual(skips(jobs));

    touch("in");
    renameSync(rig.path("in"), rig.path("moved"));
    const moved = (jobs) => JSON.parse(JSON.stringify(jobs).replaceAll("media://in/", "media://moved/"));
    expect(await endAll(moved([...jobs, ...speltOut]))).toEqual(skips([...jobs, ...speltOut]));
    expect(await endAll(moved(changed))).toEqual(changed.map(() => "OUTPUT_EXISTS"));
  });

  test("a video's picture is kept when only its tracks change", async () => {
    const { rig, endAll } = await upgraded(release);
    const subtitles = [{ file: rig.write("new.srt", "1\n00:00:00,000 --> 00:00:00,300\nHello\n") }];
    const outputs = ["plain.mp4", "stream"];
    // The first release's receipts say too little until a rerun has added to them.
    if (version === "0.1.0") await endAll(outputs.map((output) => withOptions(output, {})));
    const jobs = outputs.map((output) => ({ ...withOptions(output, { subtitles }), overwrite: true }));
    expect(await endAll(jobs)).toMatchObject([{ action: "remux" }, { action: "remux" }]);
  });

  test("a job that left checkpoints ends right, and they go with it", async () => {
    const { rig, endAll, encodes } = await upgraded(release);
    const folders = rig.staging();
    expect(await endAll(release.interrupted)).toMatchObject(
      folders.map(() => ({ action: "transcode", durationSeconds: 2 })),
    );
    await expect.poll(() => rig.staging()).toEqual([]);
    const origins = Object.entries(takeSnapshot(rig.path("out/.ffleet/receipts")))
      .filter(([name]) => !release.files[`out/.ffleet/receipts/${name}`])
      .map(([, { text }]) => JSON.parse(text).origin.slice(0, 32));
    expect(new Set(origins)).toEqual(new Set(folders.map((folder) => folder.slice(-32))));
    // All of the above must always hold. This may go only with a change to how plain video is encoded.
    if (release.ffmpegRelease === ffmpegRelease) expect(encodes(), "checkpoints were made again").toBe(0);
  });

  test("outputs in a bucket are skip, also after a touch, and are replaced whole", async (context) => {
    const bucket = await useBucket(context);
    for (const [key, object] of Object.entries(release.objects))
      await bucket.put(key, decoded(object), object.headers);
    const { endAll, touch } = await upgraded(release, { ...bucket.env, roots: [`bucket=${bucket.url()}`] });
    const jobs = release.bucketJobs;
    expect(await endAll(jobs)).toEqual(skips(jobs));
    touch("in");
    expect(await endAll(jobs)).toEqual(skips(jobs));

    expect(await endAll(jobs.map((job) => ({ ...job, force: true })))).toMatchObject(
      jobs.map(() => ({ action: "transcode" })),
    );
    const left = (await bucket.keys("out/")).filter((key) => key in release.objects);
    expect(left).toEqual(["out/plain.m4a", "out/stream/index.m3u8"]);
  });

  test("a library opens whole, and after one scan a touch is harmless", async () => {
    const { library: opened, touch, inodes, scan } = await library(release);
    const before = inodes();
    expect((await opened.list()).items.map(({ title, status }) => [title, status])).toEqual([
      ["Film", "converted"],
      ["Ready", "playable"],
      ["Show", "converted"],
    ]);
    expect(await scan()).toMatchObject(whole);
    touch("videos");
    expect(await scan()).toMatchObject(whole);
    expect(inodes()).toEqual(before);
  });
});

test("a library of 0.1.0 whose sources were touched before the upgrade keeps each MP4 until its new one is there", async () => {
  const { rig, touch, outputs, inodes, scan } = await library(recorded("0.1.0"));
  const before = inodes();
  touch("videos");
  await rig.fleet.pause();
  const { queued, removals } = await scan();
  expect([removals.map(({ path }) => path).sort(), inodes()]).toEqual([outputs, before]);
  await rig.fleet.resume();
  for (const id of queued) await rig.fleet.job(id).wait();
  expect(await scan()).toMatchObject(whole);
});
