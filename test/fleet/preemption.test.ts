import { existsSync, readFileSync } from "node:fs";
import { findInstallation } from "@ffleet/ffmpeg";
import { expect, test } from "vitest";
import { hasTwoCores } from "../support/machine.ts";
import { pacedFfmpeg } from "../support/odd-hosts.ts";
import { inspect } from "../support/processes.ts";
import { encoding, reach } from "../support/rig.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

async function running(rig, fields = {}, seconds = 300) {
  const request = rig.paced(seconds, fields);
  const job = await rig.fleet.add(request);
  await reach(job, encoding);
  return { ...job, ...request, pid: rig.encodes(request.input)[0].pid };
}

test("an urgent job suspends the victim, whose same process then resumes before new work", async () => {
  const rig = await useFleet();
  await rig.worker({ FFLEET_LEASE: "3s" });
  const victim = await running(rig, { priority: "background" });
  const normal = await rig.fleet.add(rig.quick());

  // It outlasts the victim's lease, which must be renewed meanwhile.
  const urgent = await rig.fleet.add(rig.paced(4, { priority: "urgent" }));
  await reach(urgent, encoding);
  expect(await victim.status()).toMatchObject({ state: "suspended", preemptions: 1 });
  expect(inspect(victim.pid).isStopped).toBe(true);

  await urgent.wait();
  expect(await reach(victim, "running")).toMatchObject({ attempts: 1, preemptions: 1 });
  expect(inspect(victim.pid).isStopped).toBe(false);
  expect((await normal.status()).state).toBe("waiting");
});

test("a victim's timeout stands still while it is suspended", async () => {
  const rig = await useFleet();
  await rig.worker();
  const victim = await running(rig, { timeout: "7s", attempts: 1 }, 3);
  const urgent = await rig.fleet.add(rig.paced(8, { priority: "urgent" }));
  await urgent.wait();
  expect(await victim.wait()).toMatchObject({ attempts: 1, preemptions: 1 });
});

test("a suspended video comes out byte for byte as an undisturbed one", async () => {
  const rig = await useFleet();
  await rig.worker(pacedFfmpeg(rig, 1));
  const request = {
    input: await rig.video("a.avi", 3, "160x120"),
    preset: "web",
    options: { speed: "medium" },
  };
  const victim = await rig.fleet.add({ ...request, output: rig.path("disturbed.mp4") });
  await until(() => rig.encodes(request.input).some(({ args }) => args.includes("libx264")));
  await rig.fleet.add(rig.quick({ priority: "urgent" }));
  const calm = await rig.fleet.add({ ...request, output: rig.path("calm.mp4") });

  expect((await victim.wait()).preemptions).toBe(1);
  await calm.wait();
  expect(readFileSync(rig.path("disturbed.mp4")).equals(readFileSync(rig.path("calm.mp4")))).toBe(true);
});

test("eviction kills the victim, removes its partial file and puts it at the head, with no attempt spent", async () => {
  const rig = await useFleet();
  await rig.worker({ FFLEET_PREEMPT: "evict" });
  const victim = await running(rig, { attempts: 1 });
  const next = await rig.fleet.add(rig.quick());
  const urgent = await rig.fleet.add(rig.paced(300, { priority: "urgent" }));

  await reach(urgent, encoding);
  expect(inspect(victim.pid)).toBeUndefined();
  expect(await victim.status()).toMatchObject({ state: "waiting", attempts: 0, preemptions: 1 });
  expect(rig.staging()).toEqual([expect.stringContaining(urgent.id)]);

  await urgent.cancel();
  expect(await reach(victim, "running")).toMatchObject({ attempts: 1 });
  expect((await next.status()).state).toBe("waiting");
});

test("a victim is evicted when its memory is needed", async () => {
  const rig = await useFleet();
  await rig.worker({ FFLEET_MEMORY: "20MB" });
  const victim = await running(rig);
  await reach(await rig.fleet.add(rig.paced(300, { priority: "urgent" })), encoding);
  expect(inspect(victim.pid)).toBeUndefined();
  expect(await victim.status()).toMatchObject({ state: "waiting", attempts: 0, preemptions: 1 });
});

test("of several full hosts exactly one preempts, and none does once a peer has room", async () => {
  const rig = await useFleet();
  await Promise.all([rig.worker(), rig.worker()]);
  const victims = await Promise.all([running(rig), running(rig)]);
  const preemptions = async () =>
    (await Promise.all(victims.map((job) => job.status()))).map((job) => job.preemptions);

  await (await rig.fleet.add(rig.quick({ priority: "urgent" }))).wait();
  expect((await preemptions()).sort((a, b) => a - b)).toEqual([0, 1]);

  const idle = await rig.worker();
  for (let round = 0; round < 3; round++) {
    await until(
      async () => (await rig.fleet.workers()).find(({ name }) => name === idle.name).jobs.length === 0,
    );
    expect((await (await rig.fleet.add(rig.quick({ priority: "urgent" }))).wait()).worker).toBe(idle.name);
  }
  expect((await preemptions()).sort((a, b) => a - b)).toEqual([0, 1]);
});

test("an urgent job preempts even when no message arrives", async () => {
  const rig = await useFleet();
  await rig.redis.command("acl", "setuser", "default", "resetchannels");
  await rig.worker();
  const victim = await running(rig);
  await (await rig.fleet.add(rig.quick({ priority: "urgent" }))).wait();
  expect((await victim.status()).preemptions).toBe(1);
});

