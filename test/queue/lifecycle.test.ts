import { hasEnded, priorities, states, toSpec } from "@ffleet/job";
import {
  addJobs,
  catchUp,
  countJobs,
  forgetExpired,
  purge,
  readJobs,
  readRoutes,
  replay,
  requestCancel,
  setPriority,
} from "@ffleet/queue";
import { Queue } from "bullmq";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { badInput, openQueue, someResult, someTasks } from "../support/queue.ts";
import { reach } from "../support/rig.ts";
import { useFleet } from "../support/use-rig.ts";

async function setUp(terms = {}) {
  const rig = await useFleet();
  await rig.redis.command("config", "set", "appendonly", "no");
  const queue = openQueue(rig, terms);
  const open = (name) =>
    new Queue(name, { connection: queue.store.client, prefix: "{ffleet}", skipMetasUpdate: true });
  return { rig, bull: open("jobs"), dead: open("dead-letters"), ...queue };
}

const passing = { code: "TIMEOUT", message: "slow" };

test("BullMQ's own API reads every state as ffleet's scripts leave it", async () => {
  const { bull, dead, store, add, lease } = await setUp();
  const id = await add({ attempts: 2 });
  const entry = async (name = id) => ({
    ...(await bull.getJob(name))?.toJSON(),
    state: await bull.getJobState(name),
  });
  expect(await entry()).toMatchObject({
    state: "prioritized",
    name: "audio: a.wav",
    data: { id },
    opts: { attempts: 2 },
  });

  let held = await lease();
  held.report({ progress: 40 }, "under way");
  await expect.poll(entry).toMatchObject({ state: "active", progress: { progress: 40 } });
  expect((await bull.getJobLogs(id)).logs).toEqual([expect.stringContaining("under way")]);
  await held.fail(passing);
  expect(await entry()).toMatchObject({ state: "delayed", attemptsMade: 1, failedReason: "TIMEOUT: slow" });

  await setPriority(store, [id], "high");
  await (await lease()).split(someTasks(2), 2);
  expect(await entry()).toMatchObject({ state: "waiting-children" });
  expect(await entry(`${id}-1`)).toMatchObject({ state: "prioritized", parent: { id } });
  for (const _ of [0, 1]) await (await lease()).finish();
  expect([(await entry()).state, (await entry(`${id}-1`)).state]).toEqual(["prioritized", "unknown"]);

  await (await lease()).fail(passing);
  expect(await entry()).toEqual({ state: "unknown" });
  expect(await dead.getJob(id)).toMatchObject({ attemptsMade: 2, stacktrace: ["TIMEOUT: slow"] });
  await replay(store, [id]);
  expect(await entry()).toMatchObject({ state: "prioritized", attemptsMade: 0 });
  held = await lease();
  await held.succeed(someResult);
  expect(await entry()).toMatchObject({ state: "completed", returnvalue: someResult });
});

