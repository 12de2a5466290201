import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { processes } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const add = (...args) => ["add", "--preset", "audio", "--out", "out", "--json", ...args];
const ids = ({ records }) => records.map(({ id }) => id);

test("`up` keeps its queue and its roots across a kill -9, and brings its Redis back", async () => {
  const rig = useRig();
  rig.env.FFLEET_REDIS_URL = undefined;
  const first = rig.start(["up", "--root", `media=${rig.root}`]);
  await first.logged("worker started");
  expect(await rig.cli(["up"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("already running"),
  });
  await rig.cli(["pause"]);
  rig.tone("in/a.wav");
  const [id] = ids(
    await rig.cli(["add", "media://in", "--preset", "audio", "--out", "media://out", "--json"]),
  );
  await first.kill();

  const second = rig.start(["up"]);
  await second.logged("worker started");
  process.kill(
    processes().find(({ parent, args }) => parent === second.pid && args[0].includes("redis")).pid,
    "SIGKILL",
  );
  await until(async () => (await rig.cli(["resume"])).exitCode === 0);
  expect(await rig.cli(["wait", id, "--json"])).toMatchObject({
    exitCode: 0,
    records: [{ id, output: "media://out/a.m4a" }],
  });

  second.signal("SIGTERM");
  expect((await second.ended()).exitCode).toBe(0);
  expect([existsSync(rig.path("out/a.m4a")), existsSync(`${rig.env.FFLEET_DATA}/redis.sock`)]).toEqual([
    true,
    false,
  ]);
});

test("add, jobs, status, promote, wait and workers", async () => {
  const rig = await useFleet();
  rig.tone("in/small.wav", 0.2);
  rig.tone("in/large.wav", 1);
  const added = await rig.cli(add("in", "--group", "a", "--group", "b", "--priority", "low", "--key", "k"));
  expect(added.records).toMatchObject(
    ["large", "small"].map((name) => ({
      input: rig.path("in", `${name}.wav`),
      groups: ["a", "b"],
      priority: "low",
    })),
  );
  expect(ids(await rig.cli(add("in", "--key", "k")))).toEqual(ids(added));
  expect(ids(await rig.cli(["jobs", "--state", "waiting", "--group", "b", "--json"]))).toEqual(ids(added));
  expect((await rig.cli(["status", ids(added)[0]])).stdout).toMatch(/^why +no worker is running$/m);
  expect((await rig.cli(["promote", ...ids(added), "--to", "high", "--json"])).records).toMatchObject([
    { priority: "high" },
    { priority: "high" },
  ]);

  const worker = await rig.worker();
  const waited = await rig.cli(["wait", "--group", "a", "--json"]);
  expect([waited.exitCode, ids(waited).toSorted()]).toEqual([0, ids(added).toSorted()]);
  expect((await rig.cli(["workers", "--json"])).records).toMatchObject([
    { name: worker.name, cores: 1, state: "ready" },
  ]);
  expect(await rig.cli(["status", "nope"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("JOB_NOT_FOUND"),
  });
});

test("add refuses a path for which no live worker has a root, before anything is queued", async () => {
  const rig = await useFleet();
  await rig.worker();
  const refused = await rig.cli(add(rig.tone("a.wav"), `${rig.root}-other/b.wav`));
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("OUTSIDE_ROOTS") });
  expect(await rig.fleet.jobs()).toEqual([]);
});

test("without Redis, add exits with 3, and a slip is still named as one", async () => {
  const rig = useRig();
  const [absent, slip] = await Promise.all([
    rig.cli(add(rig.tone("a.wav"))),
    rig.cli(add("a.wav", "--preset", "wbe")),
  ]);
  expect(absent).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("REDIS_UNREACHABLE") });
  expect(slip).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("did you mean web?") });
});

test("dead letters are summed up, listed, replayed and purged, by their filters", async () => {
  const rig = await useFleet();
  await rig.worker();
  const dlq = (...args) => rig.cli(["dlq", ...args, "--json"]);
  const empty = await rig.cli(
    add(rig.write("a.wav", ""), rig.write("b.wav", ""), "--group", "empty", "--wait"),
  );
  const missing = await rig.cli(add("c.wav", "--attempts", "1", "--wait"));
  expect([empty.exitCode, missing.exitCode]).toEqual([1, 1]);

  expect((await dlq("summary")).records).toMatchObject([
    { code: "INPUT_UNREADABLE", count: 2 },
    { code: "INPUT_NOT_FOUND", count: 1 },
  ]);
  expect(ids(await dlq("list", "--group", "empty", "--since", "1h"))).toEqual(ids(empty));
  expect(await rig.fleet.deadLetters.list({ since: "1ms" })).toEqual([]);
  for (const args of [["purge"], ["replay", "nope"]]) expect((await dlq(...args)).exitCode).toBe(2);

  rig.tone("c.wav");
  expect(ids(await dlq("replay", "--code", "INPUT_NOT_FOUND", "--priority", "high"))).toEqual(ids(missing));
  expect(await rig.fleet.job(ids(missing)[0]).wait()).toMatchObject({ priority: "high", attempts: 1 });
  expect(ids(await dlq("purge", "--all"))).toEqual(ids(empty));
  expect((await rig.fleet.jobs()).map(({ id }) => id)).toEqual(ids(missing));
});

test("presets lists the built-in ones and the operator's", async () => {
  const { records } = await useRig().cli(["presets", "--json"], { FFLEET_REDIS_URL: "" });
  expect(records.map(({ name }) => name)).toEqual([
    "audio",
    "podcast",
    "web",
    "hls",
    "shrink",
    "thumbnail",
    "animation",
    "storyboard",
    "waveform",
    "ffmpeg",
    "paced",
    "paced-wide",
  ]);
  expect(records[1].options.loudness.default).toBe(-16);
});
