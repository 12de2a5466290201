import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Rig } from "../support/rig.ts";
import { useLibrary } from "./support.ts";

const rig = new Rig();
beforeAll(async () => {
  await rig.redis.start();
  await rig.fleet.pause();
  await rig.worker();
});
afterAll(() => rig.close());

/** A library whose files are converted. The fleet is paused except during `work`. */
async function converted(files) {
  const place = await useLibrary(rig);
  for (const [name, kind] of Object.entries(files)) await place.add(name, kind);
  await place.library.scan(place.folder);
  async function work() {
    await rig.fleet.resume();
    await place.drained();
    await rig.fleet.pause();
  }
  await work();
  const inode = (name) => statSync(join(place.out, name)).ino;
  return { ...place, work, inode, scan: (options?) => place.library.scan(place.folder, options) };
}

/** As a tag editor may, between the blocks that are sampled. */
function editKeepingTime(path) {
  const [bytes, { mtime }] = [readFileSync(path), statSync(path)];
  expect(bytes.length / 8).toBeGreaterThan(16_384);
  bytes[Math.floor(bytes.length / 8)] ^= 1;
  writeFileSync(path, bytes);
  utimesSync(path, mtime, mtime);
}

test("a source that is touched, restored or moved to a new disk keeps its MP4, and nothing is queued", async () => {
  const { library, folder, inode, scan } = await converted({ "Show/Film.mkv": "remux" });
  const [source, before] = [join(folder, "Show/Film.mkv"), inode("Show/Film.mp4")];
  const unmoved = { queued: [], removals: [], counts: { converted: 1 } };
  utimesSync(source, 1e9, 1e9);
  expect(await scan({ dryRun: true })).toMatchObject(unmoved);
  expect(await scan()).toMatchObject(unmoved);
  utimesSync(source, 2e8, 2e8);
  expect(await library.play(source)).toMatchObject({ type: "mp4" });
  chmodSync(source, 0o600);
  expect(await scan()).toMatchObject(unmoved);

  cpSync(folder, rig.path("disk"), { recursive: true });
  utimesSync(rig.path("disk/Show/Film.mkv"), 3e8, 3e8);
  rmSync(folder, { recursive: true });
  expect(await library.scan(rig.path("disk"))).toMatchObject(unmoved);
  expect(inode("Show/Film.mp4")).toBe(before);
});

test("an edit that keeps a file's size and time is seen, and its MP4 stays until the new one is there", async () => {
  const { library, folder, out, work, inode, scan } = await converted({ "Film.mkv": "large" });
  const [output, before] = [join(out, "Film.mp4"), inode("Film.mp4")];
  editKeepingTime(join(folder, "Film.mkv"));
  const { stdout } = await rig.cli(["library", "scan", folder, "--out", out, "--dry-run"]);
  expect(stdout).toContain(`would remove ${output}: its source has changed`);

  expect(await scan()).toMatchObject({ counts: { transcode: 1 }, removals: [{ path: output }] });
  expect(await scan()).toMatchObject({ queued: [], counts: { transcode: 1 } });
  await expect(library.file((await library.list()).items[0].id)).rejects.toThrow(/no such file/);
  expect(inode("Film.mp4")).toBe(before);
  await work();
  expect(await scan()).toMatchObject({ queued: [], removals: [], counts: { converted: 1 } });
  expect(inode("Film.mp4")).not.toBe(before);
});

test("no MP4 goes without a replacement, but by prune, and none that its user has changed", async () => {
  const files = { "Cut.mkv": "remux", "Tagged.mkv": "remux", "Ready.mkv": "remux", "Old.mkv": "remux" };
  const { folder, out, add, work, inode, scan } = await converted(files);
  const before = inode("Cut.mp4");
  truncateSync(await add("Cut.mkv", "remux"), 9000);
  utimesSync(join(folder, "Cut.mkv"), 1e9, 1e9);
  await add("Ready.mkv", "playable");
  await add("Tagged.mkv");
  expect((await scan()).counts).toMatchObject({ skipped: 1, playable: 1, transcode: 1 });
  appendFileSync(join(out, "Tagged.mp4"), "the user's tags");
  await work();
  expect(readFileSync(join(out, "Tagged.mp4"), "latin1")).toMatch(/the user's tags$/);

  rmSync(join(folder, "Tagged.mkv"));
  rmSync(join(folder, "Old.mkv"));
  const paths = [join(out, "Old.mp4"), join(out, "Ready.mp4")];
  const pruned = { pruned: 2, removals: paths.map((path) => ({ path })) };
  expect(await scan({ prune: true, dryRun: true })).toMatchObject(pruned);
  expect(paths.filter(existsSync)).toEqual(paths);
  expect(await scan({ prune: true })).toMatchObject(pruned);
  expect([...paths, join(out, "Tagged.mp4")].map(existsSync)).toEqual([false, false, true]);

  await add("Cut.mkv", "remux");
  expect(await scan()).toMatchObject({ queued: [], counts: { converted: 1 } });
  expect(inode("Cut.mp4")).toBe(before);
});

test("a file that is moved over another brings its MP4 along", async () => {
  const { folder, out, inode, scan } = await converted({ "Film.mkv": "transcode", "Better.mkv": "remux" });
  const better = inode("Better.mp4");
  renameSync(join(folder, "Better.mkv"), join(folder, "Film.mkv"));
  const report = { queued: [], pruned: 0, removals: [{ path: join(out, "Film.mp4") }] };
  expect(await scan({ dryRun: true, prune: true })).toMatchObject(report);
  expect(await scan()).toMatchObject(report);
  expect([inode("Film.mp4"), existsSync(join(out, "Better.mp4"))]).toEqual([better, false]);
});
