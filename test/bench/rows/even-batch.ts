import { cores } from "../../support/machine.ts";
import { ffleetRun, threaded, x264, xargs } from "../contenders.ts";
import { fixed, inTurns, timed } from "../measure.ts";
import { describeVideo, makeLightVideo, multiply } from "../media.ts";

/** Two videos for each core, all alike: the case in which xargs loses nothing to scheduling. */
export default async function evenBatch(rig) {
  const inputs = multiply(await makeLightVideo(rig.path("in/a.mkv"), 28, "1280x720"), cores * 2);
  const time = await inTurns({
    xargs: timed(rig.path("xargs"), (out) => xargs(inputs, out, `${threaded(1)} ${x264}`)),
    ours: timed(rig.path("ours"), (out) => ffleetRun(rig, "in", out, "web")),
  });
  const side = async (name) =>
    `${name} ${fixed(time[name])} s, ${await describeVideo(rig.path(name), "a.mp4", inputs[0])}`;
  return [
    {
      what: "wall time over xargs",
      value: time.ours / time.xargs,
      atMost: 1.05,
      detail: `${await side("ours")}; ${await side("xargs")}`,
    },
  ];
}
