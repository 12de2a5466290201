import { readFile } from "node:fs/promises";
import { operatorPreset } from "@ffleet/job";
import { beforeAll, describe, expect, test } from "vitest";
import { chapterFile, firstHalf, fixture, picture, tone } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { alter, encodeOnly, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

const own = (extension: string, args: string) =>
  ["own", {}, { operator: operatorPreset.parse({ name: "own", extension, args: args.split(" ") }) }] as const;

test("its arguments decide the output", async () => {
  const job = await transcode(
    await fixture("plain.mp4"),
    ...own("webm", "-c:v libvpx -deadline realtime -s 160x120 -c:a libopus"),
  );
  expect(job).toMatchObject({ contentType: "video/webm", width: 160, durationSeconds: expect.closeTo(2, 1) });
  expect((await inspect(job.path)).streams).toMatchObject([{ codec_name: "vp8" }, { codec_name: "opus" }]);
});

test.for([
  ["gif", "-t 0.4 -vf scale=64:-1", "image/gif"],
  ["png", "-frames:v 1", "image/png"],
  ["mkv", "-vf setpts=PTS/4 -an", "video/x-matroska"],
  ["mkv", "-vf:v setpts=PTS/4 -an", "video/x-matroska"],
  ["vtt", "-map 0:s", "text/vtt"],
])("a .%s made with %s may be shorter than its input", async ([extension = "", args = "", contentType]) => {
  expect(await transcode(await fixture("text-subtitles.mkv"), ...own(extension, args))).toMatchObject({
    contentType,
  });
});

test("a short output of arguments that cut nothing fails", async () => {
  const input = await fixture("plain.mp4");
  const job = await encodeOnly(input, ...own("mkv", "-c copy"));
  await ffmpeg(["-i", input], "-t 1 -c copy", [job.path]);
  await expect(job.verify()).rejects.toMatchObject({ code: "VERIFY_FAILED" });
});

test("a truncated input is caught", async () => {
  const input = await alter(await make("whole.flac", tone(4)), "half.flac", firstHalf);
  await expect(transcode(input, ...own("wav", "-ac 1"))).rejects.toMatchObject({ code: "INPUT_TRUNCATED" });
});

test.for([
  ["-c:v no_such_encoder", "UNSUPPORTED"],
  ["-vf no_such_filter", "UNSUPPORTED"],
  ["-vn", "NO_USABLE_STREAM"],
])("%s is %s", async ([args = "", code]) => {
  await expect(transcode(await fixture("no-audio.mkv"), ...own("mkv", args))).rejects.toMatchObject({ code });
});

describe("its warnings", () => {
  let film: string;
  beforeAll(async () => {
    const hdr10 =
      "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=1000,400";
    const cues = await write("cues.srt", "1\n00:00:00,000 --> 00:00:00,300\nhello\n");
    film = await make(
      "film.mkv",
      picture(0.4, "64x48"),
      tone(0.4),
      [
        "-i",
        cues,
        "-i",
        await chapterFile("one.txt", ["a", 0, 400]),
        "-attach",
        await write("font.ttf", "font"),
      ],
      "-map 0 -map 1 -map 1 -map 2 -map 2 -map_metadata 3 -ac 2 -c:a ac3 -c:s ass -metadata:s:t mimetype=font/ttf",
      "-metadata:s:a:0 language=eng -metadata:s:a:1 language=ger -metadata:s:s:1 language=fre",
      "-vf format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084",
      `-c:v libx265 -x265-params log-level=none:pools=none:${hdr10}`,
    );
  });
  const lacks = async (extension: string, args: string) =>
    (await transcode(film, ...own(extension, args))).warnings.map(({ message }) =>
      message.replace(/: the preset's.*/, ""),
    );

  test("name a second language, subtitles, fonts and HDR10 data", async () => {
    expect(await lacks("mkv", "-c:v libx265 -c:a copy")).toEqual([
      "dropped audio stream 2 (ac3, ger)",
      "dropped subtitle stream 4 (ass, fre)",
      "dropped attachment stream 5 (ttf)",
      ...(installation.isPipelined
        ? []
        : [expect.stringContaining("HDR10 mastering display, HDR10 light levels")]),
    ]);
  });

  test("name nothing where all is kept", async () => {
    expect(await lacks("mkv", "-map 0 -c copy")).toEqual([]);
  });

  test("name channels", async () => {
    expect(await lacks("mkv", "-map 0 -c copy -c:a:1 ac3 -ac 1")).toEqual([
      "the 2 channels of audio stream 2 (ac3, ger) came out as 1",
    ]);
  });

  test("name chapters and tags, but no track that is mixed in", async () => {
    expect(await lacks("wav", "-filter_complex [0:1][0:2]amix -map_metadata -1")).toEqual([
      expect.stringContaining("subtitle stream 3"),
      expect.stringContaining("subtitle stream 4"),
      expect.stringContaining("attachment"),
      "dropped 1 of the 1 chapters",
      "dropped tags that the output lacks: title",
    ]);
  });
});

test("an animated WebP is written and checked by any ffmpeg", async () => {
  const input = await make("small.mkv", picture(2, "32x24"), "-vf fps=5,hue=h=90*t -c:v ffv1");
  const job = await encodeOnly(input, ...own("webp", "-c:v libwebp_anim"));
  expect(await job.verify()).toMatchObject({
    width: 32,
    height: 24,
    durationSeconds: expect.closeTo(2, 0),
    warnings: [],
  });
  await ffmpeg(["-i", input], "-t 0.6 -c:v libwebp_anim", [job.path]);
  await expect(job.verify()).rejects.toMatchObject({ code: "VERIFY_FAILED" });
});

describe("a value that a job sets stays text", () => {
  const title = " it's 100%{pts}, \\ [a];b:c=d' é ";
  const made = async (filter: string, flag = "-vf") => {
    const args = [flag, filter, "-frames:v", "1"];
    const options = { title: { type: "string" } };
    const operator = operatorPreset.parse({ name: "own", extension: "png", args, options });
    return readFile((await encodeOnly(await fixture("no-audio.mkv"), "own", { title }, { operator })).path);
  };

  test("in drawtext, between quotes or not", async () => {
    const text = await write("title.txt", `<${title}>`);
    const drawn = await made(`drawtext=expansion=none:textfile=${text}`);
    for (const filter of [
      "drawtext=text=<{title}>",
      "null,drawtext=x=0:text='<{title}>'",
      "drawtext=text=\\'<{title}>\\'",
    ])
      expect((await made(filter)).equals(drawn), filter).toBe(true);
    expect((await made("drawtext=text=<{title}>", "-vf:0")).equals(drawn)).toBe(true);
  });
});
