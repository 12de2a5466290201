import { mkdtemp, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare } from "@ffleet/transcode";
import { expect, test, vi } from "vitest";
import { beep, fixture, flash, picture, tone, x264 } from "./support/fixtures.ts";
import { inspect, onsets } from "./support/inspect.ts";
import { transcodeInParts } from "./support/parts.ts";
import { openPlayer, play } from "./support/player.ts";
import { alter, encodeOnly, ffmpeg, installation, make, scratch, transcode } from "./support/workshop.ts";

const master = (folder: string) => join(folder, "index.m3u8");

async function bitrates(folder: string, name: string) {
  const entries = (await readFile(join(folder, `${name}.m3u8`), "utf8")).matchAll(/#EXTINF:(.+),\n(.+)/g);
  const rate = async ([, seconds, file = ""]: string[]) =>
    ((await stat(join(folder, file))).size * 8) / Number(seconds);
  return Promise.all(Array.from(entries, rate));
}

test("a ladder has aligned keyframes and true bandwidths, and plays and seeks", async (context) => {
  const cut = "-vf negate=enable='gte(t,2.7)'";
  const input = await make("long.mp4", picture(8), tone(8), cut, x264);
  const job = await transcode(input, "hls", { heights: [720, 180, 120] }, { threads: 2 });
  expect(job).toMatchObject({ width: 320, height: 240, durationSeconds: expect.closeTo(8, 1) });
  expect((await readdir(job.path)).filter((name) => !/\.(m3u8|m4s|mp4)$/.test(name))).toEqual([]);

  const text = await readFile(master(job.path), "utf8");
  const variants = [
    ...text.matchAll(/:BANDWIDTH=(\d+),.*CODECS="avc1\.6400(..),mp4a\.40\.2".*\n(.+)\.m3u8/g),
  ];
  expect(variants.map((variant) => variant[3])).toEqual(["240p", "180p", "120p"]);
  const audio = (await bitrates(job.path, "audio1")).slice(0, 2);
  for (const [, bandwidth, level = "", name = ""] of variants) {
    const { packets = [], video } = await inspect(join(job.path, `${name}.m3u8`), "-show_packets");
    const keyframes = packets
      .filter(({ flags }) => String(flags).includes("K"))
      .map(({ pts_time }) => Number(pts_time));
    expect(keyframes.map((time) => Math.round((time - (keyframes[0] ?? 0)) * 1000))).toEqual([
      0, 2000, 4000, 6000,
    ]);
    expect(video[0]?.level).toBe(Number.parseInt(level, 16));
    expect(
      Number(bandwidth) / (Math.max(...(await bitrates(job.path, name))) + Math.max(...audio)),
    ).toBeCloseTo(1, 1.5);
  }

  const player = await openPlayer(context, master(job.path));
  expect(await player.seek(6)).toBeCloseTo(6, 1);
  expect(await player.playToEnd()).toMatchObject({
    levels: 3,
    hasSound: true,
    seconds: expect.closeTo(8, 0.5),
  });
});

test("a viewer who starts on the preview plays through to the end", async (context) => {
  const input = await make("film.mkv", picture(10, "160x120"), tone(10), "-c:v mpeg4 -c:a flac");
  const folder = await mkdtemp(join(scratch, "live-"));
  const runner = new Runner(installation);
  context.onTestFinished(() => runner.stop(new Error("the test ended"), "kill"));
  // Reading at a steady pace leaves time to stop ffmpeg while the playlists are still open.
  const tools = {
    installation,
    ffprobe: runner.ffprobe.bind(runner),
    ffmpeg: (args: string[], options = {}) => runner.ffmpeg(["-readrate", "3", ...args], options),
  };
  const previews: string[] = [];
  const onPreview = (path: string) => {
    runner.suspend();
    previews.push(path);
  };
  const job = transcode(
    input,
    "hls",
    { progressive: true, heights: [120, 90] },
    { tools, folder, onPreview },
  );
  job.catch(() => undefined);
  await expect.poll(() => previews).toHaveLength(1);
  expect(await readFile(join(folder, "hls/120p.m3u8"), "utf8")).not.toContain("ENDLIST");

  const player = await openPlayer(context, join(folder, previews[0] ?? ""));
  expect(player.startedAt).toBeLessThan(0.5);
  runner.resume();
  expect(await player.playToEnd()).toMatchObject({ hasSound: true, seconds: expect.closeTo(10, 0.5) });
  expect(previews).toEqual(["hls/index.m3u8"]);
  expect((await job).durationSeconds).toBeCloseTo(10, 1);
});

test.for([
  ["no-audio.mkv", { width: 320, hasSound: false }],
  ["rotated.mp4", { width: 240, height: 320 }],
  ["variable-rate.mp4", { seconds: expect.closeTo(2, 0.5), hasSound: true }],
  ["two-languages.mkv", { audioTracks: ["en", "de"] }],
  ["text-subtitles.mkv", { subtitleTracks: ["fr"] }],
] as const)("%s plays under hls.js", async ([name, expected], context) => {
  const { path } = await transcode(await fixture(name), "hls");
  expect(await play(context, master(path))).toMatchObject(expected);
});

test("subtitles become WebVTT", async () => {
  const { path } = await transcode(await fixture("text-subtitles.mkv"), "hls");
  expect(await readFile(join(path, "subtitles1.vtt"), "utf8")).toMatch(/00:00.000 --> 00:00.900\nhello/);
});

test.for(["auto", "never"])("a late start stays in sync, without edit lists, with copy=%s", async (copy) => {
  const { path } = await transcode(await fixture("late-start.mkv"), "hls", { copy });
  const { flash, beep } = await onsets(master(path));
  expect(beep).toBeCloseTo(flash, 1.5);
  expect(await readFile(join(path, "120p-init.mp4"), "latin1")).not.toContain("elst");
});

test("a range of a transport stream stays in sync", async () => {
  const input = await make("range.ts", flash(3, 5), beep(3, 5), x264, "-g 250");
  const job = await transcode(input, "hls", { start: 2, duration: 2 });
  expect(job.durationSeconds).toBeCloseTo(2, 0.5);
  expect(await onsets(master(job.path))).toEqual({
    flash: expect.closeTo(1, 0.8),
    beep: expect.closeTo(1, 0.8),
  });
});

test("sound with a hole is filled, beside a copied picture", async () => {
  const input = await make(
    "hole.mkv",
    flash(1, 2),
    beep(1, 2),
    x264,
    "-c:a aac -af aselect='not(between(t,0.3,0.8))'",
  );
  const job = await transcode(input, "hls");
  expect(job.plan.summary).toEqual([expect.stringContaining("copied"), expect.stringContaining("gaps")]);
  const { flash: seen, beep: heard } = await onsets(master(job.path));
  expect(heard).toBeCloseTo(seen, 1);
});

test("what an edit list hides stays hidden", async () => {
  const whole = await make("uncut.mp4", flash(1, 2), beep(1, 2), x264);
  const job = await transcode(await make("trimmed.mp4", "-ss 0.6", ["-i", whole], "-c copy"), "hls");
  expect(job.durationSeconds).toBeCloseTo(1.4, 1);
  expect(await onsets(master(job.path))).toEqual({
    flash: expect.closeTo(0.4, 1),
    beep: expect.closeTo(0.4, 1),
  });
});

test("a single rung is copied only if its keyframes are close", async () => {
  const actionFor = async (gap: number) =>
    (await transcode(await make("gop.mp4", picture(8, "160x120"), x264, `-g ${gap}`), "hls")).action;
  expect([await actionFor(50), await actionFor(250)]).toEqual(["remux", "transcode"]);
});

test.for([
  ["hevc", /CODECS="hvc1\.1\.6\.L\d+\.\w+,/],
  ["av1", /CODECS="av01\.0\.\d\dM\.08,/],
] as const)("a ladder in %s names its codec", async ([codec, pattern]) => {
  const { path } = await transcode(await fixture("plain.mp4"), "hls", { codec, heights: [120, 90] });
  expect(await readFile(master(path), "utf8")).toMatch(pattern);
});

test.for([
  ["mp4", 0.08, 1],
  ["flv", 3, 0.5],
] as const)(
  "an .%s with %d s of picture and %d s of sound plays to its end",
  async ([extension, video, audio], context) => {
    const input = await make(`unequal.${extension}`, picture(video), tone(audio), x264, "-c:a aac");
    const { path } = await transcode(input, "hls");
    expect((await play(context, master(path))).seconds).toBeCloseTo(Math.max(video, audio), 0.5);
  },
);

test("a clip of a few frames plays", async (context) => {
  const { path } = await transcode(await make("blink.mp4", picture(0.2), tone(0.2), "-c:v mpeg4"), "hls");
  expect(await play(context, master(path))).toMatchObject({ width: 320 });
});

test("a missing segment fails verification", async () => {
  const job = await encodeOnly(await fixture("plain.mp4"), "hls");
  await rm(join(job.path, "audio1-00000.m4s"));
  await expect(job.verify()).rejects.toMatchObject({ code: "VERIFY_FAILED" });
});

test("frames that state wrong durations are not copied, as the playlist would end early", async () => {
  const spread = "-vf setpts=PTS*5 -fps_mode passthrough";
  const input = await make("sparse.mkv", picture(0.4), spread, x264);
  const job = await transcode(input, "hls", { heights: [240] });
  expect(job).toMatchObject({ action: "transcode", durationSeconds: expect.closeTo(1.85, 0.5) });
});

test("for a waiting viewer, a long Matroska file that states no track lengths is padded without being read first", async () => {
  const tagged = await make(
    "tagged.mkv",
    "-f lavfi -i testsrc2=s=32x32:r=2:d=70",
    tone(68, 8000),
    "-c:a flac",
    x264,
  );
  const input = await alter(tagged, "untagged.mkv", (bytes) =>
    Buffer.from(bytes.toString("latin1").replaceAll("DURATION", "SOMETIME"), "latin1"),
  );
  const runner = new Runner(installation);
  const ffprobe = vi.spyOn(runner, "ffprobe");
  const plan = await prepare(runner, {
    input,
    recipe: resolveRecipe({ preset: "hls", options: { progressive: true } }),
  });
  expect(plan.audio[0]?.padding).toBeCloseTo(2, 0);
  expect(ffprobe.mock.calls.filter(([args]) => !args.includes("-read_intervals"))).toEqual([]);
});

test("a rendition without a title is listed under its language's own name", async () => {
  const { path } = await transcode(await fixture("two-languages.mkv"), "hls");
  const master = await readFile(join(path, "index.m3u8"), "utf8");
  expect(master.match(/(?<=NAME=")[^"]+/g)).toEqual(["English", "Deutsch"]);
});

test.for([
  ["whole", 0],
  ["in chunks", 2],
] as const)(
  "a picture that starts half a frame after its sound keeps each frame once, %s",
  async ([name, chunkSeconds]) => {
    // Each frame is a shade lighter than the last.
    const shades = "-f lavfi -i color=s=32x32:r=24000/1001:d=4.4,geq=16+2*N:128:128";
    const timing = "-vf settb=1/1000000,setpts=PTS+21000 -enc_time_base:v 1:1000 -fps_mode passthrough";
    const input = await make(`half-late ${name}.mkv`, shades, tone(4.4), timing, "-c:v ffv1 -c:a flac");
    const options = { chunkSeconds, crf: 1 };
    const { path } = await (chunkSeconds
      ? transcodeInParts(input, options, "hls")
      : transcode(input, "hls", options));
    const { stdout } = await ffmpeg(
      ["-i", `file:${join(path, "32p.m3u8")}`],
      "-fps_mode passthrough -s 2x2 -f rawvideo -",
    );
    const frames = Array.from(
      stdout.filter((_, n) => n % 6 === 0),
      (shade) => Math.round((shade - 16) / 2),
    );
    expect(frames).toEqual(Array.from({ length: 106 }, (_, n) => n));
  },
);