test("high work does not preempt, and urgent jobs do not preempt each other", async () => {
  const rig = await useFleet();
  await rig.worker();
  const low = await running(rig, { priority: "background" }, 2);
  const high = await rig.fleet.add(rig.quick({ priority: "high" }));
  expect((await low.wait()).preemptions).toBe(0);
  await high.wait();

  const first = await running(rig, { priority: "urgent" }, 2);
  await rig.fleet.add(rig.quick({ priority: "urgent" }));
  expect((await first.wait()).preemptions).toBe(0);
});

test.runIf(hasTwoCores)(
  "a lone borrower gives a core back to other work, and takes it again after",
  async () => {
    const rig = await useFleet();
    const worker = await rig.worker({ FFLEET_CORES: "2" });
    const borrower = await running(rig, { preset: "paced-wide" });
    const everywhere = inspect(worker.pid).cpus;
    // A pipelined ffmpeg stays pinned, to the two cores that it is granted.
    const { isPipelined } = await findInstallation();
    const isWide = (cpus) => (isPipelined ? /^\d+[-,]\d+$/.test(cpus) : cpus === everywhere);
    expect(inspect(borrower.pid).args.join(" ")).toContain("-threads 2");

    const other = await running(rig, { priority: "low" });
    expect(inspect(borrower.pid).cpus).toMatch(/^\d+$/);
    expect(await borrower.status()).toMatchObject({ state: "running", preemptions: 0 });

    await other.cancel();
    await until(() => isWide(inspect(borrower.pid).cpus));
  },
);

test.runIf(hasTwoCores)(
  "an urgent video preempts for a second core, and shares with the next urgent job",
  async () => {
    const rig = await useFleet();
    await rig.worker({ FFLEET_CORES: "2" });
    const victims = await Promise.all([running(rig), running(rig)]);
    const first = await running(rig, { preset: "paced-wide", priority: "urgent" });
    expect(victims.map(({ pid }) => inspect(pid).isStopped)).toEqual([true, true]);

    const second = await running(rig, { priority: "urgent" });
    expect([first, second].map(({ pid }) => inspect(pid).isStopped)).toEqual([false, false]);
    expect(inspect(first.pid).cpus).toMatch(/^\d+$/);
  },
);

test("promoting a waiting job to urgent preempts, and a suspended job made urgent resumes at once", async () => {
  const rig = await useFleet();
  await rig.worker();
  const first = await running(rig);
  const second = await rig.fleet.add(rig.paced(300, { priority: "low" }));
  await second.promote("urgent");
  await reach(first, "suspended");

  expect(await second.promote("background")).toMatchObject({ priority: "background", id: second.id });
  await first.promote("urgent");
  await Promise.all([reach(first, "running"), reach(second, "suspended")]);
  expect(inspect(first.pid).isStopped).toBe(false);
});

test("a running job that was demoted goes to its new queue when it is evicted", async () => {
  const rig = await useFleet();
  await rig.worker({ FFLEET_PREEMPT: "evict" });
  const demoted = await running(rig, { priority: "high" });
  const normal = await rig.fleet.add(rig.paced(300));
  await demoted.promote("background");
  await rig.fleet.add(rig.quick({ priority: "urgent" }));
  await reach(normal, "running");
  expect(await demoted.status()).toMatchObject({ state: "waiting", priority: "background", preemptions: 1 });
});

test("cancel ends waiting, running and suspended jobs, and leaves no process or file", async () => {
  const rig = await useFleet();
  await rig.worker();
  const groups = ["doomed"];
  const suspended = await running(rig, { groups });
  const urgent = await running(rig, { groups, priority: "urgent" });
  const waiting = await rig.fleet.add(rig.quick({ groups }));

  expect(await suspended.cancel()).toMatchObject({ state: "cancelled", error: { code: "CANCELLED" } });
  const { exitCode, records } = await rig.cli(["cancel", "--group", "doomed", "--json"]);
  expect(exitCode).toBe(0);
  expect(records.map(({ id, state }) => [id, state])).toEqual(
    [urgent, waiting].map(({ id }) => [id, "cancelled"]),
  );
  await expect(urgent.wait()).rejects.toMatchObject({ code: "CANCELLED" });
  expect([rig.encodes(), rig.staging(), existsSync(urgent.output)]).toEqual([[], [], false]);
  expect(await rig.fleet.deadLetters.list()).toEqual([]);
});

test("resume reaches a paused worker that is down", async () => {
  const rig = await useFleet();
  const env = { FFLEET_WORKER_NAME: "nas" };
  const first = await rig.worker(env);
  await rig.fleet.pause({ worker: "nas" });
  first.signal("SIGTERM");
  await first.ended();
  await rig.fleet.resume();
  await rig.worker(env);
  expect((await (await rig.fleet.add(rig.quick())).wait()).worker).toBe("nas");
});

test("pause stops leasing for a priority or a worker, and --now suspends what runs", async () => {
  const rig = await useFleet();
  const worker = await rig.worker();
  await rig.cli(["pause", "--priority", "high"]);
  const held = await rig.fleet.add(rig.quick({ priority: "high" }));
  const low = await running(rig, { priority: "low" });
  expect(await held.status()).toMatchObject({ state: "waiting", waitingReason: "high jobs are paused" });

  await rig.cli(["pause", "--worker", worker.name, "--now"]);
  expect(await reach(low, "suspended")).toMatchObject({ preemptions: 0 });
  expect(inspect(low.pid).isStopped).toBe(true);
  await until(async () => (await rig.fleet.workers())[0].state === "paused");

  await rig.cli(["resume"]);
  await reach(low, "running");
  await low.cancel();
  await held.wait();
  await expect(rig.fleet.pause({ worker: "nobody" })).rejects.toThrow(`expected one of ${worker.name}`);
});
