import { readdirSync, readFileSync, statSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { useFleet } from "../support/use-rig.ts";

const cue = (text) => `1\n00:00:00,600 --> 00:00:00,900\n${text}\n`;

test("new tracks are a remux that leaves a ladder's segments in place, and only burnt ones need an encode", async () => {
  const rig = await useFleet();
  await rig.worker();
  const input = rig.path("a.mkv");
  const sources =
    "-v error -f lavfi -i testsrc2=s=96x64:r=10:d=2 -f lavfi -i sine=r=48000:d=2 -c:v mpeg4 -c:a flac";
  await execa("ffmpeg", [...sources.split(" "), input]);
  async function make(options) {
    const outputs = {
      ladder: { preset: "hls", output: rig.path("out/ladder"), options: { heights: [64, 32], ...options } },
      mp4: { preset: "web", output: rig.path("out/a.mp4"), options },
    } as const;
    const edit = { remove: [{ start: 0.2, end: 0.5 }] };
    const { results } = await (await rig.fleet.add({ input, outputs, edit, overwrite: true })).wait();
    return [results.ladder.action, results.mp4.action];
  }
  const segments = () =>
    readdirSync(rig.path("out/ladder"))
      .filter((name) => name.endsWith(".m4s"))
      .map((name) => [name, statSync(rig.path("out/ladder", name)).ino]);

  expect(await make({})).toEqual(["transcode", "transcode"]);
  const before = segments();
  const file = rig.write("a.srt", cue("Hello"));
  const tracks = { subtitles: [{ file }], audio: [{ file: rig.tone("dub.wav", 2), language: "de" }] };
  expect(await make(tracks)).toEqual(["remux", "remux"]);
  expect(segments()).toEqual([...before, expect.anything()]);
  expect(readFileSync(rig.path("out/ladder/index.m3u8"), "utf8").match(/(?<=TYPE=)\w+/g)).toEqual([
    "AUDIO",
    "AUDIO",
    "SUBTITLES",
  ]);

  const burnt = { file, burn: true };
  expect(await make({ subtitles: [burnt] })).toEqual(["transcode", "transcode"]);
  expect(await make({ subtitles: [{ file: rig.write("b.srt", cue("Hallo")) }, burnt] })).toEqual([
    "remux",
    "remux",
  ]);
  rig.write("a.srt", cue("Goodbye"));
  expect(await make({ subtitles: [burnt] })).toEqual(["transcode", "transcode"]);
  expect(rig.staging()).toEqual([]);
});
