import { reach } from "../../support/rig.ts";
import { fixed, inTurns, seconds } from "../measure.ts";

/** From a worker's start to the end of its first job. It is meant for a machine that has no device. */
export default async function hardware(rig) {
  await rig.redis.start();
  const input = await rig.video("in.mkv", 0.2);
  let count = 0;
  const firstJob = (FFLEET_HARDWARE: string) => async () => {
    const job = await rig.fleet.add({ input, output: rig.path(`${count++}.mp4`), preset: "web" });
    let worker;
    const took = await seconds(async () => {
      [worker] = await Promise.all([rig.worker({ FFLEET_HARDWARE }), reach(job, "succeeded")]);
    });
    await rig.fleet.drain(worker.name, { wait: true });
    return took;
  };
  const { off, auto } = await inTurns({ off: firstJob("off"), auto: firstJob("auto") }, 11);
  return [
    {
      what: "milliseconds that `auto` adds to a worker's first job",
      value: 1000 * (auto - off),
      atMost: 100,
      detail: `off ${fixed(1000 * off, 0)} ms, auto ${fixed(1000 * auto, 0)} ms`,
    },
  ];
}
