import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { qualityFloors } from "@ffleet/job";
import { ffmpeg } from "../media.ts";

const generated = {
  calm: "gradients=s=192x108:r=25:d=3:speed=0.002:seed=1,drawgrid=w=48:h=36",
  busy: "mandelbrot=s=192x108:r=25,trim=end=3",
  moving: "testsrc2=s=192x108:r=25:d=3",
  grainy: "testsrc2=s=192x108:r=25:d=3,noise=alls=3:allf=t",
};

async function makeInputs(rig) {
  const paths = Object.keys(generated).map((name) => rig.path("in", `${name}.mkv`));
  for (const [n, graph] of Object.values(generated).entries())
    await ffmpeg(["-f", "lavfi", "-i", graph, "-pix_fmt", "yuv420p", "-c:v", "ffv1"], paths[n]);
  return paths;
}

/** The size of a video at a CRF, if it meets the floor's mean there. */
async function sizeAt(crf: number, input: string, output: string) {
  const encoder = [
    "-c:v",
    "libx265",
    "-preset",
    "medium",
    "-x265-params",
    "pools=none:frame-threads=1:info=0",
  ];
  await ffmpeg(["-i", input, "-fps_mode", "passthrough", ...encoder, "-crf", `${crf}`], output);
  const byNumber = "[0:v]settb=1,setpts=N[a];[1:v]settb=1,setpts=N[b];[a][b]ssim";
  const log = await ffmpeg(["-i", output, "-i", input, "-lavfi", byNumber, "-f", "null"]);
  return Number(/All:([\d.]+)/.exec(log)[1]) >= qualityFloors.high.mean ? statSync(output).size : undefined;
}

/** Shrunk videos against the highest one CRF that meets the same floor on all. FOOTAGE is a folder of silent ones of your own. */
export default async function shrinkSizes(rig) {
  const { FOOTAGE } = process.env;
  const inputs = FOOTAGE ? readdirSync(FOOTAGE).map((name) => join(FOOTAGE, name)) : await makeInputs(rig);
  const { records, stderr } = await rig.cli(["run", ...inputs, "-p", "shrink", "-o", "out", "--json"]);
  if (records.some(({ result }) => !result?.shrink)) throw new Error(stderr + JSON.stringify(records));
  const hardestFirst = records.toSorted((a, b) => a.result.shrink.crf - b.result.shrink.crf);

  async function totalAt(crf: number) {
    let total = 0;
    for (const { input } of hardestFirst) {
      total += (await sizeAt(crf, input, rig.path("fixed.mkv"))) ?? NaN;
      if (Number.isNaN(total)) return totalAt(crf - 1);
    }
    return { crf, total };
  }
  const { crf, total } = await totalAt(hardestFirst[0].result.shrink.crf + 2);
  const chosen = hardestFirst.map(({ input, result }) => `${basename(input)} ${result.shrink.crf}`);
  return [
    {
      what: "size, against one CRF for all",
      value: records.reduce((sum, { result }) => sum + result.bytes, 0) / total,
      atMost: 0.8,
      detail: `CRF ${crf} for all, against ${chosen.join(", ")}`,
    },
  ];
}
