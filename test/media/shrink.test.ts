import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { LeftAlone, resolveRecipe } from "@ffleet/job";
import { BelowFloor, encode, examine, planOutput, verify } from "@ffleet/transcode";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { useProgram } from "../support/programs.ts";
import { box, withBoxes } from "./support/boxes.ts";
import { chapterFile, fixture, tone, withMatrix } from "./support/fixtures.ts";
import { transcodeInParts } from "./support/parts.ts";
import { alter, ffmpeg, installation, make, newFolder, transcode, write } from "./support/workshop.ts";

const quick = { speed: "ultrafast", quality: "low" };
const picture = (seconds = 1) => `-f lavfi -i testsrc2=s=96x64:r=24000/1001:d=${seconds},gblur=sigma=4`;
const wasteful = "-c:v libx264 -preset ultrafast -qp 1 -g 6";

const mastering = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)";

let film: Promise<string> | undefined;

/** As mkvmerge writes it, with what ffmpeg does not: IETF languages, ids, compressed subtitles and an attached cover. */
async function makeFilm(mkvmerge: string): Promise<string> {
  const tracks = await make(
    "tracks.mkv",
    [picture(), tone(1), "-i"].join(" "),
    [
      await fixture("bitmap-subtitles.mkv"),
      "-i",
      await write("a.srt", "1\n00:00:00,500 --> 00:00:00,900\nhi\n"),
    ],
    "-map 0 -map 1 -map 1 -map 2:s -map 3 -c:a:0 ac3 -c:a:1 libopus -b:a 32k -c:s:0 copy -c:s:1 ass",
    "-pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc -c:v libx265",
    `-preset ultrafast -x265-params log-level=error:qp=1:keyint=6:hdr10=1:${mastering}:max-cll=1000,400`,
  );
  const path = tracks.replace("tracks", "film");
  const flags = [
    ["--title", "Film", "--language", "1:pt-BR", "--track-name", "1:Main", "--language", "2:de"],
    ["--commentary-flag", "2", "--forced-display-flag", "3", "--default-track-flag", "4:0", tracks],
    ["--chapters", await write("chapters.txt", "CHAPTER01=00:00:00.400\nCHAPTER01NAME=One\n")],
    ["--attachment-mime-type", "font/ttf", "--attach-file", await write("a.ttf", "a font".repeat(500))],
    ["--attach-file", await make("cover.jpg", "-f lavfi -i color=red:s=32x32 -frames:v 1")],
  ];
  await execa(mkvmerge, ["-o", path, ...flags.flat()]);
  return path;
}

/** What mkvmerge shows, but for how the video is coded and the tracks are stored. */
async function identify(mkvmerge: string, path: string) {
  const { tracks, attachments, chapters, container } = JSON.parse(
    (await execa(mkvmerge, ["-J", path])).stdout,
  );
  const coding = /^(codec_id|codec_private|packetizer|tag_)/;
  const shown = tracks.map(({ type, codec, properties }) => [
    type === "video" || codec,
    Object.entries(properties).filter(
      ([name]) => name !== "content_encoding_algorithms" && !(type === "video" && coding.test(name)),
    ),
  ]);
  const { title, segment_uid } = container.properties;
  return { shown, attachments, chapters, title, segment_uid };
}

const hashes = new Map<string, Promise<unknown>>();

/** What ffprobe shows of the streams and the first frame, with the time and hash of each packet that is copied. */
async function probed(path: string) {
  const entries = [
    "stream=codec_type,width,height,pix_fmt,color_space,color_transfer,color_primaries:stream_disposition",
    "stream_tags=language,title,filename,mimetype:chapter:packet=stream_index,pts_time,data_hash:frame_side_data",
  ].join(":");
  const args = ["-v", "error", "-of", "json", "-show_data_hash", "md5", "-show_entries", entries, path];
  const {
    streams,
    chapters,
    packets_and_frames: all,
  } = JSON.parse((await execa(installation.ffprobe, args)).stdout);
  const packets = all.filter(({ type }) => type === "packet");
  const ofStream = (index: number) => packets.filter(({ stream_index }) => stream_index === index);
  const data = Object.assign({}, ...all.flatMap(({ side_data_list = [] }) => side_data_list));
  const ratio = (text: string) =>
    text
      .split("/")
      .map(Number)
      .reduce((above, below) => above / below);
  return {
    streams: streams.map((stream) => ({ ...stream, side_data_list: undefined })),
    chapters,
    times: ofStream(0)
      .map(({ pts_time }) => pts_time)
      .sort(),
    copies: [1, 2, 3, 4].map((index) =>
      ofStream(index).map(({ pts_time, data_hash }) => [pts_time, data_hash]),
    ),
    hdr: [
      "red_x",
      "green_y",
      "white_point_x",
      "min_luminance",
      "max_luminance",
      "max_content",
      "max_average",
    ].map((name) => ratio(String(data[name])).toFixed(3)),
  };
}

