import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import { Library } from "@ffleet/library";
import { expect, test } from "vitest";
import { cleanEnv, cliPath } from "../support/command.ts";
import { until } from "../support/until.ts";
import { useLibrary } from "./support.ts";

const statuses = ({ folder, findings }) =>
  Object.fromEntries(findings.map(({ path, status }) => [relative(folder, path), status]));

test("a scan queues only what needs it, and a second one queues and probes nothing", async () => {
  const { rig, folder, out, add, addAll, drained } = await useLibrary();
  await add("Ready (2001).mp4", "playable");
  await add("Show/Season 1/Show.S01E01.mkv", "remux");
  const original = await add("100% it's -old (1999).mkv");
  await addAll([
    "a-sample.mkv",
    "Sample/b.mkv",
    "Sample 1.mkv",
    "Film (2001) Sample x264.mkv",
    "c.mkv.part",
    "incomplete/d.mkv",
    "e.mkv",
    "Extras/f.mkv",
  ]);
  rig.write("videos/e.mkv.aria2", "");
  truncateSync(await add("cut.mkv"), 9000);
  truncateSync(await add("holes.mp4", "playable"), 50_000_000);
  symlinkSync(await rig.video("elsewhere.avi"), join(folder, "link.avi"));
  const before = statSync(original);

  const log = rig.write("probes", "");
  const env = {
    FFPROBE_PATH: rig.write("tools/ffprobe", `#!/bin/sh\necho >>'${log}'\nexec ffprobe "$@"\n`, 0o755),
  };
  const scan = (...flags) =>
    rig.cli(["library", "scan", folder, "--out", out, "--exclude", "extras", "--json", ...flags], env);

  const { counts, estimatedBytes } = (await scan("--dry-run")).records.at(-1);
  expect(counts).toEqual({ playable: 1, converted: 0, remux: 1, transcode: 1, skipped: 10, failed: 0 });
  expect(estimatedBytes).toBeGreaterThan(10_000);
  expect([existsSync(out), await rig.fleet.jobs()]).toEqual([false, []]);

  expect((await scan()).records.map(({ output, priority }) => [relative(out, output), priority])).toEqual([
    ["100% it's -old (1999).mp4", "low"],
    ["Show/Season 1/Show.S01E01.mp4", "background"],
  ]);
  expect(statSync(log).size).toBeGreaterThan(0);
  truncateSync(log);
  expect(await scan()).toMatchObject({ exitCode: 0, records: [] });
  await rig.worker();
  await drained();
  expect(await scan()).toMatchObject({ records: [], stderr: expect.stringContaining("2 converted") });
  expect(statSync(log).size).toBe(0);
  expect(await rig.fleet.jobs()).toHaveLength(2);
  expect(statSync(original)).toMatchObject({ size: before.size, mtimeMs: before.mtimeMs });
});

test("a replaced file gets a new output, a renamed one keeps its own, and only prune removes one", async () => {
  const { rig, library, folder, out, add, drained } = await useLibrary();
  const [first, second] = [await add("First.mkv"), await add("Second.mkv", "remux")];
  await add("First.avi", "remux");
  rig.write("converted/Second.mp4", "someone else's");
  await rig.worker();
  const outputOf = async (path) =>
    (await library.scan(folder)).findings.find((one) => one.path === path).output;
  const firstOutput = await outputOf(first);
  await drained();
  const stale = readFileSync(firstOutput);

  await add("First.mkv", "remux");
  renameSync(second, join(folder, "Renamed.mkv"));
  const report = await library.scan(folder);
  expect(statuses(report)).toEqual({
    "First.avi": "converted",
    "First.mkv": "remux",
    "Renamed.mkv": "converted",
  });
  await drained();
  expect(readFileSync(firstOutput).equals(stale)).toBe(false);

  renameSync(folder, `${folder}-away`);
  rig.write("videos/.mount-point", "");
  expect(await library.scan(folder, { prune: true })).toMatchObject({ pruned: 0 });
  rmSync(folder, { recursive: true });
  renameSync(`${folder}-away`, folder);
  rmSync(join(folder, "Renamed.mkv"));
  expect(await library.scan(folder)).toMatchObject({ queued: [], counts: { converted: 2 } });
  expect(existsSync(join(out, "Renamed.mp4"))).toBe(true);
  expect(await library.scan(folder, { prune: true })).toMatchObject({ pruned: 1 });
  expect(readdirSync(out).filter((name) => /^[RS]/.test(name))).toEqual(["Second.mp4"]);
  expect(readFileSync(join(out, "Second.mp4"), "utf8")).toBe("someone else's");
});

