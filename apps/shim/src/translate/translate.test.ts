import { dirname, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Disk } from "../disk.ts";
import { NotAJob, NoWork } from "./not-a-job.ts";
import { readToken, writeToken } from "./tokens.ts";
import { respell, translate } from "./translate.ts";

const contents: Record<string, string> = {
  "/m/a.mp4": "",
  "/m/it's: a, b.srt": "",
  "/m/logo.png": "",
  "/m/100%.mp4": "",
  "/m/live.m3u8": "#EXTM3U\n",
  "/m/graph.txt": "movie=logo.png[l];\n[0][l]overlay",
  "/m/clips/list.txt": "# two\r\nfile 'b c.mp4'\r\nduration 2\r\nfile 'file:/m/a.mp4'\r\n",
  "/m/clips/b c.mp4": "",
  "/m/clips/f001.png": "",
  "/m/clips/f002.png": "",
};

/** The current folder is /m. */
const disk: Disk = {
  look(path) {
    const realPath = resolve("/m", path);
    if (realPath === "/dev/video0") return { realPath, kind: "device", isWritable: false };
    if (realPath in contents) return { realPath, kind: "file", isWritable: true };
    const isFolder = ["/m", "/m/clips", "/m/hls", "/locked"].includes(realPath);
    return isFolder ? { realPath, kind: "folder", isWritable: realPath !== "/locked" } : undefined;
  },
  read: (path) => contents[resolve("/m", path)],
  list: (folder) =>
    Object.keys(contents).flatMap((path) =>
      dirname(path) === resolve("/m", folder) ? path.split("/").slice(-1) : [],
    ),
};

const translated = (line: string | string[]) =>
  translate(typeof line === "string" ? line.split(" ") : line, disk);

test.each([
  [
    "-y -i a.mp4 -movflags -faststart -map -0:a b.mp4",
    "-i input.mp4 -movflags -faststart -map -0:a {output}/b.mp4",
  ],
  [
    "-i file:100%.mp4 -profile:v high file:b.mp4 -nostats",
    "-i input.mp4 -profile:v high {output}/b.mp4 -nostats",
  ],
  ["-i a.mp4 hls/b.mp4 clips/%02d.jpg", "-i input.mp4 {output}/hls/b.mp4 {output}/clips/%02d.jpg"],
  [
    "-i a.mp4 -vf transpose=dir=1,curves=m=0/0 b.mp4",
    "-i input.mp4 -vf transpose=dir=1,curves=m=0/0 {output}/b.mp4",
  ],
  ["-i a.mp4 -f null /dev/null", "-i input.mp4 -f null -"],
  ["-i clips/f%03d.png b.mp4", "-i ffleet-1.d/f%03d.png {output}/b.mp4"],
  ["-pattern_type glob -i clips/*.png b.mp4", "-pattern_type glob -i ffleet-1.d/*.png {output}/b.mp4"],
  ["-i concat:a.mp4|100%.mp4 b.mp4", "-i concat:input.mp4|ffleet-2.mp4 {output}/b.mp4"],
  ["-i a.mp4 -metadata title={input} {b}.mp4", "-i input.mp4 -metadata title={{input}} {output}/{{b}}.mp4"],
  [
    "-i a.mp4 -filter_complex_script graph.txt b.mp4",
    "-i input.mp4 -filter_complex movie=ffleet-2.png[l];\n[0][l]overlay {output}/b.mp4",
  ],
  [
    "-i a.mp4 -hls_segment_filename hls/v%v/%d.ts -master_pl_name all.m3u8 hls/v%v/i.m3u8",
    "-i input.mp4 -hls_segment_filename {output}/v%v/%d.ts -master_pl_name all.m3u8 {output}/v%v/i.m3u8",
  ],
])("%s", (line, args) => {
  expect(translated(line).args.join(" ")).toBe(args);
});

test("a filter's file is found through both levels of quoting, and its other options keep their meaning", () => {
  const graph = String.raw`scale=w='min(iw,64)':h=-2, subtitles=it\\\'s\\: a\, b.srt:force_style='Bold=1,Outline=2' [v]`;
  const { args, files } = translated(["-i", "a.mp4", "-vf", graph, "b.mp4"]);
  expect(files.paths["ffleet-2.srt"]).toBe("/m/it's: a, b.srt");
  expect(args[3]).toBe(
    String.raw`scale=w='min(iw,64)':h=-2, subtitles=ffleet-2.srt:force_style=Bold\\=1\,Outline\\=2[v]`,
  );
});

