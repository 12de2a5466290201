import { mayOverload } from "../audio/overload.ts";
import { pairOutput } from "../audio/pair-log.ts";
import { sumAndDifference } from "../audio/polarity.ts";
import type { AudioPlan } from "../episode/plan.ts";
import { tagArguments } from "../plan/tags.ts";
import { plainWavArguments } from "./audio.ts";
import { peakOutput } from "./decode.ts";
import { fullLog, threadArguments, unqueued } from "./input.ts";
import { audioArguments } from "./tracks.ts";

/** A plan's muxing takes its source to be input 0. Left so, every clip would get the first one's tags. */
function muxingFrom(input: number, muxing: string[]): string[] {
  const isMapping = (flag = "") => /^-map_(metadata|chapters)/.test(flag);
  return muxing.map((value, n) => (isMapping(muxing[n - 1]) ? value.replace(/^0/, String(input)) : value));
}

/** Converts several clips in one process, each as `audioCommand` would, to an absolute path. */
export function clipsCommand(clips: { plan: AudioPlan; path: string }[]): string[] {
  // Naming the demuxer rules out playlists, and spares ffmpeg the guessing.
  const inputs = clips.map(({ plan }) => [
    ["-threads", "1", ...unqueued, "-protocol_whitelist", "file"],
    plainWavArguments(plan, 1 / 24),
    ["-f", plan.source.facts.container, "-i", `file:${plan.source.path}`],
  ]);
  const outputs = clips.map(({ plan: { audio, output }, path }, n) => [
    [...audioArguments(audio, n), "-map_metadata:s", "-1"],
    tagArguments({ language: audio[0].stream.language }, ":s:a:0"),
    [...muxingFrom(n, output.muxing), `file:${path}`],
  ]);
  const peaks = clips.flatMap(({ plan: { audio } }, n) =>
    mayOverload(audio[0]) ? peakOutput(audio[0], n) : [],
  );
  const polarities = clips.flatMap(
    (
      {
        plan: {
          audio: [{ stream, channels }],
        },
      },
      n,
    ) => (channels < stream.channels ? pairOutput(stream, sumAndDifference(stream), n) : []),
  );
  return [
    "-y",
    ...fullLog,
    ...threadArguments(1),
    ...inputs.flat(2),
    ...outputs.flat(2),
    ...peaks,
    ...polarities,
  ];
}