test("scans at the same time queue each file once, and new options replace only waiting jobs", async () => {
  const { rig, library, folder, out, add } = await useLibrary();
  const path = await add("Show.S01E01.mkv");
  for (const name of ["Show.S01E01.avi", "Show.S01E02.mkv"]) linkSync(path, join(folder, name));
  await Promise.all([library.scan(folder), new Library({ fleet: rig.fleet, out }).scan(folder)]);
  const waiting = () => rig.fleet.jobs({ state: "waiting" });
  expect(new Set((await waiting()).map(({ output }) => output)).size).toBe(3);
  expect(await waiting()).toHaveLength(3);

  await library.scan(folder, { options: { maxHeight: 90 }, exclude: ["*.avi"] });
  expect((await waiting()).map(({ options }) => options)).toEqual(
    Array(2).fill({ maxHeight: 90, seekable: true }),
  );
});

test("a file that failed is reported, and not queued again", async () => {
  const { rig, library, folder, out, add, drained } = await useLibrary();
  await add("Film.mkv");
  await library.scan(folder);
  rig.write("converted/Film.mp4", "in the way");
  await rig.worker();
  await drained();
  rmSync(join(out, "Film.mp4"));
  expect(await library.scan(folder)).toMatchObject({
    queued: [],
    findings: [{ status: "failed", reason: expect.stringContaining("OUTPUT_EXISTS") }],
  });
});

test("a scan refuses what would harm the originals or misread its state", async () => {
  const { library, rig, folder, out, add } = await useLibrary();
  await add("Film.mkv");
  await expect(new Library({ fleet: rig.fleet, out: folder }).scan(folder)).rejects.toThrow(
    /a separate folder/,
  );
  await expect(library.scan(join(folder, "none"))).rejects.toThrow(/expected a folder/);
  await expect(library.scan(folder, { options: { duration: 5 } })).rejects.toThrow(/whole/);
  await library.scan(folder);
  const records = join(out, ".ffleet/library/files");
  writeFileSync(join(records, readdirSync(records)[0]), '{"format":2}');
  await expect(library.scan(folder)).rejects.toThrow(/has format 2/);
});

test("watch queues a file when it is whole, and drops the job of one that goes", async () => {
  const { rig, folder, out, add, tiers } = await useLibrary();
  const whole = readFileSync(await add("Old.mkv"));
  const arriving = rig.write("videos/New/New.S01E01.mkv", whole.subarray(0, 9000));
  const watcher = rig.start(["library", "watch", folder, "--out", out, "--settle", "200ms", "--json"]);
  await until(() => watcher.records.length > 0);
  appendFileSync(arriving, whole.subarray(9000));
  rmSync(join(folder, "Old.mkv"));
  await expect.poll(tiers).toEqual({ "New.S01E01": "background" });
  await expect
    .poll(() => watcher.records.map(({ input }) => basename(input)))
    .toEqual(["Old.mkv", "New.S01E01.mkv"]);
  watcher.signal("SIGTERM");
  expect((await watcher.ended()).exitCode).toBe(0);
});

test("a job that failed through no fault of its file is replayed", async () => {
  const { rig, library, folder, add, drained } = await useLibrary();
  await add("Film.mkv");
  const { queued } = await library.scan(folder);
  const stranger = await rig.worker({ FFLEET_ROOTS: folder });
  await drained();
  await stranger.kill();
  expect(await rig.fleet.jobs()).toMatchObject([{ error: { code: "OUTSIDE_ROOTS" } }]);
  await library.scan(folder);
  expect(await rig.fleet.jobs()).toMatchObject([{ id: queued[0], state: "waiting" }]);
});

test("a scan leaves alone what another process adds while it runs", async () => {
  const { rig, library, folder, out, add } = await useLibrary();
  await add("First.mkv");
  renameSync(await add("Late.mkv"), rig.path("Late.mkv"));
  const onProgress = () => {
    renameSync(rig.path("Late.mkv"), join(folder, "Late.mkv"));
    execFileSync(process.execPath, [cliPath, "library", "scan", folder, "--out", out], {
      env: cleanEnv(rig.env),
      stdio: "ignore",
    });
  };
  await library.scan(folder, { onProgress });
  expect(await rig.fleet.jobs()).toMatchObject([{ state: "waiting" }, { state: "waiting" }]);
});
