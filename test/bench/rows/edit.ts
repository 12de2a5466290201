import { mkdirSync, mkdtempSync } from "node:fs";
import { findInstallation, Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { encode, prepare, verify } from "@ffleet/transcode";
import { aac } from "../contenders.ts";
import { cpuSeconds, fixed, inTurns } from "../measure.ts";
import { ffmpeg } from "../media.ts";

const keep = [7, 51, 98].map((start) => ({ start, end: start + 12 }));

const clip = (path: string, size: string, rate: number, seconds: number) =>
  ffmpeg(
    [
      `-f lavfi -i testsrc2=s=${size}:r=${rate}:d=${seconds},noise=alls=6:allf=t`,
      `-f lavfi -i anoisesrc=c=pink:a=0.1:r=48000:d=${seconds}:seed=1`,
      "-c:v libx264 -preset ultrafast -crf 26 -g 120 -c:a aac -aac_coder fast -ac 2",
    ].flatMap((part) => part.split(" ")),
    path,
  );

/** Three ranges of two minutes of 720p, after an intro of another size and rate. */
export default async function edit(rig) {
  const [input, intro, folder] = ["talk.mp4", "intro.mp4", "out"].map((name) => rig.path(name));
  await Promise.all([clip(input, "1280x720", 30, 120), clip(intro, "960x540", 25, 3)]);
  mkdirSync(folder);
  const tools = new Runner(await findInstallation());

  const inputs = [
    ["-threads", "1", "-i", intro],
    ...keep.map(({ start, end }) => ["-threads", "1", "-ss", start, "-to", end, "-i", input].map(String)),
  ];
  const graph =
    "[0:v]scale=1280:720,setsar=1,fps=30[v];[v][0:a][1:v][1:a][2:v][2:a][3:v][3:a]concat=n=4:v=1:a=1";
  const settings = `-filter_complex_threads 1 -filter_complex ${graph} -threads 1 -c:v libx264 -preset veryfast -crf 23 ${aac}`;
  const byHand = [
    "-y",
    ...inputs.flat(),
    ...settings.split(" "),
    "-movflags",
    "+faststart",
    rig.path("hand.mp4"),
  ];
  const cpu = await inTurns({
    hand: () => cpuSeconds(() => tools.ffmpeg(byHand)),
    ours: () =>
      cpuSeconds(async () => {
        const plan = await prepare(tools, {
          input,
          recipe: resolveRecipe({ preset: "web", edit: { keep, intro } }),
        });
        const own = mkdtempSync(`${folder}/`);
        await verify(tools, plan, await encode(tools, plan, { folder: own, threads: 1 }));
      }),
  });
  return [
    {
      what: "of the CPU time of one graph that seeks",
      value: cpu.ours / cpu.hand,
      atMost: 1.1,
      detail: `ours ${fixed(cpu.ours)} s; by hand ${fixed(cpu.hand)} s`,
    },
  ];
}
