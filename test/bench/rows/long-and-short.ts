import { findInstallation } from "@ffleet/ffmpeg";
import { cores } from "../../support/machine.ts";
import { ffleetRun, quietFfmpeg, threaded, x264, xargs } from "../contenders.ts";
import { cpuSeconds, fixed, inTurns, median, timed } from "../measure.ts";
import { describeVideo, makeLightVideo, multiply } from "../media.ts";

/** One long video, which xargs starts first, and short ones that total a third of it. */
export default async function longAndShort(rig) {
  const long = await makeLightVideo(rig.path("in/long.mkv"), 150, "640x360");
  const inputs = [long, ...multiply(await makeLightVideo(rig.path("in/short.mkv"), 12, "640x360"), 4)];
  const encodes = [];
  const time = await inTurns({
    xargs: timed(rig.path("xargs"), async (out) =>
      encodes.push(await cpuSeconds(() => xargs(inputs, out, `${threaded(1)} ${x264}`))),
    ),
    threads: timed(rig.path("threads"), (out) => xargs(inputs, out, `${quietFfmpeg} -i "$in" ${x264}`)),
    ours: timed(rig.path("ours"), (out) => ffleetRun(rig, "in", out, "web")),
  });
  const side = async (name) =>
    `${name} ${fixed(time[name])} s, ${await describeVideo(rig.path(name), "long.mp4", long)}`;
  // From ffmpeg 7 on, one thread takes more than one core, so xargs leaves less of the machine idle.
  const { isPipelined } = await findInstallation();
  return [
    {
      what: "wall time over xargs",
      value: time.ours / time.xargs,
      atMost: isPipelined ? undefined : 0.75,
      detail: `${await side("ours")}; ${await side("xargs")}`,
    },
    {
      what: "over the encodes' CPU-seconds a core",
      value: time.ours / (median(encodes) / cores),
      atMost: isPipelined ? 1.12 : undefined,
      detail: `the encodes under xargs take ${fixed(median(encodes))} CPU-seconds`,
    },
    {
      what: "over xargs with default threads",
      value: time.ours / time.threads,
      detail: await side("threads"),
    },
  ];
}
