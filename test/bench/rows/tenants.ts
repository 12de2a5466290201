import { setTimeout as sleep } from "node:timers/promises";
import { Rig, reach } from "../../support/rig.ts";
import { fixed } from "../measure.ts";
import { startMeasuredRedis } from "../redis-meter.ts";

const many = (rig: Rig, count: number, tenant: string, input: string) =>
  rig.fleet.addMany(
    Array.from({ length: count }, (_, n) => ({
      input,
      output: rig.path(tenant, `${n}.mp4`),
      preset: "web",
      options: { chunkSeconds: 0 },
      tenant,
    })),
  );

/** How many of the backlog's jobs start between a newcomer's add and its start. */
async function overtakers(rig: Rig, input: string) {
  const [first] = await many(rig, 10_000, "importer", input);
  await first.job.wait();
  const { createdAt, startedAt } = await reach(
    await rig.fleet.add(rig.quick({ tenant: "newcomer" })),
    "succeeded",
  );
  await rig.fleet.pause({ tenant: "importer" });
  const { items } = await rig.fleet.jobs({ tenant: "importer" }).page();
  // A lease just before the add may be reported a few milliseconds after it.
  const isBetween = (time) => Date.parse(time) > Date.parse(createdAt) + 10 && time < startedAt;
  return items.filter((job) => job.startedAt && isBetween(job.startedAt)).length;
}

/** Real encodes on one worker with all the cores. */
export default async function tenants(rig: Rig) {
  await startMeasuredRedis(rig);
  const [small, large] = [
    await rig.video("small.mkv", 1, "640x360"),
    await rig.video("large.mkv", 18, "640x360"),
  ];
  await rig.worker({ FFLEET_CORES: "" });
  const overtaken = await overtakers(rig, small);

  await Promise.all([many(rig, 100, "large", large), many(rig, 1000, "small", small)]);
  await sleep(60_000);
  const sides = ["large", "small"].map(async (tenant) => {
    const { usage } = await rig.fleet.tenant(tenant).status();
    const done = await rig.fleet.jobs({ tenant, state: "succeeded" });
    return { cpu: usage.reduce((sum, day) => sum + day.cpuSeconds, 0), jobs: done.length };
  });
  const [a, b] = await Promise.all(sides);
  const detail = [a, b].map(({ cpu, jobs }) => `${jobs} jobs in ${fixed(cpu)} CPU s`).join("; ");
  return [
    { what: "jobs of a tenant's 10,000 that start ahead of another's first", value: overtaken, atMost: 0 },
    {
      what: "% of the CPU time for the tenant with the large jobs",
      value: (100 * a.cpu) / (a.cpu + b.cpu),
      atLeast: 45,
      atMost: 55,
      detail,
    },
  ];
}
