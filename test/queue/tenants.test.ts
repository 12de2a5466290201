import { forgetExpired } from "@ffleet/queue";
import { expect, test } from "vitest";
import { badInput, openQueue, someResult, someTasks } from "../support/queue.ts";
import { useFleet } from "../support/use-rig.ts";

async function setUp() {
  const rig = await useFleet();
  await rig.redis.command("config", "set", "appendonly", "no");
  const queue = openQueue(rig);
  /** Runs so many jobs, each for the CPU seconds in its meta, and gives each tenant's part of their sum. */
  async function shares(count) {
    const used = {};
    for (let n = 0; n < count; n++) {
      const { spec } = await queue.run(({ spec }) => spec.meta.seconds);
      used[spec.tenant] = (used[spec.tenant] ?? 0) + spec.meta.seconds;
    }
    const total = Object.values(used).reduce((sum, seconds) => sum + seconds);
    return Object.fromEntries(Object.entries(used).map(([tenant, seconds]) => [tenant, seconds / total]));
  }
  return { rig, shares, ...queue };
}

const of = (tenant, seconds = 1, more = {}) => ({ tenant, meta: { seconds }, ...more });

test("behind another tenant's backlog, a first job takes the next free core, within its priority", async () => {
  const { add, addMany, lease, shares } = await setUp();
  await addMany(200, of("importer", 30));
  await shares(5);
  await lease();
  const [upload, low] = [await add(of("newcomer")), await add(of("patient", 1, { priority: "low" }))];
  const next = [await lease(), await lease()];
  expect(next.map(({ id }) => id === upload)).toEqual([true, false]);
  expect(next[1].id).not.toBe(low);
});

test("tenants share CPU time and not turns, by weight, whatever their jobs need", async () => {
  const { rig, addMany, shares } = await setUp();
  await addMany(100, of("large", 10));
  await addMany(500, (n) => of("small", 1, { options: n % 2 ? { bitrate: "96k" } : {} }));
  expect((await shares(220)).large).toBeCloseTo(0.5, 1);
  await rig.fleet.tenant("large").set({ weight: 3 });
  expect((await shares(130)).large).toBeCloseTo(0.75, 1);
});

test("an idle tenant saves up no credit, and one that had the fleet to itself runs up no debt", async () => {
  const { add, addMany, shares } = await setUp();
  await add(of("sleeper"));
  await shares(1);
  await add(of("busy", 5000));
  await shares(1);
  await addMany(50, of("sleeper"));
  await addMany(50, of("busy"));
  expect((await shares(20)).busy).toBeCloseTo(0.5, 1);
});

test("cores that come free together go round the tenants, and a job's tasks compete as its tenant's", async () => {
  const { add, addMany, lease } = await setUp();
  await add(of("film"));
  await (await lease()).split(someTasks(20), 20);
  await addMany(20, of("clips"));
  const tenants = [];
  for (let core = 0; core < 8; core++) tenants.push((await lease()).spec.tenant);
  expect(tenants.filter((tenant) => tenant === "film")).toHaveLength(4);
});

test("a ceiling or a pause holds back only its tenant, and says so", async () => {
  const { rig, add, addMany, read, lease } = await setUp();
  await rig.fleet.tenant("capped").set({ maxCores: 2 });
  await addMany(5, of("capped"));
  await rig.fleet.pause({ tenant: "paused" });
  const paused = await add(of("paused"));
  const held = [await lease(), await lease()];
  expect(await lease()).toBeUndefined();
  const free = await add(of("free"));
  expect((await lease()).id).toBe(free);
  expect((await read(paused)).waitingReason).toBe("the normal jobs of tenant paused are paused");

  await held[0].succeed(someResult);
  expect([(await lease()).spec.tenant, await lease()]).toEqual(["capped", undefined]);
  expect(await rig.fleet.tenant("capped").set({ maxCores: null })).toMatchObject({
    waiting: 2,
    running: 2,
    cores: 2,
  });
  await rig.fleet.resume();
  expect([(await lease()).id, (await lease()).spec.tenant]).toEqual([paused, "capped"]);
});

test("usage counts every attempt once, and its daily totals outlive the jobs", async () => {
  const { rig, store, add, read, lease } = await setUp();
  const id = await add(of("acme"));
  const first = Object.assign(await lease(), { meter: () => 2 });
  first.report({ progress: 50 });
  await first.fail(badInput);
  await rig.fleet.deadLetters.replay({ tenant: "acme" });
  const made = { inputSeconds: 60, inputBytes: 5e12, outputBytes: 100 };
  await Object.assign(await lease(), { meter: () => 3.5 }).succeed(someResult, made);
  const { usage, finishedAt } = await read(id);
  expect(usage).toEqual({ cpuSeconds: 5.5, ...made });

  await forgetExpired(store, 0);
  expect(await read(id)).toBeUndefined();
  expect(await rig.fleet.tenants()).toMatchObject([
    { name: "acme", usage: [{ day: finishedAt.slice(0, 10), ...usage }] },
  ]);
});
