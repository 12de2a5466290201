import { copyFile, readdir, readFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import { CannotSplit, cutDecode, partsOfTask, shareDecodes, verify } from "@ffleet/transcode";
import { describe, expect, test, vi } from "vitest";
import { chapterFile, firstHalf, picture, tone, withMatrix, x264 } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { encodeParts, planDecode, transcodeInParts, transcodeTogether } from "./support/parts.ts";
import { openPlayer } from "./support/player.ts";
import { alter, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

/** Each frame shows its number, as eight bars that are black or white. */
const numbered = (rate = "25", seconds = 3) =>
  `-f lavfi -i color=s=8x2:r=${rate}:d=${seconds},format=gray,geq='255*mod(floor(N/pow(2,X)),2)',scale=128:64:flags=neighbor,setsar=1,format=yuv420p`;
const sound = "-f lavfi -i sine=r=48000:d=3";
const bFrames = "-c:v libx264 -preset veryfast -g 12 -sc_threshold 0 -bf 3 -b_strategy 0";
const openGop = `${bFrames} -g 10 -x264-params open-gop=1`;

/** The number and the time of each frame, and a checksum and the time of each block of sound. */
async function contents(path: string, { turned = false } = {}) {
  const bars = `${turned ? "transpose=cclock," : ""}scale=8:1:flags=area,format=gray,lut=y='255*gt(val,110)'`;
  const { stdout } = await ffmpeg(
    ["-copyts", "-i", `file:${path}`],
    `-map 0:v -map 0:a? -vf ${bars} -fps_mode passthrough -enc_time_base:v 1:90000 -f framecrc -`,
  );
  const rows = String(Buffer.from(stdout))
    .split("\n")
    .map((line) => line.split(/, */));
  const ofStream = (index: string) =>
    rows.filter(([stream]) => stream === index).map(([, , pts, , , sum]) => ({ pts: Number(pts), sum }));
  return { frames: ofStream("0"), sound: ofStream("1") };
}

const fromFirst = (frames: { pts: number; sum?: string }[]) =>
  frames.map(({ pts, sum }) => [pts - (frames[0]?.pts ?? 0), sum]);

/** All that ffprobe says of a file, but for sizes and the encoder's name. */
async function description(path: string, duration: (seconds: number) => unknown = Number) {
  const { streams, chapters, format } = await inspect(path);
  const varying = [
    "bit_rate",
    "size",
    "filename",
    "extradata_size",
    "encoder",
    "duration_ts",
    "avg_frame_rate",
  ];
  const text = JSON.stringify({ streams, chapters, format }, (key, value) =>
    varying.includes(key) ? undefined : value,
  );
  return JSON.parse(text, (key, value) => (key === "duration" ? duration(Number(value)) : value));
}

/** The padding of the last AAC frame may count as sound. */
const nearly = (seconds: number) => expect.closeTo(seconds, 1.3);

const sources: Record<string, (name: string) => Promise<string>> = {
  "b-frames.mp4": (name) => make(name, numbered(), sound, bFrames),
  "29.97.mkv": (name) => make(name, numbered("30000/1001"), sound, bFrames, "-c:a flac"),
  "gaps.mp4": (name) => make(name, numbered(), "-vf select='lt(n,20)+not(mod(n,3))' -fps_mode vfr", bFrames),
  "jitter.mp4": (name) =>
    make(
      name,
      numbered(),
      "-vf settb=1/90000,setpts='PTS+mod(N*N*977,3000)' -fps_mode passthrough -enc_time_base 1:90000",
      bFrames,
    ),
  "open-gop.mp4": (name) => make(name, numbered(), openGop),
  "late-start.ts": (name) =>
    make(
      name,
      "-itsoffset 0.32",
      numbered(),
      sound,
      openGop,
      "-fps_mode passthrough -c:a mp2 -output_ts_offset 1000",
    ),
  "late-sound.ts": (name) => make(name, numbered(), "-itsoffset 0.4", sound, bFrames, "-c:a mp2"),
  "late-sound.mkv": (name) =>
    make(name, numbered(), "-itsoffset 0.25", sound, x264, "-c:a pcm_s16le -output_ts_offset 10"),
  "edit-list.mp4": async (name) =>
    make(name, ["-ss", "0.3", "-i", await make("uncut.mp4", numbered(), sound, bFrames)], "-c copy"),
  "rotated.mp4": async (name) =>
    withMatrix(await make("upright.mp4", numbered(), bFrames), name, [0, 1, -1, 0]),
  "interlaced.ts": (name) =>
    make(name, numbered(), "-vf setfield=tff -flags +ilme+ildct -c:v mpeg2video -bf 2 -q:v 2"),
  "hdr.mp4": (name) =>
    make(
      name,
      numbered(),
      bFrames,
      "-pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc",
    ),
  "old.avi": (name) => make(name, numbered(), sound, "-c:v mpeg4 -q:v 2 -c:a pcm_s16le"),
  "live.flv": (name) => make(name, numbered(), bFrames),
  "wrapping.ts": (name) => make(name, numbered(), sound, bFrames, "-c:a aac -output_ts_offset 95441"),
  "camera.mxf": (name) => make(name, numbered(), sound, "-c:v mpeg2video -bf 2 -q:v 2"),
};

describe("a joined file has the source's frames, and is what a whole encode would be", () => {
  test.for([
    ...Object.keys(sources).map((name) => [name, "h264"] as const),
    ["b-frames.mp4", "hevc"],
    ["b-frames.mp4", "av1"],
  ] as const)("%s to %s", async ([name, codec]) => {
    const input = (await sources[name]?.(name)) ?? "";
    const options = { codec, crf: 20, chunkSeconds: 1 };
    const joined = await transcodeInParts(input, options);
    const whole = await transcode(input, "web", options);
    expect(joined.chunks).toHaveLength(3);
    expect(joined.warnings).toEqual([]);

    const turned = name === "rotated.mp4";
    const [source, made] = [await contents(input, { turned }), await contents(joined.path, { turned })];
    expect(new Set(source.frames.map(({ sum }) => sum)).size).toBeGreaterThan(20);
    expect(fromFirst(made.frames)).toEqual(fromFirst(source.frames));
    expect(made).toEqual(await contents(whole.path, { turned }));
    expect(await description(joined.path)).toEqual(await description(whole.path, nearly));
  });
});

describe("a ladder that is joined from chunks is what a whole encode would be", () => {
  const ladder = { heights: [64, 32], crf: 20, chunkSeconds: 1.5 };

  test.for([
    ["29.97.mkv", "h264"],
    ["gaps.mp4", "hevc"],
    ["late-start.ts", "h264"],
  ] as const)("%s to %s", async ([name, codec]) => {
    const input = (await sources[name]?.(name)) ?? "";
    const options = { ...ladder, codec };
    const [joined, whole] = [
      await transcodeInParts(input, options, "hls"),
      await transcode(input, "hls", options),
    ];
    expect(joined.chunks).toHaveLength(2);
    expect(joined.warnings).toEqual([]);
    const files = await readdir(whole.path);
    expect(await readdir(joined.path)).toEqual(files);
    const turned = name === "rotated.mp4";
    const master = (folder: string) => contents(join(folder, "index.m3u8"), { turned });
    expect(await master(joined.path)).toEqual(await master(whole.path));
    for (const file of files.filter((file) => /\d.*m3u8$/.test(file))) {
      const text = (folder: string) => readFile(join(folder, file), "utf8");
      expect(await text(joined.path)).toBe(await text(whole.path));
    }
  });
});

test("a ladder that is joined from chunks plays in Chromium, across its cuts", async (context) => {
  const input = await make("joined-ladder.mp4", numbered("25", 6), tone(6), x264);
  const joined = await transcodeInParts(input, { heights: [64, 32], chunkSeconds: 2 }, "hls");
  expect(joined.chunks).toHaveLength(3);
  const player = await openPlayer(context, join(joined.path, "index.m3u8"));
  expect([await player.seek(4.5), await player.seek(1.5)]).toEqual([4.5, 1.5]);
  expect(await player.playToEnd()).toMatchObject({ hasSound: true, seconds: expect.closeTo(6, 0) });
});

describe("a range that is joined from chunks has the frames and sound of a whole encode", () => {
  test.for([
    ["b-frames.mp4", "web"],
    ["late-start.ts", "web"],
    ["29.97.mkv", "hls"],
  ] as const)("%s to %s", async ([name, preset]) => {
    const input = (await sources[name]?.(name)) ?? "";
    const options = { crf: 20, chunkSeconds: 1, start: 0.52, duration: 2.4 };
    const [joined, whole] = [
      await transcodeInParts(input, options, preset),
      await transcode(input, preset, options),
    ];
    expect(joined.chunks.length).toBeGreaterThan(1);
    const read = ({ path }) =>
      contents(preset === "hls" ? join(path, "index.m3u8") : path, { turned: name === "rotated.mp4" });
    const [made, wanted] = [await read(joined), await read(whole)];
    expect(made.frames).toEqual(wanted.frames);
    expect(made.sound.map(({ pts }) => pts)).toEqual(wanted.sound.map(({ pts }) => pts));
  });
});

describe("outputs share a decode", () => {
  const ladder = ["hls", { heights: [64, 32], crf: 20, chunkSeconds: 1.5 }] as const;
  const pictures = (parts: string[]) => parts.filter((path) => path.includes("video-000"));

  test("an MP4 takes the rung that has its settings, and one with others is encoded beside the ladder", async () => {
    const input = (await sources["b-frames.mp4"]?.("shared.mp4")) ?? "";
    const [, small, other] = await transcodeTogether(
      input,
      ladder,
      ["web", { crf: 20, maxHeight: 32 }],
      ["web", { crf: 25 }],
    );
    expect(pictures(small.parts)).toHaveLength(3);
    expect([small.height, other.height]).toEqual([32, 64]);
    const source = await contents(input);
    for (const { path } of [small, other]) expect(await contents(path)).toEqual(source);
  });

  test("an MP4 keeps frames at uneven times, which a ladder's rung does not", async () => {
    const input = (await sources["gaps.mp4"]?.("shared-gaps.mp4")) ?? "";
    const [, mp4] = await transcodeTogether(input, ladder, ["web", { crf: 20 }]);
    expect(pictures(mp4.parts)).toHaveLength(3);
    expect((await contents(mp4.path)).frames).toEqual((await contents(input)).frames);
  });
});

test("tracks, chapters and tags are those of a whole encode, and Chromium seeks across a cut", async (context) => {
  const cues = await write("across.srt", "1\n00:00:00,800 --> 00:00:02,200\nhello\n");
  const chapters = await chapterFile("marks.txt", ["a", 0, 1700], ["b", 1700, 3000]);
  const input = await make(
    "it's 100%d.mkv",
    numbered(),
    sound,
    ["-i", cues, "-i", chapters],
    "-map 0 -map 1 -map 1 -map 1 -map 2 -map_metadata 3 -c:a:0 ac3 -c:a:1 aac -c:a:2 flac",
    "-metadata:s:a:0 language=eng -metadata:s:a:1 language=fre -metadata:s:a:2 language=ger",
    bFrames,
  );
  const options = { crf: 20, chunkSeconds: 1.5, audioLanguage: "de" };
  const [joined, whole] = [await transcodeInParts(input, options), await transcode(input, "web", options)];
  const found = await description(joined.path);
  expect(found).toEqual(await description(whole.path, nearly));
  expect(found).toMatchObject({ chapters: [{}, {}], format: { nb_streams: 6, tags: { title: "Pilot" } } });
  const subtitles = async (path: string) => (await ffmpeg(["-i", `file:${path}`], "-f srt -")).stdout;
  expect(await subtitles(joined.path)).toEqual(await subtitles(whole.path));
  const bytes = await readFile(joined.path);
  expect(bytes.indexOf("moov")).toBeLessThan(bytes.indexOf("mdat"));

  const player = await openPlayer(context, joined.path);
  expect([await player.seek(2.5), await player.seek(1.2)]).toEqual([2.5, 1.2]);
  expect(await player.playToEnd()).toMatchObject({
    width: 128,
    hasSound: true,
    seconds: expect.closeTo(3, 0),
  });
});

test("long chunks of unequal length join", async () => {
  const input = await make("long.mp4", "-f lavfi -i testsrc2=s=32x32:r=50:d=62", x264, "-g 1600");
  const { chunks, durationSeconds } = await transcodeInParts(input, { copy: "never" });
  expect(chunks).toMatchObject([{ frames: 1600 }, { frames: 1500, seek: 32 }]);
  expect(durationSeconds).toBe(62);
});

describe("a video is encoded whole", () => {
  test("without a process, if it is short, copied or told so", async () => {
    const input = await make("short.mp4", picture(2, "32x32"), x264);
    for (const options of [{ crf: 20 }, { chunkSeconds: 1 }, { crf: 20, chunkSeconds: 0 }]) {
      const { tools, plans } = await planDecode(input, ["web", options]);
      const ffprobe = vi.spyOn(tools, "ffprobe");
      const [sharers] = shareDecodes(plans);
      expect(sharers && (await cutDecode(tools, sharers, { most: 100 }))).toBeUndefined();
      expect(ffprobe).not.toHaveBeenCalled();
    }
  });

  test("if its frames have no times, or its clock starts again", async () => {
    const untimed = await make("b-frames.avi", picture(2, "32x32"), bFrames);
    const once = await make("once.ts", picture(2, "32x32"), bFrames);
    const twice = await alter(once, "twice.ts", (bytes) => Buffer.concat([bytes, bytes]));
    for (const input of [untimed, twice]) {
      expect((await planDecode(input, ["web", { crf: 20, chunkSeconds: 0.5 }])).decode).toBeUndefined();
    }
  });

  test("if a chunk lacks a frame", async () => {
    const whole = await make("stills.mov", picture(2, "32x32"), "-c:v png");
    const input = await alter(whole, "lost-frame.mov", (bytes) => {
      const last = bytes.lastIndexOf("IHDR");
      return bytes.fill(0, last - 12, last);
    });
    await expect(encodeParts(input, ["web", { chunkSeconds: 1 }])).rejects.toEqual(
      new CannotSplit("chunk 1 has 24 frames, not 25"),
    );
  });
});

test("damage inside a chunk is still a warning after the join", async () => {
  const whole = await make("sound.mp4", picture(2), "-c:v mpeg4 -q:v 2");
  const input = await alter(whole, "scratched.mp4", (bytes) => {
    const at = Math.floor(bytes.length * 0.8);
    return bytes.fill(0xff, at, at + 200);
  });
  expect((await transcodeInParts(input, { chunkSeconds: 1 })).warnings).toMatchObject([
    { code: "INPUT_DAMAGED" },
  ]);
});

test("an input that is cut short is named so, though its size is not stated", async () => {
  const whole = await make("whole.mkv", picture(4, "64x64"), tone(4), "-c:v ffv1 -c:a flac");
  const input = await alter(whole, "cut.mkv", (bytes) => {
    const size = bytes.indexOf("18538067", 0, "hex") + 4;
    return firstHalf(bytes.fill(0xff, size + 1, size + 8));
  });
  await expect(transcodeInParts(input, { chunkSeconds: 1 })).rejects.toMatchObject({
    code: "INPUT_TRUNCATED",
  });
});

test("parts that do not belong together are refused", async () => {
  const input = await make("pair.mp4", picture(2, "32x32"), x264);
  const options = { crf: 20, chunkSeconds: 1 };
  const {
    tools,
    plans: [plan],
    decode,
    paths,
    join: joinAll,
  } = await encodeParts(input, ["web", options]);
  const other = await encodeParts(input, ["web", { ...options, speed: "ultrafast" }]);
  const task = { chunk: decode.chunks[0], hasSound: false };
  const [, last = ""] = paths;
  const names = [
    partsOfTask(installation, decode, task),
    partsOfTask(installation, other.decode, task),
    partsOfTask({ ...installation, version: "0.1" }, decode, task),
  ].map(([part]) => part?.name);
  expect(new Set(names).size).toBe(3);

  await expect(verify(tools, plan, { ...(await joinAll()), frames: 51 })).rejects.toThrow(
    "50 frames, not 51",
  );
  await copyFile(other.paths[1] ?? "", last);
  await expect(joinAll()).rejects.toEqual(new CannotSplit("the chunks differ in their codec parameters"));
  await truncate(last, 100);
  await expect(joinAll()).rejects.toThrow(CannotSplit);
});
