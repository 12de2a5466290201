import { execa } from "execa";
import pMap from "p-map";
import { installShim } from "../../support/shim.ts";
import { fixed, inTurns, seconds } from "../measure.ts";
import { makeVideo } from "../media.ts";

const env = { FFLEET_SHIM: "strict" };

/** What the shim adds to one short command, and what a second worker does for a batch of them. */
export default async function shim(rig) {
  await rig.redis.start();
  const { run } = await installShim(rig);
  async function shimmed(line: string) {
    const { exitCode, stderr } = await run("ffmpeg", line.split(" "), { env });
    if (exitCode !== 0) throw new Error(stderr);
  }
  const startWorker = () => rig.worker({ FFLEET_COMMANDS: "sandboxed" });
  await startWorker();

  rig.tone("a.wav", 1);
  const short = "-y -i a.wav b.flac";
  const one = await inTurns(
    {
      direct: () => seconds(() => execa("ffmpeg", short.split(" "), { cwd: rig.root, stdin: "ignore" })),
      shim: () => seconds(() => shimmed(short)),
    },
    21,
  );

  await makeVideo(rig.path("a.mkv"), 3, "1280x720");
  const encode = (n: number) => shimmed(`-y -threads 1 -i a.mkv -threads 1 -preset veryfast ${n}.mp4`);
  const batch = () => seconds(() => pMap([1, 2, 3, 4, 5, 6], encode, { concurrency: 4 }));
  const time = await inTurns({
    one: batch,
    async two() {
      const second = await startWorker();
      const took = await batch();
      await rig.fleet.drain(second.name, { wait: true });
      return took;
    },
  });
  return [
    {
      what: "milliseconds added to a command",
      value: 1000 * (one.shim - one.direct),
      atMost: 250,
      detail: `ffmpeg ${fixed(1000 * one.direct, 0)} ms, through the shim ${fixed(1000 * one.shim, 0)} ms`,
    },
    {
      what: "speed of two workers over one",
      value: time.one / time.two,
      atLeast: 1.8,
      detail: `six encodes take ${fixed(time.one)} s on one core, and ${fixed(time.two)} s on two`,
    },
  ];
}
