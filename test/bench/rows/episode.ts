import { writeConversation } from "../../support/conversation.ts";
import { cores } from "../../support/machine.ts";
import { twoPassLoudnorm, xargs } from "../contenders.ts";
import { fixed, inTurns, peakMegabytes, seconds, timed } from "../measure.ts";
import { describeAudio, ffmpeg, multiply, twoMicrophones, voiceOf } from "../media.ts";

/** Five minutes in stereo of a host and a guest 12 LU lower, with an intro, an outro and chapters. */
async function record(rig) {
  const voices = [await voiceOf("en"), await voiceOf("en+f3")];
  const speakers = voices.map((voice, n) => ({ voice, gain: -3 - 12 * n }));
  const turns = [20, 40, 5, 59, 10, 30, 3, 45, 25, 53];
  const talk = rig.write("talk.wav", "");
  writeConversation(talk, { rate: 48_000, speakers, turns, pause: 1, noise: -80 });
  await ffmpeg(["-i", talk, "-af", twoMicrophones], rig.path("short/a.wav"));
  const chord = "aevalsrc=0.2*(sin(1380*t)+sin(1740*t)+sin(2070*t)):c=stereo:d=8";
  for (const name of ["intro.mp3", "outro.flac"]) await ffmpeg(["-f", "lavfi", "-i", chord], rig.path(name));
  rig.write("chapters.txt", "0:00 Welcome\n1:02 The kitchen\n3:30 Questions\n");
}

function finish(rig, input: string, out: string, action = "transcode", title = "Draft") {
  const sets = [
    "leveler=true",
    "trimSilence=true",
    "intro=intro.mp3",
    "outro=outro.flac",
    "chapters=chapters.txt",
  ];
  const flags = [...sets, `tags.title=${title}`].flatMap((set) => ["--set", set]);
  const command = rig.start([
    "run",
    input,
    "--preset",
    "podcast",
    "--out",
    out,
    "--overwrite",
    "--json",
    ...flags,
  ]);
  const done = command.ended().then(({ exitCode, stderr, records }) => {
    if (exitCode !== 0 || records.some(({ result }) => result.action !== action)) throw new Error(stderr);
  });
  return Object.assign(done, { pid: command.pid });
}

/** A whole episode against two-pass loudnorm alone, then its memory and its retagging at an hour. It needs espeak-ng. */
export default async function episode(rig) {
  await record(rig);
  const short = rig.path("short/a.wav");
  const inputs = multiply(short, cores);
  const time = await inTurns({
    loudnorm: timed(rig.path("loudnorm"), (out) => xargs(inputs, out, twoPassLoudnorm(""))),
    ours: timed(rig.path("ours"), (out) => finish(rig, "short", out)),
  });
  const side = async (side) => `${fixed(time[side])} s, ${await describeAudio(rig.path(side), "a.m4a")}`;

  await ffmpeg(["-stream_loop", "11", "-i", short, "-c", "copy"], rig.path("hour.wav"));
  const memoryFor = (input: string) => {
    const run = finish(rig, input, "alone");
    return peakMegabytes(run.pid, run);
  };
  const memory = { short: await memoryFor(short), hour: 0 };
  const encoding = await seconds(async () => (memory.hour = await memoryFor("hour.wav")));
  const retagging = await seconds(() => finish(rig, "hour.wav", "alone", "remux", "Final"));
  return [
    {
      what: "times as fast as loudnorm",
      value: time.loudnorm / time.ours,
      atLeast: 2.5,
      detail: `ours ${await side("ours")}; loudnorm ${await side("loudnorm")}`,
    },
    {
      what: "memory for an hour, over that for five minutes",
      value: memory.hour / memory.short,
      atMost: 1.25,
      detail: `${fixed(memory.hour, 0)} MB and ${fixed(memory.short, 0)} MB, with Node and Redis`,
    },
    {
      what: "time to retag an hour, over that to encode it",
      value: retagging / encoding,
      atMost: 0.05,
      detail: `${fixed(retagging)} s and ${fixed(encoding)} s`,
    },
  ];
}
