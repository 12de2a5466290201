import { cores } from "../../support/machine.ts";
import { ffleetRun, twoPassLoudnorm, xargs } from "../contenders.ts";
import { fixed, inTurns, timed } from "../measure.ts";
import { describeAudio, makeSpeech, multiply, roomNoise, twoMicrophones } from "../media.ts";

const fastCoder = "-aac_coder fast";

/** With the rate control that ffleet uses where both channels are the same. */
const twinCoder = `${fastCoder} -flags:a +qscale -global_quality:a 240 -cutoff:a 20000`;

async function compare(rig, { name, coder = twinCoder, targets = [] }, inputs) {
  const folder = (side) => rig.path(`${name}-${side}`);
  const time = await inTurns({
    default: timed(folder("default"), (out) => xargs(inputs, out, twoPassLoudnorm(""))),
    fast: timed(folder("fast"), (out) => xargs(inputs, out, twoPassLoudnorm(coder))),
    ours: timed(folder("ours"), (out) => ffleetRun(rig, name, out, "podcast")),
  });
  const side = async (side) => `${fixed(time[side])} s, ${await describeAudio(folder(side), "a.m4a")}`;
  return [
    {
      what: `${name}: times as fast as loudnorm`,
      value: time.default / time.ours,
      atLeast: targets[0],
      detail: `ours ${await side("ours")}; loudnorm ${await side("default")}`,
    },
    {
      what: `${name}: as loudnorm with the same coder`,
      value: time.fast / time.ours,
      atLeast: targets[1],
      detail: `loudnorm ${await side("fast")}`,
    },
  ];
}

/** Speech to -16 LUFS, against two-pass loudnorm under xargs. It needs espeak-ng. */
export default async function speech(rig) {
  const kinds = [
    { name: "stereo", seconds: 180, filter: twoMicrophones, coder: fastCoder, targets: [3.5, 2.5] },
    { name: "room", seconds: 300, filter: roomNoise, targets: [3.5, 2.5] },
    { name: "noiseless", seconds: 180, filter: "anull", targets: [3.5, 2.5] },
    { name: "treble", seconds: 60, filter: "asetrate=96000,aresample=48000,treble=g=12" },
  ];
  const findings = [];
  for (const kind of kinds) {
    const { name, seconds, filter } = kind;
    const inputs = multiply(await makeSpeech(rig.path(name, "a.wav"), seconds, filter), cores);
    findings.push(...(await compare(rig, kind, inputs)));
  }
  return findings;
}
