import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parseBuffer } from "music-metadata";
import { expect, test } from "vitest";
import { useRig } from "../support/use-rig.ts";
import { useBucket } from "./support.ts";

test("subtitles and a watermark come from a bucket or a relative path, and a change to one is noticed", async (context) => {
  const [bucket, rig] = [await useBucket(context), useRig()];
  Object.assign(rig.env, bucket.env);
  await rig.video("film.mp4", 1);
  await execa`ffmpeg -v error -f lavfi -i color=s=64x64 -frames:v 1 ${rig.path("logo.png")}`;
  const logo = await bucket.put("brand/logo é.png", readFileSync(rig.path("logo.png")));
  const english = await bucket.put("en.srt", Buffer.from("00:00,0 --> 00:00,5\nHello"));
  const sets = [`watermark.image=${logo}`, `subtitles.0.file=${english}`, "subtitles.1.file=de.srt"];
  const args = [
    "run",
    "film.mp4",
    "-p",
    "hls",
    "--out",
    "out",
    "--json",
    ...sets.flatMap((set) => ["--set", set]),
  ];

  const runWith = async (german) => {
    rig.write("de.srt", `00:00,0 --> 00:00,5\n${german}`);
    return (await rig.cli(args)).records[0];
  };

  const { result, output } = await runWith("Hallo");
  expect(result).toMatchObject({ action: "transcode", warnings: [] });
  const tracks = readdirSync(output)
    .filter((name) => name.endsWith(".vtt"))
    .map((name) => readFileSync(join(output, name), "utf8"));
  expect(tracks).toEqual([expect.stringContaining("Hello"), expect.stringContaining("Hallo")]);
  expect((await runWith("Guten Tag")).error).toMatchObject({ code: "OUTPUT_EXISTS" });
});

test("an episode in a bucket is retagged there, with chapters from the bucket", async (context) => {
  const [bucket, rig] = [await useBucket(context), useRig()];
  Object.assign(rig.env, bucket.env);
  const input = await bucket.put("raw/a.wav", readFileSync(rig.tone("a.wav", 2)));
  const chapters = await bucket.put("raw/a.txt", Buffer.from("0:01 News"));
  const args = [
    "run",
    input,
    "-p",
    "podcast",
    "--out",
    input.replace("raw/a.wav", "out"),
    "--json",
    "--overwrite",
  ];
  const runWith = async (set) => (await rig.cli([...args, "--set", "format=mp3", "--set", set])).records[0];

  expect((await runWith("tags.title=Draft")).result).toMatchObject({ action: "transcode" });
  expect((await runWith(`chapters=${chapters}`)).result).toMatchObject({ action: "remux", warnings: [] });
  const { format } = await parseBuffer(await bucket.get("out/a.mp3"), "audio/mpeg");
  expect(format).toMatchObject({ chapters: [{ title: "News", start: 1 }], duration: expect.closeTo(2, 0) });
});

test("a ladder and an MP4 in a bucket gain subtitles there, and keep their video", async (context) => {
  const [bucket, rig] = [await useBucket(context), useRig()];
  Object.assign(rig.env, bucket.env);
  const args = [
    "run",
    await rig.video("a.mkv", 1, "96x64"),
    "-p",
    "hls",
    "-p",
    "web",
    "--out",
    bucket.url("out"),
  ];
  async function runWith(...more) {
    const [{ results }] = (await rig.cli([...args, "--json", "--overwrite", ...more])).records;
    const keys = await bucket.keys("out/a/");
    const segment = await bucket.get(keys.find((key) => key.endsWith(".m4s")));
    return { actions: [results.hls.action, results.web.action], files: keys.length, segment };
  }
  const { files, segment } = await runWith();
  rig.write("en.srt", "00:00,0 --> 00:00,5\nHello");
  const captioned = await runWith("--set", "subtitles.0.file=en.srt");
  expect(captioned).toEqual({ actions: ["remux", "remux"], files: files + 2, segment });
});
