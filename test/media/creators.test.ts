import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beep, fixture, flash, tone, x264 } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { planDecode, transcodeInParts } from "./support/parts.ts";
import { openPlayer, play } from "./support/player.ts";
import { ffmpeg, make, transcode, write } from "./support/workshop.ts";

const once =
  <T>(work: () => Promise<T>, made?: Promise<T>) =>
  () =>
    (made ??= work());

const playable = (path: string) => (path.endsWith(".mp4") ? path : join(path, "index.m3u8"));

/** Each frame, shrunk to these cells of red, green and blue. */
async function cells(path: string, across: number, down: number, before = "null") {
  const filters = `${before},scale=${across}:${down}:flags=area+accurate_rnd+full_chroma_int,format=rgb24`;
  const { stdout } = await ffmpeg(
    ["-i", `file:${playable(path)}`],
    `-an -vf ${filters} -fps_mode passthrough -f rawvideo -`,
  );
  const colours = Array.from({ length: stdout.length / 3 }, (_, n) => [...stdout.subarray(3 * n, 3 * n + 3)]);
  return Array.from({ length: colours.length / across / down }, (_, n) =>
    colours.slice(n * across * down, (n + 1) * across * down),
  );
}

const named = (colour: number[]) => ["r", "g", "b"].filter((_, n) => colour[n] > 128).join("") || "black";

/** The numbers of the first frame on which something is drawn, and of the one after the last. */
async function drawnFrames(path: string) {
  const lit = (await cells(path, 1, 1)).map(([colour]) => Math.max(...colour) > 1);
  return [lit.indexOf(true), lit.lastIndexOf(true) + 1];
}

async function beepIn(path: string, track: number) {
  const args = `-map 0:a:${track} -af aresample=8000:async=1:first_pts=0 -ac 1 -f s8 -`;
  const { stdout } = await ffmpeg(["-i", `file:${playable(path)}`], args);
  return Int8Array.from(stdout).findIndex((sample) => Math.abs(sample) > 10) / 8000;
}

const thirds = "color=lime:s=320x180:d=2,drawbox=w=100:c=red:t=fill,drawbox=x=220:c=blue:t=fill";
const flag = once(() => make("flag.mp4", `-f lavfi -i ${thirds}`, x264, "-g 10"));
const dark = once(() => make("dark.mp4", flash(9, 4), beep(1, 4), x264, "-g 10"));
const srt = (text: string) => write(`${text.length}.srt`, `1\n00:00:02,500 --> 00:00:03,500\n${text}\n`);

describe("aspect", () => {
  test("a crop keeps the middle at its full height, in chunks too", async () => {
    const made = await transcodeInParts(await flag(), { aspect: "9:16", chunkSeconds: 1 });
    expect(made).toMatchObject({ width: 102, height: 180, encoder: "libx264" });
    expect(new Set((await cells(made.path, 3, 1)).flat().map(named))).toEqual(new Set(["g"]));
  });

  test("pad shows all of it between bars, in each rung", async () => {
    const { path, plan } = await transcode(await flag(), "hls", {
      aspect: "9:16",
      fit: "pad",
      heights: [180, 90],
    });
    expect(plan.video.renditions).toMatchObject([
      { width: 180, height: 320 },
      { width: 90, height: 160 },
    ]);
    const [first] = await cells(path, 3, 3);
    expect(first.map(named).join(" ")).toBe("black black black r g b black black black");
  });

  test("a picture of that shape is copied", async () => {
    expect(await transcode(await flag(), "web", { aspect: "16:9" })).toMatchObject({
      action: "remux",
      encoder: "copy",
    });
  });

  test("outputs of other shapes share no decode", async () => {
    const { decode } = await planDecode(await flag(), ["hls", { aspect: "1:1", fit: "pad" }], ["storyboard"]);
    expect(decode).toBeUndefined();
  });
});

describe("burnt-in subtitles", () => {
  const burning = async (file: Promise<string>, more = {}) => ({
    subtitles: [{ file: await file, burn: true }],
    ...more,
  });

  test("are on the frames of their times, in chunks and after a run-up, and add no track", async () => {
    const options = await burning(srt("Hello there"), { start: 2 });
    const inChunks = await transcodeInParts(await dark(), { ...options, chunkSeconds: 1 });
    const whole = await transcode(await make("dark.ts", ["-i", await dark()], "-c copy -an"), "web", options);
    for (const { path } of [inChunks, whole]) expect(await drawnFrames(path)).toEqual([13, 38]);
    expect((await inspect(whole.path)).subtitles).toEqual([]);
  });

  test("an ASS file keeps its colours and places", async () => {
    const script = [
      "[Script Info]\r\nScriptType: v4.00+\r\nPlayResX: 160\r\nPlayResY: 120\r\n[V4+ Styles]",
      "Format: Name, Fontname, Fontsize, PrimaryColour, ScaleX, ScaleY, Alignment",
      "Style: Sign,No Such Font,60,&H000000FF,100,100,7",
      "[Events]\r\nFormat: Layer, Start, End, Style, Text\r\nDialogue: 0,0:00:03.00,0:00:04.00,Sign,██",
    ];
    const options = await burning(write("sign.ass", script.join("\r\n")), { start: 3 });
    const [first] = await cells((await transcode(await dark(), "hls", options)).path, 2, 2);
    expect(first.map(named)).toEqual(["r", "black", "black", "black"]);
  });

  test("a character that no font has is an error", async () => {
    await expect(
      transcode(await dark(), "web", await burning(srt("Hi \u{13000}\u{2a6d0}"))),
    ).rejects.toMatchObject({
      code: "UNSUPPORTED",
      message: expect.stringContaining("U+2A6D0"),
    });
  });
});

