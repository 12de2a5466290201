import { setTimeout as sleep } from "node:timers/promises";
import { Fleet } from "@ffleet/sdk";
import { encoding, Rig, reach } from "../../support/rig.ts";
import { fixed, inTurns, peakMegabytes, seconds } from "../measure.ts";

/** A fleet with one busy core, and this many jobs waiting. */
async function fleetWith(rig: Rig, waiting: number) {
  await rig.redis.start();
  await rig.redis.command("config", "set", "appendonly", "no");
  await rig.worker();
  await reach(await rig.fleet.add(rig.paced(900)), encoding);
  await rig.redis.command("acl", "setuser", "mute", "on", ">mute", "~*", "&*", "+@all", "-publish");
  const mute = new Fleet({ redis: `unix://mute:mute@${rig.redis.socket}`, prefix: "ffleet" });
  rig.defer(() => mute.close());
  const { input } = rig.quick();
  await rig.fleet.addMany(
    Array.from({ length: waiting }, (_, n) => ({
      input,
      output: rig.path("out", `${n}.m4a`),
      preset: "audio",
    })),
  );
  return {
    /** From before the add until the job is seen running. */
    async urgentStart() {
      const request = rig.quick({ priority: "urgent" });
      let job;
      const time = await seconds(async () => {
        job = await rig.fleet.add(request);
        await reach(job, ({ startedAt }) => startedAt !== undefined);
      });
      await job.wait();
      return time * 1000;
    },
    /** As `urgentStart`, for a producer that may not publish, so that the worker's poll must find the job. */
    async unheardStart() {
      // Not in step with the poll.
      await sleep(Math.random() * 250);
      const job = await mute.add(rig.quick({ priority: "urgent" }));
      const { createdAt, startedAt } = await job.wait();
      return Date.parse(startedAt) - Date.parse(createdAt);
    },
    async listing() {
      const command = rig.start(["jobs"]);
      const peak = await peakMegabytes(command.pid, command.ended());
      return { peak, lines: (await command.ended()).stdout.split("\n").length };
    },
  };
}

/** 100,000 jobs waiting, against 100. */
export default async function deepQueue(rig: Rig) {
  const other = new Rig();
  rig.defer(() => other.close());
  const [shallow, deep] = [await fleetWith(rig, 100), await fleetWith(other, 100_000)];
  const { peak, lines } = await deep.listing();
  const ms = await inTurns({ shallow: () => shallow.urgentStart(), deep: () => deep.urgentStart() }, 15);
  const { unheard } = await inTurns({ unheard: () => deep.unheardStart() }, 15);
  return [
    {
      what: "an urgent start with 100,000 waiting over 100",
      value: ms.deep / ms.shallow,
      atMost: 2,
      detail: `${fixed(ms.deep)} ms; ${fixed(ms.shallow)} ms`,
    },
    { what: "ms for one whose message is lost", value: unheard, atMost: 250 },
    { what: "MB for `ffleet jobs` to list them", value: peak, atMost: 200, detail: `${lines} lines` },
  ];
}
