import {
  advertise,
  listenForWakes,
  postponeStaging,
  queueDepths,
  requestCancel,
  takeAbandonedStaging,
} from "@ffleet/queue";
import { expect, test, vi } from "vitest";
import { badInput, openQueue, someTasks } from "../support/queue.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

async function setUp() {
  const rig = await useFleet();
  return { rig, ...openQueue(rig) };
}

/** Six idle hosts, each of which tells `hear` of its wakes. */
async function idleHosts(store, hear) {
  for (const instance of ["a", "b", "c", "d", "e", "f"]) {
    const offer = { abilities: {} };
    await advertise(store, {
      instance,
      info: { name: instance },
      offer,
      room: "idle",
      events: [],
      ttlMs: 60_000,
    });
    listenForWakes(store, instance, (work) => hear(work, instance));
  }
}

test("a job in tasks counts once, as running while one of its tasks is held and as waiting otherwise", async () => {
  const { store, addMany, lease } = await setUp();
  const depth = async () => (await queueDepths(store)).find(({ priority }) => priority === "normal");
  await addMany(2);
  await (await lease()).split(someTasks(3), 3);
  await expect.poll(depth).toMatchObject({ waiting: 2, running: 0 });

  const tasks = [await lease(), await lease()];
  expect(await depth()).toMatchObject({ waiting: 1, running: 1 });
  for (const task of tasks) await task.handBack("its disk is full", 60_000);
  expect(await depth()).toMatchObject({ waiting: 2, running: 0 });
});

test("an add wakes a few of many idle hosts, and an urgent add or a cancel of running work wakes all", async () => {
  const { store, add, lease } = await setUp();
  const heard = [];
  await idleHosts(store, (work) => heard.push(work ?? "anything"));
  const count = (word) => heard.filter((each) => each === word).length;
  // Each looks once when it has subscribed.
  await until(() => count("anything") === 6);

  const running = await add();
  await lease();
  await requestCancel(store, [await add({ priority: "low" })]);
  await requestCancel(store, [running]);
  await add({ priority: "urgent" });
  await until(() => count("urgent") === 6);
  expect(["normal", "low", "anything"].map(count)).toEqual([4, 4, 6 + 6]);
});

test("a burst of adds reaches every idle host", async () => {
  const { store, add } = await setUp();
  const [subscribed, woken] = [new Set(), new Set()];
  await idleHosts(store, (work, instance) => (work ? woken : subscribed).add(instance));
  await until(() => subscribed.size === 6);
  await Promise.all(Array.from({ length: 30 }, () => add()));
  await expect.poll(() => woken.size).toBe(6);
});

test("staging that cannot be removed is tried ever more seldom, and in the end given up", async () => {
  const { rig, store, add, lease } = await setUp();
  const id = await add();
  const held = await lease();
  await held.noteStaging({ output: "/a.mp4", name: "staging" });
  expect((await takeAbandonedStaging(store, 0)).notes).toEqual([]);
  await held.handBack("the worker is stopping");

  let [note] = (await takeAbandonedStaging(store, 0)).notes;
  const waits = [];
  while (note) {
    await postponeStaging(store, note);
    if (waits.length > 5) expect((await takeAbandonedStaging(store, 0)).notes).toEqual([]);
    note = JSON.parse(await rig.redis.command("hget", `{ffleet}:fleet:staging:${id}`, "staging"));
    waits.push(note?.keepMs / 1000);
  }
  expect([...waits.slice(0, 4), waits.at(-2)]).toEqual([1, 2, 4, 8, 86_400]);
});

test("the checkpoints of many purged jobs for one output are all offered, a bounded number at a time", async () => {
  const { rig, store, addMany, lease } = await setUp();
  await rig.redis.command("config", "set", "appendonly", "no");
  await addMany(150);
  for (let held; (held = await lease()); await held.fail(badInput))
    await held.noteStaging({ output: "/a.mp4", name: `chunks-${held.id}`, isCheckpoint: true });
  while ((await takeAbandonedStaging(store, 0)).hasMore);
  await rig.fleet.deadLetters.purge({ all: true });

  const offered = new Set();
  await vi.waitUntil(
    async () => {
      const { notes } = await takeAbandonedStaging(store, 0);
      expect(notes.length).toBeLessThanOrEqual(50);
      for (const { name } of notes) offered.add(name);
      return offered.size === 150;
    },
    { timeout: 30_000, interval: 2 },
  );
});
