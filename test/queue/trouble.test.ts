import { expect, test } from "vitest";
import { openQueue } from "../support/queue.ts";
import { reach } from "../support/rig.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

test("a full Redis refuses adds and says so, while accepted work drains and all that frees memory works", async () => {
  const rig = await useFleet();
  const server = await startServer(rig);
  const [good, bad, unwanted] = [
    await rig.fleet.add(rig.quick()),
    await rig.fleet.add(rig.quick({ input: rig.write("empty.wav", "") })),
    await rig.fleet.add(rig.quick()),
  ];
  // Beside this, the buffers of connections that come and go make no difference.
  await rig.redis.command("setrange", "ballast", 2 ** 24, "x");
  const used = Number(/used_memory:(\d+)/.exec(await rig.redis.command("info", "memory"))[1]);
  const refusal = {
    code: "REDIS_UNREACHABLE",
    message: expect.stringContaining("too full to take new jobs"),
  };
  await rig.redis.command("config", "set", "maxmemory", Math.round(used * 1.05));
  await expect(rig.fleet.add(rig.quick())).rejects.toMatchObject(refusal);

  await rig.redis.command("config", "set", "maxmemory", Math.round(used / 2));
  await expect(rig.redis.command("set", "a", "b")).rejects.toThrow("OOM");
  expect((await server.send("/healthz")).status).toBe(503);
  expect(await (await server.send("/metrics")).text()).toMatch(/^ffleet_redis_up 0$/m);
  expect(await rig.cli(["doctor"])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("new jobs are refused"),
  });

  expect((await unwanted.cancel()).state).toBe("cancelled");
  const outcomes = Promise.all([good.wait(), reach(bad, "failed")]);
  await rig.worker({ FFLEET_RETENTION: "2s" });
  await outcomes;
  expect(await rig.fleet.deadLetters.purge({ all: true })).toHaveLength(1);
  await until(async () => (await rig.fleet.jobs()).length === 0);

  await rig.redis.command("config", "set", "maxmemory", 0);
  expect((await (await rig.fleet.add(rig.quick())).wait()).state).toBe("succeeded");
});

test("a wait for a group rejects if Redis loses its jobs, and passes over one that is purged", async () => {
  const rig = await useFleet();
  const add = (group, fields = {}) => rig.fleet.add(rig.quick({ groups: [group], ...fields }));
  await rig.fleet.pause({ priority: "low" });
  const [dead, last] = [
    await add("kept", { input: rig.write("empty.wav", "") }),
    await add("kept", { priority: "low" }),
  ];
  await rig.worker();
  await reach(dead, "failed");
  const kept = rig.fleet.group("kept").wait();
  await rig.fleet.deadLetters.purge({ all: true });
  await last.cancel();
  expect((await kept).at(-1)).toMatchObject({ id: last.id });

  const [done, open] = [await add("lost"), await add("lost", { priority: "low" })];
  const lost = expect(rig.fleet.group("lost").wait()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  await done.wait();
  const single = expect(open.wait()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  // Only a wait that has read its job once outlasts an outage.
  await reach(open, "waiting");
  await rig.redis.command("flushall");
  await rig.redis.stop();
  await rig.redis.start();
  await Promise.all([lost, single]);
});

test("a watcher hears of a job's start before any of its progress", async () => {
  const rig = await useFleet();
  const { add, lease } = openQueue(rig);
  const updates = rig.fleet.job(await add()).updates();
  const taken = await lease();
  expect((await updates.next()).value).toMatchObject({ state: "running", progress: 0 });
  taken.report({ progress: 0, startedAt: 1000 });
  expect((await updates.next()).value.startedAt).toBe("1970-01-01T00:00:01.000Z");
  await updates.return(undefined);
});
