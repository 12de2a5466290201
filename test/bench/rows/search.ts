import { openQueue } from "../../support/queue.ts";
import type { Rig } from "../../support/rig.ts";
import { fixed, median } from "../measure.ts";
import { redisMs, startMeasuredRedis } from "../redis-meter.ts";

const depth = 300_000;

/** The times of the scripts since the last call, in milliseconds and in rising order. */
async function scriptTimes({ redis }: Rig) {
  const entries = await redis.command("slowlog", "get", 1_000_000);
  await redis.command("slowlog", "reset");
  const scripts = entries.filter(([, , , [name]]) => /^eval/i.test(name));
  return scripts.map(([, , micros]) => micros / 1000).sort((a, b) => a - b);
}

/** A search of a deep queue must be quick, and made of scripts so short that leases go on between them. */
export default async function search(rig: Rig) {
  await startMeasuredRedis(rig);
  const ids = await openQueue(rig).addMany(depth, (n) => ({
    input: `/raw/Émission du matin, épisode ${n}.wav`,
    output: `/done/episode-${n}.m4a`,
    tenant: n % 30_000 === 29_999 ? "rare" : "common",
  }));
  await rig.redis.command("config", "set", "slowlog-log-slower-than", 100);
  await scriptTimes(rig);

  const searches = {
    "the last job by part of its name": [{ search: `ÉPISODE ${depth - 1}.` }, 1],
    "a job by its id": [{ search: ids[depth / 2] }, 1],
    "the first 20 of all that match": [{ search: "émission" }, 20],
    "a rare tenant's 10 of all that match": [{ search: "émission", tenant: "rare" }, 10],
  };
  const findings = [];
  for (const [what, [filter, expected]] of Object.entries(searches)) {
    const [waits, cpu] = [[], []];
    async function find() {
      const start = performance.now();
      const { items } = await rig.fleet.jobs(filter).page({ limit: 20 });
      waits.push(performance.now() - start);
      if (items.length !== expected) throw new Error(`${what}: found ${items.length} jobs`);
    }
    for (let round = 0; round < 5; round++) cpu.push(await redisMs(rig, find));
    const detail = `the caller waited ${fixed(median(waits))} ms`;
    findings.push({ what: `ms of Redis CPU to find ${what}`, value: median(cpu), atMost: 1000, detail });
  }

  const times = await scriptTimes(rig);
  const bytes = await rig.redis.command("memory", "usage", "{ffleet}:fleet:names", "samples", 0);
  return [
    ...findings,
    {
      what: "ms for the median script of those searches",
      value: median(times),
      atMost: 3,
      detail: `of ${times.length}; 99% took at most ${fixed(times[Math.floor(times.length * 0.99)])} ms`,
    },
    // Redis times a script by the clock, so this one includes any wait for a core.
    { what: "ms for the slowest", value: times.at(-1), atMost: 50 },
    { what: "bytes stored for search, for each job", value: bytes / depth },
  ];
}