test("whatever is done in whatever order, the lists, lanes and BullMQ agree, every job can end, and none leaves a trace", async () => {
  const { rig, bull, dead, store, add, lease } = await setUp();
  const { client } = store;
  const endings = {
    succeed: (held) => (held.task ? held.finish() : held.succeed(someResult)),
    fail: (held) => held.fail(badInput),
    retry: (held) => held.fail(passing),
    handBack: (held) => held.handBack("test"),
    split: (held) => (held.task ? held.finish() : held.split(someTasks(3), 3)),
    stop: (held) => held.cancel({ code: "CANCELLED", message: "stopped" }),
    async die(held) {
      held.abandon();
      await vi.waitUntil(async () => !(await client.exists(`{ffleet}:jobs:${held.work}:lock`)), {
        interval: 1,
      });
    },
  };
  const kind = fc.constantFrom(
    "add",
    "add",
    "lease",
    "lease",
    "lease",
    "promote",
    "cancel",
    "replay",
    "purge",
    ...Object.keys(endings),
  );
  const step = fc.record({ kind, n: fc.nat(50), priority: fc.constantFrom(...priorities.slice(1)) });

  async function expectAgreement() {
    const jobs = await rig.fleet.jobs();
    const count = (some) =>
      Object.fromEntries(states.map((state) => [state, some.filter((job) => job.state === state).length]));
    expect(await countJobs(store)).toEqual(count(jobs));
    expect(await countJobs(store, { tenant: "a" })).toEqual(
      count(jobs.filter(({ tenant }) => tenant === "a")),
    );
    const open = jobs.filter((job) => !hasEnded(job));
    expect(open.filter(({ key }) => key).length).toBeLessThan(2);
    for (const { head } of await readRoutes(store)) expect(open.map(({ id }) => id)).toContain(head.job);
    const { completed, failed } = await bull.getJobCounts("completed", "failed");
    expect([completed, failed]).toEqual([count(jobs).succeeded, count(jobs).cancelled]);
    const idsOf = (some) => some.map(({ id }) => id).sort();
    expect(idsOf(await dead.getJobs())).toEqual(idsOf(jobs.filter(({ state }) => state === "failed")));
    for (const { id, data, priority } of [...(await bull.getJobs()), ...(await dead.getJobs())]) {
      const job = jobs.find((each) => each.id === data.id);
      expect([id, priorities[priority - 1]]).toEqual([id, job.priority]);
    }
    const waiting = await bull.getJobs("prioritized");
    expect(await bull.getCountsPerPriority([1, 2, 3, 4, 5])).toEqual(
      Object.fromEntries(
        [1, 2, 3, 4, 5].map((n) => [n, waiting.filter(({ priority }) => priority === n).length]),
      ),
    );
    return jobs;
  }

  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    const [ids, held] = [[], []];
    for (const { kind, n, priority } of steps) {
      const id = ids[n % ids.length];
      if (kind === "add") {
        const after = n % 3 === 0 ? id : undefined;
        ids.push(
          await add({
            priority,
            after,
            tenant: "ab"[n % 2],
            groups: ["g"],
            key: n % 5 === 0 ? "k" : undefined,
          }),
        );
      } else if (kind === "lease") held.push(...[await lease()].filter(Boolean));
      else if (kind in endings) await (held.length > 0 && endings[kind](held.splice(n % held.length, 1)[0]));
      else if (id)
        await { promote: setPriority, cancel: requestCancel, replay, purge }[kind](store, [id], priority);
    }
    await expectAgreement();

    for (const each of held) await endings.succeed(each);
    // Raising a job ends its backoff.
    await setPriority(store, ids, "urgent");
    for (let each; (each = await lease()); ) await endings.succeed(each);
    expect((await expectAgreement()).filter((job) => !hasEnded(job))).toEqual([]);

    await purge(store, ids);
    await forgetExpired(store, 0);
    const left = await client.keys("*");
    expect(
      left.filter(
        (key) => ids.some((id) => key.includes(id)) || /:(list|lane|routes?|keys|due|active)\b/.test(key),
      ),
    ).toEqual([]);
    expect((await rig.fleet.tenants()).filter(({ cores }) => cores !== 0)).toEqual([]);
  });
  await fc.assert(property, { numRuns: 100 });
});

test("a job that comes after another waits for it whatever its priority, and is leasable as that one succeeds", async () => {
  const { store, add, read, lease, run } = await setUp();
  const first = await add();
  const [second, orphan] = [await add({ after: first }), await add({ after: "0".repeat(16) })];
  await setPriority(store, [second], "urgent");
  expect([await read(second), await read(orphan)]).toMatchObject([
    { priority: "urgent", waitingReason: `waiting for job ${first} to succeed` },
    { state: "cancelled", error: { message: expect.stringContaining("is unknown") } },
  ]);
  expect((await run()).id).toBe(first);
  const late = await add({ after: first });
  expect([(await lease()).id, (await lease()).id]).toEqual([second, late]);
});

test("a failure cancels all that comes after it, however much, and a replay undoes that but not a user's cancel", async () => {
  const { rig, store, add, addMany, lease, run } = await setUp();
  const first = await add();
  const [unwanted] = await addMany(300, { after: first, groups: ["g"] });
  let last = first;
  for (let link = 0; link < 120; link++) last = await add({ after: last, groups: ["g"] });
  await (await lease()).fail(badInput);
  await catchUp(store);
  expect((await rig.fleet.group("g").status()).counts).toMatchObject({ cancelled: 420 });

  await requestCancel(store, [unwanted]);
  await replay(store, [first]);
  await catchUp(store);
  expect((await rig.fleet.group("g").status()).counts).toMatchObject({ waiting: 419, cancelled: 1 });
  while (await run());
  expect((await rig.fleet.group("g").status()).counts).toMatchObject({ succeeded: 419, cancelled: 1 });
});

