import { setTimeout as sleep } from "node:timers/promises";
import { cores } from "../../support/machine.ts";
import { aac, ffleetRun, threaded, xargs } from "../contenders.ts";
import { fixed, inTurns, median, peakMegabytes, timed } from "../measure.ts";
import { describeAudio, makeSpeech, multiply, roomNoise } from "../media.ts";

/** 40 three-minute files, against a fixed pool for time and against starting them all at once for memory. */
export default async function audioBatch(rig) {
  const inputs = multiply(await makeSpeech(rig.path("in/a.wav"), 180, roomNoise), 40);
  const script = `${threaded(4)} ${aac} "$out.m4a"`;
  const peaks = [];
  const result = await inTurns({
    pool: timed(rig.path("pool"), (out) => xargs(inputs, out, script, Math.max(1, Math.floor(cores / 4)))),
    ours: timed(rig.path("ours"), async (out) => {
      const run = ffleetRun(rig, "in", out, "audio");
      peaks.push(await peakMegabytes(run.pid, run));
    }),
    // Ended once all 40 are under way, which can only understate its peak.
    async atOnce() {
      const all = xargs(inputs, rig.path("at-once"), script, 40);
      const ended = all.catch(() => {});
      const peak = await peakMegabytes(all.pid, Promise.race([ended, sleep(6000)]));
      if (all.exitCode === null) process.kill(-Number(all.pid), "SIGKILL");
      await ended;
      return peak;
    },
  });
  const side = async (name) =>
    `${name} ${fixed(result[name])} s, ${await describeAudio(rig.path(name), "a.m4a")}`;
  return [
    {
      what: "times as fast as a fixed pool",
      value: result.pool / result.ours,
      atLeast: 1.8,
      detail: `${await side("ours")}; ${await side("pool")}`,
    },
    {
      what: "memory over all at once",
      value: median(peaks) / result.atOnce,
      atMost: 0.25,
      detail: `ours ${fixed(median(peaks), 0)} MB with worker and Redis; all at once ${fixed(result.atOnce, 0)} MB`,
    },
  ];
}
