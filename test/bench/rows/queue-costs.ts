import { setTimeout as sleep } from "node:timers/promises";
import { queueDepths, requestCancel, setPriority } from "@ffleet/queue";
import { Fleet } from "@ffleet/sdk";
import { openQueue } from "../../support/queue.ts";
import { Rig } from "../../support/rig.ts";
import { fixed, inTurns, median } from "../measure.ts";
import { redisMs, slowestScriptMs, startMeasuredRedis } from "../redis-meter.ts";

/** A queue with this many waiting jobs. Each measure leaves it as deep as it was. */
async function queueOf(rig: Rig, count: number, fields: (n: number) => object) {
  await startMeasuredRedis(rig);
  const queue = openQueue(rig);
  const ids = await queue.addMany(count, fields);
  // From the middle, which is the farthest from both ends of a list.
  const take = () => ids.splice(Math.floor(ids.length / 2) - 500, 1000);
  const refill = async (more: number) => ids.push(...(await queue.addMany(more, fields)));
  const repeat = (times: number, work) => async () => {
    for (let n = 0; n < times; n++) await work();
  };
  const onThousand = (change) => async () => {
    const some = take();
    const ms = await redisMs(rig, () => change(some));
    await refill(1000);
    return ms;
  };
  const empty = async () => {
    for (const filter of [{ state: "running" }, { priority: "high" }, { tenant: "nobody" }] as const)
      await rig.fleet.jobs(filter);
  };
  return {
    ids,
    "promoting 1,000": onThousand((some) => setPriority(queue.store, some, "low")),
    "cancelling 1,000": onThousand((some) => requestCancel(queue.store, some)),
    "300 empty listings": () => redisMs(rig, repeat(100, empty)),
    "300 statuses of the group of all": () =>
      redisMs(
        rig,
        repeat(300, () => rig.fleet.group("all").status()),
      ),
    leases: () =>
      redisMs(
        rig,
        repeat(500, () => queue.run(() => 1)),
      ),
    depths: () => queueDepths(queue.store),
  };
}

async function withRigs<T>(measure: (a: Rig, b: Rig) => Promise<T>) {
  const rigs = [new Rig(), new Rig()] as const;
  return measure(...rigs).finally(() => Promise.all(rigs.map((rig) => rig.close())));
}

async function byDepth(shallowRig: Rig, deepRig: Rig) {
  const inGroup = () => ({ groups: ["all"] });
  const [shallow, deep] = [
    await queueOf(shallowRig, 3000, inGroup),
    await queueOf(deepRig, 300_000, inGroup),
  ];
  const findings = [];
  for (const what of [
    "promoting 1,000",
    "cancelling 1,000",
    "300 empty listings",
    "300 statuses of the group of all",
  ]) {
    const ms = await inTurns({ shallow: shallow[what], deep: deep[what] }, 5);
    const detail = `${fixed(ms.deep)} ms of Redis CPU; ${fixed(ms.shallow)} ms`;
    findings.push({
      what: `${what}, with 300,000 waiting over 3,000`,
      value: ms.deep / ms.shallow,
      atMost: 2,
      detail,
    });
  }
  await deep.leases();
  await deep.depths();
  await deepRig.fleet.jobs({ state: "waiting" }).page({ limit: 1000 });
  findings.push({
    what: "ms for the slowest script of all that, adds included",
    value: await slowestScriptMs(deepRig),
    atMost: 50,
  });

  const fleet = new Fleet({ redis: deepRig.redis.socket, prefix: "ffleet" });
  const waits = deep.ids.slice(-10_000).map((id) =>
    fleet
      .job(id)
      .wait()
      .catch(() => {}),
  );
  await sleep(4000);
  const before = process.cpuUsage();
  const inRedis = await redisMs(deepRig, () => sleep(10_000));
  const { user, system } = process.cpuUsage(before);
  await fleet.close();
  await Promise.all(waits);
  const detail = `${fixed((user + system) / 1e5)}% in the producer, and ${fixed(inRedis / 100)}% in Redis`;
  return [
    ...findings,
    {
      what: "% of a core for 10,000 idle waiters",
      value: (user + system) / 1e5 + inRedis / 100,
      atMost: 5,
      detail,
    },
  ];
}

async function byTenants(oneRig: Rig, manyRig: Rig) {
  const [one, many] = [
    await queueOf(oneRig, 20_000, () => ({})),
    await queueOf(manyRig, 20_000, (n) => ({ tenant: `t${n % 10_000}` })),
  ];
  const ms = await inTurns({ one: one.leases, many: many.leases }, 5);
  const detail = `${fixed(ms.many / 500, 2)} ms of Redis CPU to look, lease and end; ${fixed(ms.one / 500, 2)} ms`;
  return { what: "a lease with 10,000 waiting tenants over one", value: ms.many / ms.one, atMost: 2, detail };
}

/** From one job's end to the next one's start, on a real worker. */
async function afterLinks(rig: Rig) {
  await rig.redis.start();
  await rig.fleet.pause();
  await rig.worker();
  let after;
  for (let n = 0; n < 21; n++) after = (await rig.fleet.add(rig.quick({ after, groups: ["chain"] }))).id;
  await rig.fleet.resume();
  const jobs = await rig.fleet.group("chain").wait();
  const gaps = jobs
    .slice(1)
    .map(({ startedAt }, n) => Date.parse(startedAt) - Date.parse(jobs[n].finishedAt));
  return {
    what: "ms for the slowest of 20 `after` links",
    value: Math.max(...gaps),
    atMost: 100,
    detail: `median ${median(gaps)} ms`,
  };
}

/** What Redis spends must follow what is touched, and not how much waits. */
export default async function queueCosts(rig: Rig) {
  return [...(await withRigs(byDepth)), await withRigs(byTenants), await afterLinks(rig)];
}