describe("dubs", () => {
  const audio = once(async () => [
    { file: await make("long.mp3", beep(2.5, 6)), language: "de" },
    { file: await make("short.ogg", beep(3, 3.5), "-c:a libopus"), language: "pt-BR", label: "Dublado" },
  ]);

  test("are tracks of an MP4 that keep their times, whole and in chunks", async () => {
    const options = { audio: await audio(), start: 0.6, subtitles: [{ file: await srt("Hi") }] };
    const made = [
      await transcode(await dark(), "web", options),
      await transcodeInParts(await dark(), { ...options, chunkSeconds: 1 }),
    ];
    for (const { path, durationSeconds, warnings } of made) {
      for (const [track, at] of [0.4, 1.9, 2.4].entries())
        expect(Math.abs((await beepIn(path, track)) - at)).toBeLessThan(0.03);
      expect(durationSeconds).toBeCloseTo(3.4, 1);
      expect(warnings).toMatchObject([
        { code: "RANGE_SHORTENED", message: expect.stringContaining("audio.0") },
      ]);
    }
    const { audio: tracks, subtitles } = await inspect(made[0].path);
    expect(tracks.slice(1).map(({ tags }) => [tags.language, tags.handler_name])).toEqual([
      ["ger", "Deutsch"],
      ["por", "Dublado"],
    ]);
    expect(subtitles).toHaveLength(1);
  });

  test("are renditions of a ladder, and one can be the default", async (context) => {
    const { path } = await transcode(await dark(), "hls", { audio: await audio(), audioLanguage: "de" });
    expect(await readFile(playable(path), "utf8")).toMatch(
      /NAME="Deutsch",LANGUAGE="de",AUTOSELECT=YES,DEFAULT=YES/,
    );
    const played = await play(context, playable(path));
    expect(played).toMatchObject({ hasSound: true, audioTracks: ["de", "und", "pt-BR"] });
    expect(played.seconds).toBeLessThan(4.2);
  });

  test("a file without sound is named", async () => {
    await expect(transcode(await dark(), "web", { audio: [{ file: await flag() }] })).rejects.toMatchObject({
      code: "INPUT_UNREADABLE",
      message: "audio.0.file has no audio",
    });
  });
});

describe("a still", () => {
  const episode = once(() => make("episode.flac", tone(12.3, 8000)));
  const still = once(() => make("flag.png", `-f lavfi -i ${thirds} -frames:v 1`));

  test.for(["web", "hls"])("is shown for as long as the sound lasts, as %s", async (preset, context) => {
    const made = await transcode(await episode(), preset, { still: await still(), start: 1 });
    const frames = await cells(made.path, 3, 1);
    expect(Math.abs(frames.length - 11.3 * 25)).toBeLessThan(2);
    expect(new Set(frames.map((frame) => frame.map(named).join(" ")))).toEqual(new Set(["r g b"]));
    const player = await openPlayer(context, playable(made.path));
    await player.seek(10);
    expect(await player.playToEnd()).toMatchObject({
      width: 320,
      hasSound: true,
      seconds: expect.closeTo(11.3, 0),
    });
  });

  test("is by default the cover", async () => {
    const made = await transcode(await fixture("cover-art.mp3"), "web", { aspect: "16:9", fit: "pad" });
    expect(made).toMatchObject({ width: 114, height: 64, warnings: [] });
    expect((await cells(made.path, 5, 1))[0].map(named)).toEqual(["black", "r", "r", "r", "black"]);
  });

  test("takes burnt-in subtitles, in chunks too", async () => {
    const black = await make("black.jpg", flash(9, 1), "-frames:v 1");
    const options = {
      still: black,
      start: 2,
      duration: 2,
      subtitles: [{ file: await srt("Hello there"), burn: true }],
    };
    const made = [
      await transcode(await episode(), "web", options),
      await transcodeInParts(await episode(), { ...options, chunkSeconds: 1 }),
    ];
    for (const { path } of made) expect(await drawnFrames(path)).toEqual([13, 38]);
  });
});
