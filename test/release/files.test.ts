import { createHash } from "node:crypto";
import { readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { Library } from "@ffleet/library";
import { expect, test } from "vitest";
import { useBucket } from "../remote/support.ts";
import { useFleet } from "../support/use-rig.ts";
import { decoded, restoreSnapshot, takeSnapshot } from "./snapshot.ts";

// What ffleet 0.1.0 wrote, as record-files.ts recorded it.
const release = JSON.parse(readFileSync(new URL("files.json", import.meta.url), "utf8"));

/** A catalog holds its sources' paths, and ids that are hashes of them. Only these are changed. */
function relocated(root) {
  const idOf = (path) => createHash("sha256").update(path).digest("hex").slice(0, 20);
  let json = JSON.stringify(release.files).replaceAll(release.root, root);
  for (const name of ["videos", ...Object.keys(release.files)])
    json = json.replaceAll(idOf(`${release.root}/${name}`), idOf(`${root}/${name}`));
  return JSON.parse(json);
}

async function upgraded({ roots = [], ...env } = {}) {
  const rig = await useFleet();
  restoreSnapshot(relocated(rig.root), rig.root);
  writeFileSync(rig.env.FFLEET_PRESETS, JSON.stringify(release.presets));
  await rig.worker({ ...env, FFLEET_ROOTS: [`media=${rig.root}`, ...roots].join() });

  const end = async (request) =>
    (await rig.fleet.add(request)).wait().then(
      ({ result }) => result,
      ({ code }) => code,
    );
  const endAll = (requests) => Promise.all(requests.map(end));
  function touch(folder) {
    for (const name of Object.keys(takeSnapshot(rig.path(folder))))
      utimesSync(rig.path(folder, name), 1e9, 1e9);
  }
  return { rig, end, endAll, touch };
}

const skips = (jobs) => jobs.map(({ output }) => ({ ...release.results[output], action: "skip" }));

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
  const { rig, endAll, touch } = await upgraded();
  expect(await endAll(changed)).toEqual(changed.map(() => "OUTPUT_EXISTS"));
  expect(await endAll(release.jobs)).toEqual(skips(release.jobs));

  touch("in");
  renameSync(rig.path("in"), rig.path("moved"));
  const moved = (jobs) => JSON.parse(JSON.stringify(jobs).replaceAll("media://in/", "media://moved/"));
  expect(await endAll(moved([...release.jobs, ...speltOut]))).toEqual(skips([...release.jobs, ...speltOut]));
  expect(await endAll(moved(changed))).toEqual(changed.map(() => "OUTPUT_EXISTS"));
});

test("checkpoints are found under their name, and go with the job", async () => {
  const { rig, end } = await upgraded();
  const [folder] = rig.staging();
  expect(await end(release.chunked)).toMatchObject({ action: "transcode", durationSeconds: 2 });
  await expect.poll(() => rig.staging()).toEqual([]);
  const [receipt] = Object.entries(takeSnapshot(rig.path("out/.ffleet/receipts"))).filter(
    ([name]) => !release.files[`out/.ffleet/receipts/${name}`],
  );
  expect(JSON.parse(receipt[1].text).origin.slice(0, 32)).toBe(folder.slice(-32));
});

test("outputs in a bucket are skip, also after a touch, and are replaced whole", async (context) => {
  const bucket = await useBucket(context);
  for (const [key, object] of Object.entries(release.objects))
    await bucket.put(key, decoded(object), object.headers);
  const { endAll, touch } = await upgraded({ ...bucket.env, roots: [`bucket=${bucket.url()}`] });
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

async function library() {
  const { rig, touch } = await upgraded();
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

test("a library opens whole, and after one scan a touch is harmless", async () => {
  const { library: opened, touch, inodes, scan } = await library();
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

test("a library whose sources were touched before the upgrade keeps each MP4 until its new one is there", async () => {
  const { rig, touch, outputs, inodes, scan } = await library();
  const before = inodes();
  touch("videos");
  await rig.fleet.pause();
  const { queued, removals } = await scan();
  expect([removals.map(({ path }) => path).sort(), inodes()]).toEqual([outputs, before]);
  await rig.fleet.resume();
  for (const id of queued) await rig.fleet.job(id).wait();
  expect(await scan()).toMatchObject(whole);
});
