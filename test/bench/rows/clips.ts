import { aac, ffleetRun, threaded, xargs } from "../contenders.ts";
import { fixed, inTurns, timed } from "../measure.ts";
import { describeAudio, makeSpeech, multiply } from "../media.ts";

/** 500 one-second clips of speech. It needs espeak-ng. */
export default async function clips(rig) {
  const inputs = multiply(await makeSpeech(rig.path("in/a.wav"), 1), 500);
  const time = await inTurns({
    xargs: timed(rig.path("xargs"), (out) => xargs(inputs, out, `${threaded(1)} ${aac} "$out.m4a"`)),
    ours: timed(rig.path("ours"), (out) => ffleetRun(rig, "in", out, "audio")),
  });
  const side = async (name) =>
    `${name} ${fixed(time[name])} s, ${await describeAudio(rig.path(name), "a.m4a")}`;
  return [
    {
      what: "times as fast as xargs",
      value: time.xargs / time.ours,
      atLeast: 3,
      detail: `${await side("ours")}; ${await side("xargs")}`,
    },
  ];
}
