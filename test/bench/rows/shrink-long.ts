import { copyFileSync, mkdirSync } from "node:fs";
import { findInstallation, Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare, verify } from "@ffleet/transcode";
import { fixed, seconds } from "../measure.ts";
import { ffmpeg } from "../media.ts";

/** Twenty minutes shrunk by one one-core worker and by two, and the share of the search and the checks in that. */
export default async function shrinkLong(rig) {
  await rig.redis.start();
  const [scenes, input] = [rig.path("scenes.mkv"), rig.path("film.mkv")];
  const picture = `testsrc2=s=${process.env.SIZE ?? "80x48"}:r=24:d=60,noise=alls=3:allf=t:enable='lt(mod(t,20),7)'`;
  const sound = ["-f", "lavfi", "-i", "sine=d=60", "-c:a", "ac3", "-b:a", "32k"];
  await ffmpeg(["-f", "lavfi", "-i", picture, ...sound, "-c:v", "libx264", "-crf", "8", "-g", "48"], scenes);
  await ffmpeg(["-stream_loop", "19", "-i", scenes, "-c", "copy"], input);

  async function shrink(name: string) {
    let job;
    await rig.worker();
    const time = await seconds(async () => {
      job = await (await rig.fleet.add({ input, output: rig.path(name), preset: "shrink" })).wait();
    });
    return { time, job };
  }
  const [one, two] = [await shrink("one.mkv"), await shrink("two.mkv")];

  const tools = new Runner(await findInstallation());
  const plan = await prepare(tools, { input, recipe: resolveRecipe({ preset: "shrink" }) });
  const search = tools.cpuSeconds;
  const path = rig.path("check", "one.mkv");
  mkdirSync(rig.path("check"));
  copyFileSync(rig.path("one.mkv"), path);
  await verify(tools, plan, { path, damage: { errors: 0, lostPackets: {} } });
  const encode = one.job.usage.cpuSeconds - tools.cpuSeconds;
  return [
    {
      what: "search and checks, % of the encode's CPU time",
      value: (100 * tools.cpuSeconds) / encode,
      atMost: 20,
      detail: `search ${fixed(search)} s; checks ${fixed(tools.cpuSeconds - search)} s; encode ${fixed(encode)} s; ${JSON.stringify(one.job.result.shrink)}`,
    },
    {
      what: "two workers, times as fast",
      value: one.time / two.time,
      atLeast: 1.8,
      detail: `one ${fixed(one.time)} s; two ${fixed(two.time)} s`,
    },
  ];
}
