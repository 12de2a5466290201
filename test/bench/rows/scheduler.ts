import { setTimeout as sleep } from "node:timers/promises";
import { exclusively, forgetStaging } from "@ffleet/queue";
import { readSettings } from "@ffleet/settings";
import { inspectHost, Worker } from "@ffleet/worker";
import { pino } from "pino";
import { Rig } from "../../support/rig.ts";
import { fixed, seconds } from "../measure.ts";
import { redisMeter } from "../redis-meter.ts";

const jobs = 2000;
const idleSeconds = 10;
const result = {
  action: "transcode",
  contentType: "audio/mp4",
  durationSeconds: 1,
  warnings: [],
  bytes: 1,
  sha256: "0".repeat(64),
};

/** Says to Redis all that a short job does, with no ffmpeg and no files. */
async function standIn(_slot, lease, { store, host }) {
  lease.report({ progress: 0, worker: host.name, startedAt: Date.now() }, "attempt 1 started");
  lease.report({}, "transcode: audio 0 (pcm_s16le) is encoded as aac, with 1 thread(s)");
  await lease.noteStaging({ output: lease.spec.output, name: lease.id });
  lease.report({ progress: 99, speed: 100 });
  await exclusively(store, lease.id, 1000, () => lease.confirm());
  await forgetStaging(store, { id: lease.id, name: lease.id });
  await lease.succeed(result);
}

async function simulate(hosts: number) {
  const rig = new Rig();
  try {
    await rig.redis.start();
    await rig.redis.command("config", "set", "appendfsync", "everysec");
    const host = await inspectHost(readSettings({ FFLEET_ROOTS: rig.root, FFLEET_MIN_FREE: "0" }, []));
    const budget = { ...host.budget, cores: 4, maxRunning: 4 };
    const spent = await redisMeter(rig);
    for (let n = 0; n < hosts; n++) {
      const options = {
        host: { ...host, budget, name: `host${n}` },
        address: rig.redis.socket,
        log: pino({ level: "warn" }),
      };
      const worker = new Worker({ ...options, work: standIn });
      await worker.start();
      rig.defer(() => worker.stop(0));
    }
    // A host looks more often while it starts up.
    await sleep(6000);
    const { kilobytes } = await spent();
    await sleep(idleSeconds * 1000);
    const idle = await spent();

    const requests = Array.from({ length: jobs }, (_, n) => ({
      input: rig.path(`in/${n}.wav`),
      output: rig.path(`out/${n}.m4a`),
      preset: "audio",
      groups: ["g"],
    }));
    const time = await seconds(async () => {
      await rig.fleet.addMany(requests);
      await rig.fleet.group("g").wait();
    });
    const busy = await spent();
    return [
      {
        what: `jobs a second, ${hosts} four-core hosts`,
        value: jobs / time,
        detail: `a job: ${fixed(busy.commands / jobs, 0)} commands, ${fixed(busy.cpuMs / jobs, 2)} ms of Redis CPU, ${fixed(busy.kilobytes / jobs)} KB`,
      },
      {
        what: "commands a second from each while it is idle",
        value: idle.commands / hosts / idleSeconds,
        atMost: 20,
        detail: `${fixed(idle.cpuMs / hosts / idleSeconds, 2)} ms of Redis CPU a second, and ${fixed(kilobytes / hosts)} KB`,
      },
    ];
  } finally {
    await rig.close();
  }
}

/** Real workers' loops on one Redis, with ffmpeg stood in for. All share this process, which is what limits the rate. */
export default async function scheduler() {
  return [await simulate(1), await simulate(10), await simulate(100)].flat();
}
