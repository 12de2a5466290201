import { readFile } from "node:fs/promises";
import { Runner } from "@ffleet/ffmpeg";
import { describe, expect, test } from "vitest";
import {
  beep,
  chapterFile,
  fixture,
  flash,
  orange,
  picture,
  tone,
  withMatrix,
  x264,
} from "./support/fixtures.ts";
import { brightCorner, brightness, combing, distanceFromOrange, inspect, onsets } from "./support/inspect.ts";
import { play } from "./support/player.ts";
import { alter, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

describe("the picture", () => {
  test.for([
    ["plain.mp4", "remux", 320, 240],
    ["100% done %d it's.mkv", "remux", 320, 240],
    ["timecode.mov", "remux", 320, 240],
    ["rotated.mp4", "transcode", 240, 320],
    ["ten-bit.mp4", "transcode", 320, 240],
    ["odd-size.mkv", "transcode", 320, 240],
    ["anamorphic.mkv", "transcode", 426, 240],
  ] as const)("%s is a %s that Chromium plays at %ix%i", async ([name, action, width, height], context) => {
    const job = await transcode(await fixture(name), "web");
    expect(job).toMatchObject({ action, width, height, contentType: "video/mp4" });
    const output = await inspect(job.path);
    expect(output.video).toMatchObject([{ codec_name: "h264", pix_fmt: "yuv420p" }]);
    expect(output.streams).toHaveLength(1 + output.audio.length);
    const bytes = await readFile(job.path);
    expect(bytes.indexOf("moov")).toBeLessThan(bytes.indexOf("mdat"));
    expect(await play(context, job.path)).toMatchObject({ width, height, hasSound: output.audio.length > 0 });
  });

  test.for([
    ["a quarter turn", [0, 1, -1, 0], "top right"],
    ["a half turn", [-1, 0, 0, -1], "bottom right"],
    ["three quarters", [0, -1, 1, 0], "bottom left"],
    ["a mirror", [-1, 0, 0, 1], "top right"],
    ["a flip", [1, 0, 0, -1], "bottom left"],
    ["a mirrored turn", [0, -1, -1, 0], "bottom right"],
  ] as const)("%s is applied once", async ([, matrix, corner]) => {
    const input = await withMatrix(await fixture("rotated.mp4"), "turned.mp4", [...matrix]);
    const { path } = await transcode(input, "web");
    expect(await brightCorner(path)).toBe(corner);
    expect(JSON.stringify((await inspect(path)).video)).not.toContain("Display Matrix");
  });

  test.for([
    ["hlg.mp4", "nothing"],
    ["pq.mp4", "nothing"],
    ["hlg.mp4", "zscale"],
    ["pq.mp4", "zscale"],
  ] as const)("%s is tone-mapped and tagged BT.709 by a build that lacks %s", async ([name, lack]) => {
    const input = await fixture(name);
    const filters = new Set([...installation.filters].filter((filter) => filter !== lack));
    const { path } = await transcode(input, "web", {}, { tools: new Runner({ ...installation, filters }) });
    const tags = { color_space: "bt709", color_transfer: "bt709", color_primaries: "bt709" };
    expect((await inspect(path)).video).toMatchObject([tags]);
    expect(await distanceFromOrange(input)).toBeGreaterThan(25);
    expect(await distanceFromOrange(path)).toBeLessThan(12);
  });

  test.for([
    ["full range", `${orange().replaceAll("range=tv", "range=pc")} ${x264}`],
    ["BT.601 in Motion JPEG", "-f lavfi -i color=0xb06030:d=1 -pix_fmt yuvj422p -c:v mjpeg -q:v 2"],
    ["RGB", "-f lavfi -i color=0xb06030:d=1,format=rgb24 -c:v png"],
    ["untagged HD", `${orange("setparams=colorspace=unknown", "1280x720")} ${x264}`],
  ] as const)("%s keeps its colours", async ([, args]) => {
    const { path } = await transcode(await make("colour.mov", args), "web", { maxHeight: 240 });
    expect((await inspect(path)).video).toMatchObject([{ pix_fmt: "yuv420p" }]);
    expect(await distanceFromOrange(path)).toBeLessThan(5);
  });

  test.for([
    ["png", 0],
    ["rawvideo", 255],
  ] as const)("white with no alpha in %s is %i", async ([codec, level]) => {
    const input = await make(
      "clear.mov",
      `-f lavfi -i color=white@0:s=32x32:d=0.2,format=rgba -c:v ${codec}`,
    );
    expect(await brightness((await transcode(input, "web")).path)).toBe(level);
  });

  test.for(["interlaced.ts", "interlaced.mp4"] as const)("%s loses its comb lines", async (name) => {
    const input = await fixture(name);
    expect(await combing(input)).toBeGreaterThan(1);
    expect(await combing((await transcode(input, "web")).path)).toBeLessThan(0.8);
  });

  test("interlaced video that is also turned loses them too", async () => {
    const input = await withMatrix(await fixture("interlaced.mp4"), "both.mp4", [0, 1, -1, 0]);
    expect(await combing(input, { turned: true })).toBeGreaterThan(1);
    expect(await combing((await transcode(input, "web")).path, { turned: true })).toBeLessThan(0.8);
  });

  test.for(["hevc", "av1"])("%s comes out as asked", async (codec) => {
    const { path } = await transcode(await fixture("variable-rate.mp4"), "web", { codec, maxHeight: 120 });
    const tag = codec === "hevc" ? "hvc1" : "av01";
    expect((await inspect(path)).video).toMatchObject([
      { codec_tag_string: tag, height: 120, nb_frames: "20" },
    ]);
  });
});

describe("time", () => {
  test("a variable rate keeps every frame's time, and its length", async () => {
    const input = await fixture("variable-rate.mp4");
    const read = async (path: string) => {
      const { packets = [], video } = await inspect(path, "-select_streams", "v", "-show_packets");
      return [video[0]?.duration, ...packets.map((packet) => packet.pts_time)];
    };
    expect(await read((await transcode(input, "web")).path)).toEqual(await read(input));
  });

  test.for(["auto", "never"])("a late start stays in sync with copy=%s", async (copy) => {
    const { path } = await transcode(await fixture("late-start.mkv"), "web", { copy });
    const { flash, beep } = await onsets(path);
    expect([flash, beep]).toEqual([expect.closeTo(1, 1.5), expect.closeTo(1, 1.5)]);
    expect(Number((await inspect(path)).audio[0]?.start_time)).toBeCloseTo(0.25, 1.2);
  });

  test.for(["mp4", "ts", "mkv"])("a range of an .%s starts between keyframes, exactly", async (extension) => {
    const input = await make(`range.${extension}`, flash(3, 5), beep(3, 5), x264, "-g 250 -c:a aac");
    const job = await transcode(input, "web", { start: 2, duration: 2 });
    expect(job.durationSeconds).toBeCloseTo(2, 0.8);
    expect(await onsets(job.path)).toEqual({ flash: expect.closeTo(1, 1), beep: expect.closeTo(1, 1) });
  });

  test("entering a program stream between keyframes is no damage", async () => {
    const input = await make("range.mpg", picture(18, "160x120"), tone(18), "-c:v mpeg2video -bf 2");
    const job = await transcode(input, "web", { start: 16.3, duration: 1 });
    expect(job).toMatchObject({ durationSeconds: expect.closeTo(1, 1), warnings: [] });
  });

  test("a range shifts and cuts the chapters", async () => {
    const { path } = await transcode(await fixture("text-subtitles.mkv"), "web", { start: 0.5, duration: 1 });
    const { marks, seconds } = await inspect(path);
    expect(marks).toEqual([
      ["a", 0],
      ["b", 0.2],
    ]);
    expect(seconds).toBeCloseTo(1, 1);
  });

  test("a range keeps its cues in time", async () => {
    const cues = "1\n00:00:00,200 --> 00:00:00,900\nearly\n\n2\n00:00:01,200 --> 00:00:01,400\nlate\n";
    const input = await make("cues.mkv", picture(2, "32x32"), ["-i", await write("two.srt", cues)], x264);
    const [web, hls] = [
      await transcode(input, "web", { start: 0.7 }),
      await transcode(input, "hls", { start: 0.7 }),
    ];
    for (const path of [web.path, `${hls.path}/subtitles1.vtt`]) {
      const { stdout } = await ffmpeg(["-i", path], "-f srt -");
      expect(String(Buffer.from(stdout))).toMatch(
        /^1\n00:00:00,000 --> 00:00:00,200\nearly\s+2\n00:00:00,500 --> 00:00:00,700\nlate\s*$/,
      );
    }
  });

  test("a range of a file that an edit list trims has all its sound", async () => {
    const whole = await make("untrimmed.mp4", flash(1.5, 2), beep(1.5, 2), x264, "-g 25");
    const input = await make("trimmed.mp4", "-ss 0.8", ["-i", whole], "-c copy");
    const { path } = await transcode(input, "audio", { start: 0.4 });
    expect((await onsets(path)).beep).toBeCloseTo(0.3, 1);
  });

  test("a range that begins after the picture changed its size has that size", async () => {
    const parts = ["32x32", "64x64"].map((size) =>
      make(`${size}.h264`, picture(1, size), x264).then(readFile),
    );
    const both = await write("both.h264", Buffer.concat(await Promise.all(parts)));
    const input = await make("resized.mp4", ["-i", both], "-c copy");
    const job = await transcode(input, "web", { start: 1.5 });
    expect(job).toMatchObject({ width: 64, durationSeconds: expect.closeTo(0.5, 1) });
  });

  test("a range of video with a palette has its colours", async () => {
    const input = await make(
      "palette.avi",
      "-f lavfi -i color=white:s=32x32:d=1 -pix_fmt pal8 -c:v rawvideo",
    );
    expect(await brightness((await transcode(input, "web", { start: 0.5 })).path)).toBeGreaterThan(240);
  });

  test("chapters after the end do not lengthen the file", async () => {
    const chapters = await chapterFile("long.txt", ["a", 0, 60_000], ["b", 60_000, 90_000]);
    const input = await make(
      "long-chapters.mka",
      tone(),
      ["-i", chapters],
      "-map 0 -map_metadata 1 -c:a flac",
    );
    const job = await transcode(input, "audio");
    expect(job).toMatchObject({ durationSeconds: expect.closeTo(2, 0.5), codes: ["CHAPTERS_DROPPED"] });
  });
});

describe("tracks and tags", () => {
  test("text subtitles, chapters and the title are kept", async () => {
    const job = await transcode(await fixture("text-subtitles.mkv"), "web");
    expect(job.warnings).toEqual([]);
    expect(await inspect(job.path)).toMatchObject({
      subtitles: [{ codec_name: "mov_text", tags: { language: "fre" } }],
      marks: [
        ["a", 0],
        ["b", 0.7],
      ],
      tags: { title: "Pilot" },
    });
  });

  test("a second conversion keeps the chapters without a word", async () => {
    const first = await transcode(await fixture("text-subtitles.mkv"), "web");
    const second = await transcode(first.path, "web");
    expect(second.warnings).toEqual([]);
    expect((await inspect(second.path)).marks).toHaveLength(2);
  });

  test("bitmap subtitles are dropped by name", async () => {
    const { warnings } = await transcode(await fixture("bitmap-subtitles.mkv"), "web");
    expect(warnings).toEqual([
      { code: "STREAM_DROPPED", message: expect.stringContaining("hdmv_pgs_subtitle") },
    ]);
  });

  test("an undecodable track gives way to the next", async () => {
    const job = await transcode(await fixture("undecodable-first-audio.mkv"), "web");
    expect(job.codes).toEqual(["STREAM_DROPPED"]);
    expect((await inspect(job.path)).audio).toMatchObject([
      { codec_name: "aac", disposition: { default: 1 } },
    ]);
  });

  test("every language is kept, and audioLanguage picks the default", async () => {
    const { path } = await transcode(await fixture("two-languages.mkv"), "web", { audioLanguage: "de" });
    expect((await inspect(path)).audio).toMatchObject([
      { codec_name: "aac", tags: { language: "ger" }, disposition: { default: 1 } },
      { codec_name: "aac", tags: { language: "eng" }, disposition: { default: 0 } },
    ]);
  });

  test("the place of recording is removed", async () => {
    const input = await make(
      "place.mp4",
      picture(1),
      x264,
      "-metadata location=+48.8577+002.2950/ -metadata title=Trip",
    );
    expect((await inspect(input)).tags.location).toContain("48.8577");
    const job = await transcode(input, "web");
    const { tags } = await inspect(job.path);
    expect(JSON.stringify(tags)).not.toContain("48.8577");
    expect([tags.title, job.codes]).toEqual(["Trip", ["LOCATION_REMOVED"]]);
  });

  test("a broadcast recording that begins between keyframes succeeds", async () => {
    const whole = await make("broadcast.ts", picture(4), tone(4), x264, "-g 50 -c:a aac");
    const input = await alter(whole, "joined-late.ts", (bytes) => bytes.subarray(188 * 300));
    for (const copy of ["auto", "never"]) {
      const { path } = await transcode(input, "web", { copy });
      expect((await inspect(path)).video).toMatchObject([{ nb_frames: "50" }]);
    }
  });

  test("cover art is no video where still is false", async () => {
    const refusal = { code: "NO_USABLE_STREAM", message: "the input has no video, only cover art" };
    await expect(transcode(await fixture("cover-art.mp3"), "web", { still: false })).rejects.toMatchObject(
      refusal,
    );
  });
});
