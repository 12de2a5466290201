import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { reach } from "../support/rig.ts";
import { useLibrary } from "./support.ts";

const frames = async (path) =>
  (
    await execa("ffmpeg", [
      "-v",
      "error",
      "-i",
      path,
      "-map",
      "0:v:0",
      "-fps_mode",
      "passthrough",
      "-f",
      "md5",
      "-",
    ])
  ).stdout;

test("work runs in the order in which people will want it, whatever order it arrived in", async () => {
  const { rig, library, folder, add, addAll, tiers, drained } = await useLibrary();
  await addAll(
    ["Alpha.S01E10.mkv", "Beta.S01E01.mkv", "beta_1x03.mkv", "Beta.S02E01.mkv", "Gamma.S01E01.mkv"],
    "remux",
  );
  await add("Old.2020.mkv", "remux", "2019-01-01");
  await library.scan(folder);
  await add("Alpha.S01E02.mkv", "remux");
  await add("New.1950.mkv", "remux");
  const playing = await add("Beta - 1x02.mp4", "playable");
  await library.scan(folder);

  await library.open("Gamma");
  expect(await tiers()).toMatchObject({ "Gamma.S01E01": "high", "Beta.S01E01": "background" });
  expect(await library.play(playing)).toMatchObject({ type: "original", path: playing });
  await library.close();
  expect(await tiers()).toMatchObject({
    "Gamma.S01E01": "background",
    "Beta.S01E01": "background",
    beta_1x03: "high",
  });

  await rig.worker();
  await drained();
  const jobs = (await rig.fleet.jobs()).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const order = jobs.map(({ input }) => basename(input, ".mkv"));
  expect(order.slice(0, 4)).toEqual(["beta_1x03", "Beta.S02E01", "New.1950", "Old.2020"]);
  expect(order.filter((name) => name.startsWith("Alpha"))).toEqual(["Alpha.S01E02", "Alpha.S01E10"]);
});

test("each viewer has a promotion of their own", async () => {
  const { library, folder, addAll, tiers } = await useLibrary();
  await addAll(["A.S01E01.mkv", "B.S01E01.mkv", "C.S01E01.mkv"]);
  await library.scan(folder);
  await library.open("A", { viewer: "den" });
  await library.open("B", { viewer: "kitchen" });
  await library.open("C", { viewer: "den" });
  await library.scan(folder);
  expect(await tiers()).toEqual({ "A.S01E01": "background", "B.S01E01": "high", "C.S01E01": "high" });
});

test("play preempts for a stream, and the MP4 is made of its segments although the command is gone", async () => {
  const { rig, library, folder, out, add, pacedWorker, drained } = await useLibrary();
  const path = await add("Film.2020.mkv", "long");
  await pacedWorker();
  const backlog = await rig.fleet.add(rig.paced(60, { priority: "low" }));
  await reach(backlog, "running");
  await library.scan(folder);

  const { records, exitCode } = await rig.cli(["library", "play", path, "--out", out, "--json"]);
  expect([exitCode, records[0].type]).toEqual([0, "hls"]);
  expect(readFileSync(records[0].path, "utf8")).toContain("180p.m3u8");
  expect(await backlog.status()).toMatchObject({ preemptions: 1 });
  await backlog.cancel();
  await drained();
  expect(existsSync(join(out, "Film.2020.mp4"))).toBe(true);

  expect((await library.scan(folder)).queued).toEqual([]);
  const mp4 = await library.play(path);
  expect(mp4).toMatchObject({ type: "mp4", path: join(out, "Film.2020.mp4") });
  expect(await frames(mp4.path)).toBe(await frames(join(dirname(records[0].path), "180p.m3u8")));
  const made = await rig.fleet.jobs({ state: "succeeded" });
  expect(made.map(({ results }) => Object.keys(results))).toEqual([["stream", "mp4"]]);

  const streams = () => readdirSync(join(out, ".streams")).filter((name) => name !== ".ffleet");
  expect(streams()).toHaveLength(1);
  utimesSync(mp4.path, 0, 0);
  await library.scan(folder);
  expect(streams()).toEqual([]);
});

test("a viewer who moves on is not held up by their last stream, which becomes interrupted work", async () => {
  const { library, folder, add, tiers, pacedWorker, rig } = await useLibrary();
  const [first, second] = [await add("A.S01E01.mkv", "long"), await add("B.S01E01.mkv", "long")];
  await add("A.S01E02.mkv");
  await library.scan(folder);
  await rig.fleet.pause({ priority: "background" });
  await rig.fleet.pause({ priority: "high" });
  const worker = await pacedWorker({ FFLEET_PREEMPT: "evict" });
  await library.play(first);
  await rig.fleet.pause({ worker: worker.name, now: true });
  await expect.poll(tiers).toMatchObject({ "A.S01E02": "high", "B.S01E01": "background" });
  const playing = library.play(second);
  await expect.poll(tiers).toEqual({ "A.S01E01": "normal", "A.S01E02": "background", "B.S01E01": "urgent" });
  await rig.fleet.resume({ worker: worker.name });
  expect(await playing).toMatchObject({ type: "hls" });
});

test("play --wait needs no scan, uses the names of the workers' roots, and ends with the MP4", async () => {
  const { rig, library, out, add } = await useLibrary();
  const FFLEET_ROOTS = `nas=${rig.root}`;
  await rig.worker({ FFLEET_ROOTS });
  const play = (path) =>
    rig.cli(["library", "play", path, "--out", out, "--wait"], { FFLEET_ROOTS: undefined });
  const { stdout } = await play(await add("sample.mkv"));
  expect(stdout.split("\n").map((path) => basename(path))).toEqual(["index.m3u8", "sample.mp4"]);
  const { input, outputs } = (await rig.fleet.jobs()).at(-1);
  expect([input, outputs.stream.output]).toEqual(["nas://videos/sample.mkv", expect.stringMatching(/^nas:/)]);
  // The job that the page's viewers watch may run beside it, and either may publish first.
  const seekable = { input, preset: "web", output: outputs.mp4.output, options: { seekable: true } };
  const run = async (request) => (await (await rig.fleet.add(request)).wait()).result.action;
  expect(await run(seekable)).toBe("skip");
  const output = "nas://first.mp4";
  await run({ ...seekable, output });
  expect(await run({ input, outputs: { ...outputs, mp4: { ...outputs.mp4, output } } })).toBe("skip");
  const stray = await rig.fleet.add({
    input,
    output: "nas://a.mp4",
    preset: "web",
    options: { pictureFrom: rig.folder },
  });
  await expect(stray.wait()).rejects.toMatchObject({ code: "OUTSIDE_ROOTS" });

  // A picture that browsers play is copied from the source.
  const remuxed = await add("Remux.mkv", "remux");
  const { id, type } = await library.play(remuxed);
  expect([type, await frames(await library.converted(id))]).toEqual(["hls", await frames(remuxed)]);
  expect(await play(rig.write("notes.mkv", "text"))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("INPUT_UNREADABLE"),
  });
});