test("a concat list names its files from its own folder", () => {
  expect(translated("-f concat -safe 0 -i clips/list.txt b.mp4")).toMatchObject({
    files: {
      paths: { "input.mp4": "/m/clips/b c.mp4", "ffleet-2.mp4": "/m/a.mp4" },
      texts: { "ffleet-3.txt": "# two\nfile input.mp4\nduration 2\nfile ffleet-2.mp4\n" },
    },
  });
});

test("a pattern brings only the files that may fit it", () => {
  expect(Object.keys(translated("-i clips/f%03d.png b.mp4").files.paths)).toEqual([
    "ffleet-1.d/f001.png",
    "ffleet-1.d/f002.png",
  ]);
});

test("without -y, only the files that ffmpeg would ask about are guarded", () => {
  expect(translated("-i a.mp4 b.mp4 %d.png live.m3u8").guarded).toEqual(["b.mp4"]);
  expect(translated("-i a.mp4 b.mp4 -y").guarded).toEqual([]);
});

describe("runs locally:", () => {
  test.each(["-codecs", "-h encoder=aac", "-i a.mp4", "", "-n -i a.mp4 logo.png"])(
    "%j, as no work",
    (line) => {
      expect(() => translated(line.split(" ").filter(Boolean))).toThrow(NoWork);
    },
  );

  test.each([
    ["-i - b.mp4", "pipe"],
    ["-i a.mp4 -f wav pipe:1", "pipe"],
    ["-i a.mp4 -f flv rtmp://host/secret", /^it uses a rtmp: URL$/],
    ["-f v4l2 -i /dev/video0 b.mp4", "not a plain file"],
    ["-i a.mp4 -f alsa default", "-f alsa"],
    ["-i a.mp4 -c:v h264_nvenc b.mp4", "device"],
    ["-i missing.mp4 b.mp4", "cannot be read"],
    ["-i a.mp4 missing/b.mp4", "cannot be written"],
    ["-i a.mp4 /locked/b.mp4", "cannot be written"],
    ["-i a.mp4 logo.png", "already exists"],
    ["-y -i a.mp4 ./a.mp4", "also an input"],
    ["-i live.m3u8 b.mp4", "names other files"],
    ["-f concat -i clips/list.txt b.mp4", "-safe 0"],
    ["-y -new_switch -i a.mp4 b.mp4", "-new_switch"],
    ["-i a.mp4 -pass 1 -f null -", "passes"],
    ["-i a.mp4 -x265-params pass=1 -f null -", "-x265-params"],
    ["-i a.mp4 -x264-params crf=20:stats=log b.mp4", "-x264-params"],
    ["-i a.mp4 -hls_key_info_file key b.m3u8", "-hls_key_info_file"],
    ["-i a.mp4 -hls_flags append_list b.m3u8", "appends"],
    ["-i a.mp4 -master_pl_name ../all.m3u8 b.m3u8", "-master_pl_name"],
    ["-i a.mp4 -new_option log.json b.mp4", "-new_option"],
    ["-i a.mp4 -vf vidstabdetect -f null -", "vidstabdetect"],
    ["-i a.mp4 -i a.mp4 -lavfi psnr=log -f null -", "psnr"],
    ["-i a.mp4 -vf metadata=print:file=- -f null -", "metadata"],
    ["-i a.mp4 -vf newfilter=table.cube b.mp4", "newfilter"],
    ["-i a.mp4 -vf drawtext=text=%{localtime} b.mp4", "local time"],
    ["-i a.mp4 -vf [open b.mp4", "cannot be read"],
    ["-i a.mp4 -metadata title=caf\uFFFD b.mp4", "UTF-8"],
    ["-i a.mp4 -progress tcp://localhost:1 b.mp4", "tcp:"],
  ])("%s", (line, reason) => {
    expect(() => translated(line)).toThrow(reason);
    expect(() => translated(line)).toThrow(NotAJob);
  });
});

test("any text is read back as it was written", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a \n\\':,;[]=é".split("")) });
  fc.assert(
    fc.property(text, (token) => {
      expect(readToken(`${writeToken(token, ":,")}:next`, ":,")).toEqual({ token, rest: ":next" });
    }),
    { seed: 1 },
  );
});

test("the log gets the caller's names back", () => {
  const { spellings } = translated("-i 100%.mp4 -i clips/f%03d.png hls/input.mp4 hls/%d.ts.png");
  const log = "from 'input.mp4'\nffleet-2.d/f001.png: bad\nto 'output/input.mp4', 'output/1.ts.png'";
  expect(respell(log, spellings)).toBe(
    "from '100%.mp4'\nclips/f001.png: bad\nto 'hls/input.mp4', '/m/hls/1.ts.png'",
  );
});
