import { meterOf, writeConversation } from "../../support/conversation.ts";
import { fixed } from "../measure.ts";
import { ffmpeg, voiceOf } from "../media.ts";

const talks = [
  { apart: 6, turns: Array(12).fill(3) },
  { apart: 20, turns: Array(12).fill(3) },
  { apart: 13, turns: [10, 25, 4, 8, 30, 3] },
  { apart: 6, turns: [60, 60] },
  { apart: 20, turns: [60, 60] },
];

const pause = 2;

/** Each with its defaults, but for the target and for `speechnorm`'s expansion, whose default of 2 is only 6 dB. */
const filters = {
  dynaudnorm: "dynaudnorm",
  speechnorm: "speechnorm=e=25",
  loudnorm: "loudnorm=I=-16:TP=-1:LRA=11",
};

/** What a file has made of a talk. The noise's lift is counted over the gain of whoever has just spoken. */
async function judge(path, spans, before) {
  const after = await meterOf(path);
  const [host, guest] = [0, 1].map((n) => after(spans.filter(({ speaker }) => speaker === n)));
  const lifts = spans.map((span) => {
    const middle = [{ start: span.end + 0.5, end: span.end + pause - 0.5 }];
    const noiseGain = after(middle, { isNoise: true }) - before(middle, { isNoise: true });
    return noiseGain - (after([span]) - before([span]));
  });
  const log = await ffmpeg(["-i", path, "-af", "ebur128=peak=true:framelog=verbose", "-f", "null"]);
  const last = (pattern: RegExp) => Number([...log.matchAll(pattern)].at(-1)[1]);
  return {
    apart: Math.abs(host - guest),
    lift: Math.max(...lifts),
    miss: Math.abs(last(/I: +(\S+) LUFS/g) + 16),
    peak: last(/Peak: +(\S+) dBFS/g),
  };
}

/** Two speakers at different levels over room noise, against ffmpeg's own levellers. It needs espeak-ng. */
export default async function leveler(rig) {
  const voices = [await voiceOf("en"), await voiceOf("en+f3")];
  const spans = talks.map(({ apart, turns }, n) => {
    const speakers = voices.map((voice, speaker) => ({ voice, gain: -3 - speaker * apart }));
    return writeConversation(rig.write(`in/${n}.wav`, ""), {
      rate: 48_000,
      speakers,
      turns,
      pause,
      noise: -66,
    });
  });
  await rig.cli(["run", "in", "--preset", "podcast", "--set", "leveler=true", "--out", "ours"]);

  const judged = { ours: [], dynaudnorm: [], speechnorm: [], loudnorm: [] };
  for (const [n, own] of spans.entries()) {
    const input = rig.path(`in/${n}.wav`);
    const before = await meterOf(input);
    judged.ours.push(await judge(rig.path(`ours/${n}.m4a`), own, before));
    for (const [name, filter] of Object.entries(filters)) {
      const output = rig.path(`${name}/${n}.wav`);
      await ffmpeg(["-i", input, "-af", filter, "-ar", "48000"], output);
      judged[name].push(await judge(output, own, before));
    }
  }

  const worst = (name, figure) => Math.max(...judged[name].map((result) => result[figure]));
  const finding = (what, figure, atMost) => ({
    what: `${what}, at worst`,
    value: worst("ours", figure),
    atMost,
    detail: Object.keys(judged)
      .map((name) => `${name} ${judged[name].map((result) => fixed(result[figure])).join(" ")}`)
      .join("; "),
  });
  return [
    finding("LU between the speakers", "apart", 2),
    finding("dB that a pause's noise gains over its speaker", "lift", 1),
    finding("LU off the target", "miss", 0.5),
    finding("true peak in dBTP", "peak", -1),
  ];
}
