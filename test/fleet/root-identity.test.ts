import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { RootRecords, Store } from "@ffleet/queue";
import { readSettings } from "@ffleet/settings";
import { Storage } from "@ffleet/storage";
import { expect, test } from "vitest";
import { mountAgain, mountTmpfs } from "../support/machine.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

function recordsOf(rig) {
  const store = new Store({ address: rig.redis.socket, prefix: "ffleet" });
  rig.defer(() => store.close());
  return new RootRecords(store);
}

/** The check that a newly started worker would make of its root. */
async function watch(rig, root) {
  const storage = await Storage.open(readSettings({}, [{ FFLEET_ROOTS: root }]));
  storage.join(recordsOf(rig));
  return () => storage.watches[0].check();
}

const checkOnce = async (rig, root) => (await watch(rig, root))();

/** The first line of a worker's log that matches. */
const said = (worker, pattern) => until(() => pattern.exec(JSON.stringify(worker.records)));

test("a worker that starts before its disk waits for it, and a new disk takes one command", async (context) => {
  const rig = await useFleet();
  const nas = mountTmpfs(rig, context, "nas", "1m");
  const point = rig.path("mnt");
  const env = { FFLEET_ROOTS: `in=${rig.path("in")},media=${point}` };
  rig.tone("in/a.wav");
  rig.tone("nas/b.wav");
  let unmount = mountAgain(rig, nas.point, point);
  const first = await rig.worker(env);
  await first.kill();
  unmount();

  const add = (input, output) => rig.fleet.add({ input, output, preset: "audio", attempts: 1 });
  const jobs = [await add("in://a.wav", "media://a.m4a"), await add("media://b.wav", "media://b.m4a")];
  const worker = await rig.worker(env);
  await said(worker, /is not mounted/);
  unmount = mountAgain(rig, nas.point, point);
  await Promise.all(jobs.map((job) => job.wait()));
  expect(readdirSync(nas.point).sort()).toEqual([".ffleet", "a.m4a", "b.m4a", "b.wav"]);
  unmount();
  expect(readdirSync(point)).toEqual([]);

  mountAgain(rig, mountTmpfs(rig, context, "new", "1m").point, point);
  const problem = await checkOnce(rig, `media=${point}`);
  const [, command] = /is not the storage that the fleet has used.*`ffleet (.*)`/.exec(problem);
  expect(await rig.cli(["accept-root", "0"])).toMatchObject({ exitCode: 2 });
  expect(await rig.cli(command.split(" "))).toMatchObject({ exitCode: 0 });
  await (await add("in://a.wav", "media://c.m4a")).wait();
  expect(existsSync(rig.path("new/c.m4a"))).toBe(true);
});

test("hosts know a read-only root by its files, from an empty first start on, and write nothing", async (context) => {
  const rig = await useFleet();
  mountTmpfs(rig, context, "disk", "1m");
  rig.tone("disk/films/a.wav");
  for (const host of ["a", "b"]) mkdirSync(rig.path(host));
  const [a, b] = await Promise.all(["a", "b"].map((host) => watch(rig, `media=${rig.path(host)}`)));
  expect([await a(), await b()]).toEqual([undefined, undefined]);

  const unmount = mountAgain(rig, rig.path("disk"), rig.path("a"), "bind,ro");
  expect([await a(), await b()]).toEqual([undefined, expect.stringContaining("is not the storage")]);
  expect(await checkOnce(rig, `media=${rig.path("disk")}`)).toBeUndefined();
  expect(await checkOnce(rig, rig.path("b"))).toBeUndefined();
  mountAgain(rig, rig.path("disk"), rig.path("b"), "bind,ro");
  expect(await b()).toBeUndefined();

  await rig.redis.command("flushall");
  unmount();
  expect(await a()).toContain("is not mounted");
  expect([readdirSync(rig.path("a")), readdirSync(rig.path("disk"))]).toEqual([[], ["films"]]);
});

test("a folder that is deleted and made again is the same root", async () => {
  const rig = await useFleet();
  rig.tone("out/a.wav");
  const root = `media=${rig.path("out")}`;
  const running = await watch(rig, root);
  expect(await running()).toBeUndefined();
  rmSync(rig.path("out"), { recursive: true });
  mkdirSync(rig.path("out"));
  expect([await checkOnce(rig, root), await running()]).toEqual([undefined, undefined]);
});

test("a missing root is waited for if the fleet knows it, and is otherwise a mistake", async () => {
  const rig = await useFleet();
  rig.tone("nas/a.wav");
  await checkOnce(rig, `media=${rig.path("nas")}`);
  symlinkSync(rig.path("later"), rig.path("link"));
  expect((await rig.cli(["worker", "--root", `meida=${rig.path("link")}`])).stderr).toContain(
    "cannot be used",
  );

  const job = await rig.fleet.add({
    input: "media://a.wav",
    output: "media://a.m4a",
    preset: "audio",
    attempts: 1,
  });
  await said(await rig.worker({ FFLEET_ROOTS: `media=${rig.path("link")}` }), /cannot be read/);
  renameSync(rig.path("nas"), rig.path("later"));
  expect((await job.wait()).state).toBe("succeeded");
});

test("a root keeps the records of its latest 100 hosts, and they expire", async () => {
  const rig = await useFleet();
  const records = recordsOf(rig);
  const root = { name: "media", path: "/media" };
  for (let host = 0; host < 105; host++) await records.remember(root, `host${host}`, {});
  const seats = (await records.recall(root)).map(({ seat }) => seat);
  expect([seats.length, seats.includes("host104")]).toEqual([100, true]);
  expect(await rig.redis.command("ttl", "{ffleet}:fleet:root:media")).toBeGreaterThan(0);
});