test.for([
  ["hevc", "whole"],
  ["hevc", "in chunks"],
  ["av1", "whole"],
  ["av1", "in chunks"],
])("an HDR10 film keeps all that it has as %s, %s", async ([codec, way], context) => {
  const mkvmerge = useProgram("mkvmerge", context);
  film ??= makeFilm(mkvmerge);
  const input = await film;
  const options = { ...quick, codec };
  const made = await (way === "whole"
    ? transcode(input, "shrink", options)
    : transcodeInParts(input, { ...options, chunkSeconds: 0.5 }, "shrink"));

  if (!hashes.has(input)) hashes.set(input, probed(input));
  const found = await probed(made.path);
  expect(found).toEqual(await hashes.get(input));
  expect(found.hdr).toEqual(["0.680", "0.690", "0.313", "0.005", "1000.000", "1000.000", "400.000"]);
  expect(found.copies.map(({ length }) => length)).not.toContain(0);
  expect(await identify(mkvmerge, made.path)).toEqual(await identify(mkvmerge, input));
  expect(made.shrink.score).toBeGreaterThanOrEqual(0.96);
  expect(made.shrink.savedBytes).toBe((await readFile(input)).length - (await readFile(made.path)).length);
  await expect(transcode(made.path, "shrink", options)).rejects.toThrow("ffleet has shrunk it already");
});

test("a turned HLG video stays an MP4, with its tags, chapters and subtitles that are off", async () => {
  const upright = await make(
    "upright.mp4",
    [picture(), tone(1), "-i"].join(" "),
    [
      await write("b.srt", "1\n00:00:00,700 --> 00:00:00,900\nhi\n"),
      "-i",
      await chapterFile("b.txt", ["a", 0, 1000]),
    ],
    `-map 0 -map 1 -map 2 -map_metadata 3 -c:s mov_text ${wasteful} -metadata:s:a title=Main -metadata:s:a language=ger -metadata location=+52.5201+013.4049/`,
    "-pix_fmt yuv420p10le -color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc",
  );
  const input = await withMatrix(upright, "turned.mp4", [0, 1, -1, 0]);
  const { path } = await transcodeInParts(input, { ...quick, format: "mp4", chunkSeconds: 0.5 }, "shrink");
  const entries =
    "stream=width,pix_fmt,color_transfer:stream_side_data=rotation:stream_tags=language:format_tags=title,location:chapter";
  const show = async (file: string) =>
    (await execa(installation.ffprobe, ["-v", "error", "-show_entries", entries, file])).stdout;
  expect(await show(path)).toBe(await show(input));
  expect(await show(path)).toContain("rotation=-90");
  expect((await readFile(path)).includes("nameMain")).toBe(true);
});

test("a phone's video keeps its metadata track, and the tags that lie beside its movie", async () => {
  const timed = await make("timed.mov", picture(), tone(1), wasteful, "-timecode 01:00:00:00");
  const input = await alter(timed, "phone.mov", (file) => {
    file.write("mebx", file.lastIndexOf("tmcd"));
    file.write("meta", file.indexOf("mhlrtmcd") + 4);
    return Buffer.concat([file, Buffer.from("\0\0\0\x20uuid0123456789abcdefkeywords")]);
  });
  const { path } = await transcode(input, "shrink", { ...quick, format: "mov" });
  const entries = "stream=codec_tag_string:stream_tags=handler_name:packet=pts_time,data";
  const show = async (file: string) =>
    (
      await execa(installation.ffprobe, [
        ..."-v error -select_streams d -show_data -show_entries".split(" "),
        entries,
        file,
      ])
    ).stdout;
  expect(await show(path)).toBe(await show(input));
  expect(await show(path)).toContain("mebx");
  expect((await readFile(path)).subarray(-32)).toEqual((await readFile(input)).subarray(-32));
});

test("a MOV becomes Matroska with all its AAC, which begins before its picture", async () => {
  const input = await make("primed.mov", picture(), tone(1), wasteful, "-c:a aac -b:a 32k");
  expect((await transcode(input, "shrink", quick)).path).toMatch(/\.mkv$/);
});