test("of several dead letters with one key, a replay queues one", async () => {
  const { rig, add, lease } = await setUp();
  const ids = [];
  for (const _ of [0, 1]) {
    ids.push(await add({ key: "k" }));
    await (await lease()).fail(badInput);
  }
  expect(await rig.fleet.deadLetters.replay({ all: true })).toMatchObject([{ id: ids[0], state: "waiting" }]);
  await expect(rig.fleet.deadLetters.replay({ ids: [ids[1]] })).rejects.toMatchObject({
    code: "KEY_CONFLICT",
  });
  expect(await add({ key: "k" })).toBe(ids[0]);
  expect(await rig.fleet.deadLetters.list()).toMatchObject([{ id: ids[1] }]);
});

test("half a character in an error or in a token's label keeps no job from ending", async () => {
  const { rig, store, read, lease } = await setUp();
  const half = "😀".slice(0, 1);
  const token = await rig.fleet.tokens.create({ tenant: "a", folders: ["/a"], label: half });
  const spec = { ...toSpec({ input: "/a/a.wav", output: "/a/a.m4a", preset: "audio" }), token: token.id };
  const [{ id }] = await addJobs(store, [{ spec }]);
  await (await lease()).fail({ ...badInput, message: `${half} \\ud83d 😀` });
  expect(await read(id)).toMatchObject({ state: "failed", error: { message: "\uFFFD \\ud83d 😀" } });
});

test("a lease whose answer is lost is put back, with no attempt spent", async () => {
  const { store, leaser, add, read } = await setUp();
  const id = await add();
  const [route] = await readRoutes(store);
  const run = store.run.bind(store);
  vi.spyOn(store, "run").mockImplementationOnce((...args) =>
    run(...args).then(() => Promise.reject(new Error("no answer"))),
  );
  await expect(leaser.lease(route)).rejects.toThrow("no answer");
  expect(await read(id)).toMatchObject({ state: "running" });
  await leaser.returnUnanswered();
  expect(await read(id)).toMatchObject({ state: "waiting", attempts: 0 });
});

test("retries and a job's times go by Redis's clock, whatever a worker's says", async () => {
  const { rig, store, add, lease } = await setUp();
  const id = await add();
  const clock = vi
    .spyOn(Date, "now")
    .mockImplementation(() => performance.timeOrigin + performance.now() + 600_000);
  await (await lease()).fail(passing);
  clock.mockRestore();
  await vi.waitUntil(async () => (await readRoutes(store)).length > 0, { timeout: 30_000 });
  await (await lease()).succeed(someResult);
  const { createdAt, finishedAt } = await reach(rig.fleet.job(id), "succeeded");
  expect(Date.parse(finishedAt) - Date.parse(createdAt)).toBeLessThan(300_000);
  expect((await readJobs(store, [id]))[0].attempts).toBe(2);
});

test("lists give each filter's jobs in order, page by page", async () => {
  const { rig, store, addMany } = await setUp();
  const ids = await addMany(900, (n) => ({
    priority: priorities[n % 5],
    tenant: `t${n % 3}`,
    groups: [`g${n % 2}`],
  }));
  await requestCancel(
    store,
    ids.filter((_, n) => n % 7 === 0),
  );
  const all = await rig.fleet.jobs();
  expect(all.map(({ id }) => id)).toEqual(ids);
  for (const filter of [
    { state: "cancelled" },
    { tenant: "t1", group: "g0" },
    { priority: "low", tenant: "t2", state: "waiting" },
    { state: "running" },
  ]) {
    const { group, ...fields } = filter;
    const wanted = all.filter(
      (job) =>
        Object.entries(fields).every(([name, value]) => job[name] === value) &&
        (!group || job.groups.includes(group)),
    );
    expect((await rig.fleet.jobs(filter)).map(({ id }) => id)).toEqual(wanted.map(({ id }) => id));
  }
});
