import { mkdirSync } from "node:fs";
import { badInput, openQueue, someTasks } from "../../support/queue.ts";
import type { Rig } from "../../support/rig.ts";
import { until } from "../../support/until.ts";
import { fixed, seconds } from "../measure.ts";
import { slowestScriptMs, startMeasuredRedis } from "../redis-meter.ts";

/** 2,000 jobs that failed in their tasks are purged beside 100,000 waiting ones, and a worker sweeps their checkpoints. */
export default async function purge(rig: Rig) {
  await startMeasuredRedis(rig);
  const { addMany, lease } = openQueue(rig);
  await addMany(2000, (n) => ({
    input: rig.path("in.mkv"),
    output: rig.path(`out/${n}.mp4`),
    preset: "web",
  }));
  for (let n = 0; n < 2000; n++) {
    const job = await lease();
    const name = `chunks-${job.id}`;
    mkdirSync(rig.path("out/.ffleet/staging", name), { recursive: true });
    await job.noteStaging({ output: job.spec.output, name, isCheckpoint: true });
    // One is split into as many tasks as any job is.
    await job.split(someTasks(n === 0 ? 400 : 4), 400);
    await (await lease()).fail(badInput);
    await (await until(lease)).fail(badInput);
  }
  await rig.fleet.pause();
  await addMany(100_000);
  await rig.worker();
  const time = await seconds(async () => {
    await rig.cli(["dlq", "purge", "--all"]);
    await until(() => rig.staging().length === 0);
  });
  const detail = `purged and swept in ${fixed(time)} s`;
  return [{ what: "ms for the slowest script", value: await slowestScriptMs(rig), atMost: 50, detail }];
}