describe("what ffmpeg does not read of a MOV", () => {
  const xmp = box("XMP_", Buffer.from('<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'));
  const [notes, trailer] = [box("CNTH", Buffer.from("\0camera")), Buffer.from("a trailer that is no box")];
  const inMovie = (added: Buffer) => (file: Buffer) => withBoxes(file, { moov: (own) => [own, added] });
  let plain: Promise<string> | undefined;
  async function movie(change: (file: Buffer) => Buffer) {
    plain ??= make("unlabelled.mov", picture(), wasteful);
    return alter(await plain, "labelled.mov", change);
  }

  test.for([
    ["XMP", inMovie(box("udta", xmp))],
    ["the tag CNTH", inMovie(box("udta", notes))],
    ["a CNTH box", inMovie(notes)],
    ["a uuid box", (file) => Buffer.concat([file, box("uuid", Buffer.alloc(20))])],
    ["data beside its tracks", (file) => Buffer.concat([file, Buffer.alloc(9, 1)])],
  ] as const)("keeps it from becoming Matroska: %s", async ([what, change]) => {
    await expect(transcode(await movie(change), "shrink", quick)).rejects.toEqual(
      new LeftAlone(`it has ${what}, which a new .mkv would lose`),
    );
  });

  test("stays in a MOV", async () => {
    const input = await movie((file) => Buffer.concat([inMovie(notes)(file), box("beam", xmp), trailer]));
    const made = await readFile((await transcode(input, "shrink", { ...quick, format: "mov" })).path);
    expect([made.includes(notes), made.includes(box("beam", xmp))]).toEqual([true, true]);
    expect(made.subarray(-trailer.length)).toEqual(trailer);
  });
});

test("a film does not become an MP4, which would lose its pt-BR", async (context) => {
  film ??= makeFilm(useProgram("mkvmerge", context));
  await expect(transcode(await film, "shrink", { ...quick, format: "mp4" })).rejects.toThrow(
    "it has a language with a region or a script",
  );
});

test("a recording may begin between keyframes, but may not be damaged later", async () => {
  const whole = await make("broadcast.ts", picture(2), tone(2), wasteful, "-c:a mp2 -b:a 32k");
  const options = { ...quick, format: "ts" };
  const late = await alter(whole, "late.ts", (file) => file.subarray(188 * 20));
  expect((await transcode(late, "shrink", options)).warnings).toEqual([]);
  const holed = await alter(late, "holed.ts", (file) =>
    Buffer.concat([file.subarray(0, 188 * 300), file.subarray(188 * 303)]),
  );
  await expect(transcode(holed, "shrink", options)).rejects.toThrow("it has damaged frames");
});

test.for([
  ["interlaced.mp4", {}, "it has interlaced frames"],
  ["voice.wav", {}, "it has no video"],
  ["chapters in a stream", { format: "ts" }, "would lose or change"],
  ["4:4:4", { codec: "av1" }, "would lose or change the pixel format"],
  ["already small", {}, "at high quality it would save less than 15%"],
] as const)("%s is left as it is", async ([name, options, reason]) => {
  const recipes = {
    "chapters in a stream": async () =>
      make("c.mkv", picture(), ["-i", await chapterFile("c.txt", ["a", 0, 900])], wasteful),
    "4:4:4": () => make("444.mkv", picture(0.2), wasteful, "-pix_fmt yuv444p"),
    "already small": () => make("small.mkv", picture(), "-c:v libx264 -crf 42"),
  };
  const input = await (recipes[name]?.() ?? fixture(name));
  const error = await transcode(input, "shrink", { speed: "ultrafast", ...options }).catch((error) => error);
  expect(error).toBeInstanceOf(LeftAlone);
  expect(error.message).toContain(reason);
});

test("verification refuses a changed track, and asks for a lower CRF where the floor is missed", async () => {
  const input = await make(
    "plain.mkv",
    picture(),
    tone(1),
    wasteful,
    "-c:a mp2 -b:a 32k -metadata:s:a title=Main",
  );
  const tools = new Runner(installation);
  const recipe = resolveRecipe({ preset: "shrink", options: quick });
  const source = await examine(tools, input, [recipe]);
  const facts = { ...source.facts, shrinking: { ...source.facts.shrinking, crf: 48 } };
  const plan = await planOutput(tools, { ...source, facts }, recipe);
  const encoded = await encode(tools, plan, { threads: 1, folder: await newFolder() });

  const missed = await verify(tools, plan, encoded).catch((error) => error);
  expect(missed).toBeInstanceOf(BelowFloor);
  expect(missed.facts.shrinking.crf).toBeLessThan(40);

  const sound = Buffer.from((await ffmpeg(["-i", input], "-map 0:a -c copy -f data -")).stdout).subarray(
    440,
    460,
  );
  for (const [bytes, problem] of [
    [Buffer.from("Main"), "the tag title of audio stream 1"],
    [sound, "audio stream 1 did not come out as it is in the input"],
  ] as const) {
    const path = await alter(encoded.path, `spoilt-${basename(encoded.path)}`, (file) => {
      file[file.indexOf(bytes) + 2] ^= 1;
      return file;
    });
    await expect(verify(tools, plan, { ...encoded, path })).rejects.toThrow(problem);
  }
});
