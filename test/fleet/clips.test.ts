import { readFileSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import which from "which";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

/** Has ffmpeg and ffprobe note each of their runs on a job's files, and ffmpeg first do `before`. */
function watchTools(rig, before = "") {
  const log = rig.write("bin/log", "");
  for (const tool of ["ffmpeg", "ffprobe"]) {
    const hook = `echo ${tool} $(echo "$*" | grep -o 'job[0-9]*.wav') >> ${log}; ${tool === "ffmpeg" ? before : ""}`;
    const script = `#!/bin/sh\ncase "$*" in *${rig.root}*) ${hook}\nesac\nexec ${which.sync(tool)} "$@"`;
    rig.env[`${tool.toUpperCase()}_PATH`] = rig.write(`bin/${tool}`, script, 0o755);
  }
  return () =>
    readFileSync(log, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => line.split(" "));
}

const clips = (rig, count, fields = {}) =>
  Array.from({ length: count }, () => rig.quick({ groups: ["g"], ...fields }));
const outcomes = async (rig) =>
  (await rig.fleet.group("g").wait()).map(
    ({ state, error, attempts }) => `${error?.code ?? state} ${attempts}`,
  );

test("tiny clips share one ffmpeg and need no ffprobe, and each is the file that it would be alone", async () => {
  const rig = await useFleet();
  const runs = watchTools(rig);
  const requests = clips(rig, 52).map((request, n) => ({
    ...request,
    options: { tags: { title: `clip ${n}` } },
  }));
  await rig.fleet.addMany(requests);
  // A batch counts as one core.
  await rig.fleet.tenant("default").set({ maxCores: 1 });
  await rig.worker();
  expect(await outcomes(rig)).toEqual(Array(52).fill("succeeded 1"));
  expect(runs()[0]).toHaveLength(1 + 50);
  expect(runs().filter(([tool]) => tool === "ffprobe")).toEqual([]);

  // An urgent job is probed and verified the ordinary way.
  const alone = await rig.fleet.add({
    ...requests[7],
    output: rig.path("alone.m4a"),
    priority: "urgent",
  });
  await alone.wait();
  expect(readFileSync(rig.path("alone.m4a")).equals(readFileSync(requests[7].output))).toBe(true);
});

test("a bad clip fails alone, and a longer job among clips keeps its turn", async () => {
  const rig = await useFleet();
  const requests = [...clips(rig, 6), rig.paced(0.2, { groups: ["g"] }), ...clips(rig, 3)];
  truncateSync(requests[2].input, 4000);
  rig.write("out/job5.m4a", "taken");
  await rig.fleet.addMany(requests);
  const worker = await rig.worker();
  expect(await outcomes(rig)).toEqual(
    requests.map((_, n) => ({ 2: "INPUT_TRUNCATED 1", 4: "OUTPUT_EXISTS 1" })[n] ?? "succeeded 1"),
  );
  const started = worker.records.filter(({ msg }) => msg === "job started").map(({ input }) => input);
  expect(started).toEqual(requests.map(({ input }) => input));
  expect(rig.staging()).toEqual([]);
});

test("when their shared ffmpeg fails, clips run one by one and spend no attempt", async () => {
  const rig = await useFleet();
  const runs = watchTools(rig, 'case "$*" in *job2.wav*) exit 1; esac');
  await rig.fleet.addMany(clips(rig, 4, { attempts: 1 }));
  await rig.worker();
  expect(await outcomes(rig)).toEqual(["succeeded 1", "FFMPEG_FAILED 1", "succeeded 1", "succeeded 1"]);
  expect(runs()[0].length).toBeGreaterThan(2);
});

test("an urgent clip does not wait for a batch, and a cancel ends one clip of it", async () => {
  const rig = await useFleet();
  const runs = watchTools(
    rig,
    `case "$*" in *job1.wav*) until [ -e ${rig.path("go")} ]; do sleep 0.05; done; esac`,
  );
  const added = await rig.fleet.addMany(clips(rig, 5));
  await rig.worker();
  await until(() => runs().length > 0);
  await (await rig.fleet.add(rig.quick({ priority: "urgent" }))).wait();
  expect((await added[1].job.cancel()).state).toBe("cancelled");
  rig.write("go", "");
  expect(await outcomes(rig)).toEqual([
    "succeeded 1",
    "CANCELLED 0",
    "succeeded 1",
    "succeeded 1",
    "succeeded 1",
  ]);
});

test("cancelling clips as they are leased takes no other clip with them", async () => {
  const rig = await useFleet();
  await rig.worker();
  const cancelled = new Set();
  for (let round = 0; round < 8; round++) {
    const [{ job }] = await rig.fleet.addMany(clips(rig, 4));
    cancelled.add((await job.cancel()).id);
    await rig.fleet.group("g").wait();
  }
  const others = (await rig.fleet.jobs()).filter(({ id }) => !cancelled.has(id));
  expect(others.map(({ state }) => state)).toEqual(Array(24).fill("succeeded"));
});

test("a WAV of some minutes that was cut short is found out", async () => {
  const rig = await useFleet();
  await rig.worker();
  const input = rig.write("cut.wav", readFileSync(rig.tone("long.wav", 420)).subarray(0, 6_500_000));
  const job = await rig.fleet.add({ input, output: `${input}.m4a`, preset: "audio" });
  await expect(job.wait()).rejects.toMatchObject({ code: "INPUT_TRUNCATED" });
});
