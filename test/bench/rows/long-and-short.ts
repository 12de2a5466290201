import { ffleetRun, quietFfmpeg, threaded, x264, xargs } from "../contenders.ts";
import { fixed, inTurns, timed } from "../measure.ts";
import { describeVideo, makeVideo, multiply } from "../media.ts";

/** One long video, which xargs starts first, and short ones that total a third of it. */
export default async function longAndShort(rig) {
  const long = await makeVideo(rig.path("in/long.mkv"), 150, "640x360");
  const inputs = [long, ...multiply(await makeVideo(rig.path("in/short.mkv"), 12, "640x360"), 4)];
  const time = await inTurns({
    xargs: timed(rig.path("xargs"), (out) => xargs(inputs, out, `${threaded(1)} ${x264}`)),
    threads: timed(rig.path("threads"), (out) => xargs(inputs, out, `${quietFfmpeg} -i "$in" ${x264}`)),
    ours: timed(rig.path("ours"), (out) => ffleetRun(rig, "in", out, "web")),
  });
  const side = async (name) =>
    `${name} ${fixed(time[name])} s, ${await describeVideo(rig.path(name), "long.mp4", long)}`;
  return [
    {
      what: "wall time over xargs",
      value: time.ours / time.xargs,
      atMost: 0.75,
      detail: `${await side("ours")}; ${await side("xargs")}`,
    },
    {
      what: "over xargs with default threads",
      value: time.ours / time.threads,
      detail: await side("threads"),
    },
  ];
}
