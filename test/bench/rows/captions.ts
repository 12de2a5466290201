import { fixed } from "../measure.ts";
import { makeVideo } from "../media.ts";

const stamp = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 23);

/** Captions for a ten-minute ladder that is already published, against its encode. */
export default async function captions(rig) {
  await rig.redis.start();
  const input = await makeVideo(rig.path("in/a.mkv"), 600, "320x180");
  const cues = Array.from({ length: 200 }, (_, n) => `${stamp(3 * n)} --> ${stamp(3 * n + 2)}\nLine ${n}\n`);
  const file = rig.write("in/a.vtt", ["WEBVTT\n", ...cues].join("\n"));
  await Promise.all([rig.worker(), rig.worker()]);
  async function make(options = {}) {
    const request = { input, output: rig.path("out"), preset: "hls", overwrite: true };
    return (await rig.fleet.add({ ...request, options: { heights: [180, 108], ...options } })).wait();
  }
  const [encoded, captioned] = [await make(), await make({ subtitles: [{ file, language: "en" }] })];
  if (captioned.result.action !== "remux") throw new Error("the ladder was encoded again");

  const elapsed = ({ startedAt, finishedAt }) => (Date.parse(finishedAt) - Date.parse(startedAt)) / 1000;
  const measures = {
    "CPU time of its tools": ({ usage }) => usage.cpuSeconds,
    "time from start to end": elapsed,
  };
  return Object.entries(measures).map(([what, of]) => ({
    what: `${what}, as a share of the encode's`,
    value: of(captioned) / of(encoded),
    atMost: 0.05,
    detail: `captions ${fixed(of(captioned), 2)} s; encode ${fixed(of(encoded))} s`,
  }));
}
