import { execa } from "execa";
import { cores } from "../../support/machine.ts";
import { encoding, type Rig, reach } from "../../support/rig.ts";
import { fixed, inTurns, seconds } from "../measure.ts";

/** A probe while every core encodes, against ffprobe on the idle machine and on the busy one. */
export default async function probe(rig: Rig) {
  await rig.redis.start();
  const input = await rig.video("upload.mov", 10, "1280x720");
  const bare = () =>
    seconds(() => execa("ffprobe", ["-v", "error", "-show_streams", "-show_format", "-of", "json", input]));
  const { idle } = await inTurns({ idle: bare }, 15);

  await rig.worker({ FFLEET_CORES: "" });
  const options = { speed: "veryslow", codec: "hevc", chunkSeconds: 0 } as const;
  for (let n = 0; n < cores; n++)
    await reach(
      await rig.fleet.add({ input, output: rig.path(`${n}.mp4`), preset: "web", options }),
      "running",
    );
  for (const { id } of await rig.fleet.jobs())
    await reach(rig.fleet.job(id), (job) => encoding(job) || rig.encodes().length === cores);
  const { ours, busy } = await inTurns({ ours: () => seconds(() => rig.fleet.probe(input)), busy: bare }, 15);
  const detail = `${fixed(ours * 1000, 0)} ms; ffprobe ${fixed(idle * 1000, 0)} ms, and ${fixed(busy * 1000, 0)} ms on the busy machine`;
  return [
    { what: "ms over bare ffprobe on the idle machine", value: (ours - idle) * 1000, atMost: 150, detail },
  ];
}
