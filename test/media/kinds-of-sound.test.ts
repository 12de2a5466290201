import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolveRecipe } from "@ffleet/job";
import { prepareClip } from "@ffleet/transcode";
import { describe, expect, test } from "vitest";
import { chapterFile, fixture, tone } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { alter, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

const sine = (hertz: number, level = 0.2) => `${level}*sin(2*PI*${hertz}*t)`;
const sound = (seconds: number, ...channels: string[]) =>
  `-f lavfi -i aevalsrc='${channels.join("|")}':s=16000:d=${seconds}`;

/** Decodes a file, and gives the level in dB of a tone in each of its channels, during one tenth of a second. */
async function listenTo(path: string) {
  const channels = Number((await inspect(path)).audio[0].channels);
  const bytes = Buffer.from((await ffmpeg(["-i", `file:${path}`], "-ar 8000 -f f32le -")).stdout);
  return (hertz: number, from = 0.3) =>
    Array.from({ length: channels }, (_, channel) => {
      let [x, y] = [0, 0];
      for (let n = 0; n < 800; n++) {
        const sample = bytes.readFloatLE(4 * (channels * (Math.round(8000 * from) + n) + channel));
        x += sample * Math.cos((2 * Math.PI * hertz * n) / 8000);
        y += sample * Math.sin((2 * Math.PI * hertz * n) / 8000);
      }
      return Math.round(20 * Math.log10(Math.hypot(x, y) / 400));
    });
}

describe("a mix to mono", () => {
  test("keeps a voice and an intro whose sides are wired against each other", async () => {
    const input = await make("opposed.wav", sound(1, sine(500), sine(500, -0.2)));
    const job = await transcode(input, "podcast", { channels: 1, format: "flac", intro: input });
    expect(job.codes).toEqual(["PHASE_CORRECTED", "PHASE_CORRECTED"]);
    const level = await listenTo(job.path);
    expect([level(500), level(500, 1.3)]).toEqual([[-12], [-12]]);
  });

  test("keeps both the part that is in phase and the part that is not", async () => {
    const input = await make("partly.wav", sound(2, sine(500), `${sine(500)}*sgn(1-t)`));
    const level = await listenTo((await transcode(input, "audio", { channels: 1, format: "flac" })).path);
    // Each side has -14 dB.
    expect([level(500), level(500, 1.3)]).toEqual([[-17], [-17]]);
  });
});

describe("channels without a layout", () => {
  /** Matroska gives PCM none. */
  const recorded = (name: string, tones: number[]) =>
    make(name, sound(0.6, ...tones.map((hertz) => sine(hertz, 0.1))), "-c:a pcm_s16le");
  const six = [400, 600, 800, 1000, 1200, 1400];

  test.for([
    [six, "audio", { format: "m4a" }, "5.1"],
    [six, "podcast", { format: "mp3" }, "stereo"],
    [six.slice(0, 3), "audio", { format: "opus" }, "3.0"],
  ] as const)("microphones at %j Hz are all heard in %s %j", async ([tones, preset, options, layout]) => {
    const { path } = await transcode(await recorded("microphones.mka", tones), preset, options);
    expect((await inspect(path)).audio[0].channel_layout).toBe(layout);
    const level = await listenTo(path);
    expect(tones.filter((hertz) => Math.max(...level(hertz)) < -32)).toEqual([]);
  });

  test("stay 5.1 where the fourth has only bass", async () => {
    const job = await transcode(await recorded("surround.mka", six.with(3, 50)), "audio");
    const level = await listenTo(job.path);
    expect([job.codes, level(50)[3], level(1200)[4]]).toEqual([[], -20, -20]);
  });
});

test("limiting a voice in the centre of 5.1 leaves the silent channels silent", async () => {
  const peaky = "(0.02+0.5*lt(mod(t,0.25),0.01)*mod(t,0.25)*100)*sin(2*PI*500*t)";
  const input = await make("centre.flac", sound(2, "0", "0", peaky, "0", "0", "0"));
  const job = await transcode(input, "podcast", { format: "flac" });
  expect(job.loudness?.limiting).toBeGreaterThan(1);
  const others = await ffmpeg(["-i", job.path], "-af pan=quad|c0=c0|c1=c1|c2=c4|c3=c5 -f s16le -");
  expect(others.stdout.every((byte) => byte === 0)).toBe(true);
});

test("a default bitrate that is too low for the target rises, and the treble stays", async () => {
  const hiss = "-f lavfi -i anoisesrc=d=2:a=0.1:seed=1 -af highpass=5000,tremolo=4:0.9";
  const input = await make("thin.m4a", hiss, "-b:a 20k -cutoff 16000");
  const job = await transcode(input, "podcast");
  expect(job.codes).not.toContain("TREBLE_CUT");
  expect(job.loudness?.after).toBeCloseTo(-16, 0);
  expect(Number((await inspect(job.path)).audio[0].bit_rate)).toBeGreaterThan(80_000);
});

describe("several values of one tag", () => {
  const artists = ["First Singer", "AC/DC", "春雨"];
  const sized = (size: number, ...parts: (string | Uint8Array)[]) =>
    Buffer.concat([Uint8Array.of(0, 0, 0, size), ...parts.map((part) => Buffer.from(part))]);
  const id3 = (version: number, text: string) => {
    const frame = Buffer.concat([Buffer.from("TPE1"), sized(Buffer.byteLength(text) + 1, `\0\0\x03${text}`)]);
    return Buffer.concat([Buffer.from(`ID3${String.fromCharCode(version)}\0\0`), sized(frame.length, frame)]);
  };
  const artistOf = async (input: string) =>
    (await inspect((await transcode(input, "audio", { format: "flac" })).path)).tags.artist;

  test("are all kept from ID3, where a slash parts nothing", async () => {
    const bare = await readFile(await make("bare.mp3", tone(0.3), "-id3v2_version 0"));
    const input = await write("artists.mp3", Buffer.concat([id3(4, artists.join("\0")), bare]));
    expect(await artistOf(input)).toBe(artists.join(";"));
    expect(
      await prepareClip(installation, { input, recipe: resolveRecipe({ preset: "audio" }) }),
    ).toBeUndefined();
    expect(await artistOf(await write("band.mp3", Buffer.concat([id3(3, "AC/DC"), bare])))).toBe("AC/DC");
  });

  test("are all kept from MP4", async () => {
    const data = (text: string) => sized(16 + Buffer.byteLength(text), "data\0\0\0\x01\0\0\0\0", text);
    const all = Buffer.concat(artists.map(data));
    const filler = "x".repeat(all.length - 16);
    const input = await alter(
      await make("one.m4a", tone(0.3), `-metadata artist=${filler}`),
      "all.m4a",
      (bytes) => bytes.fill(all, bytes.indexOf(filler) - 16, bytes.indexOf(filler) + filler.length),
    );
    expect(await artistOf(input)).toBe(artists.join(";"));
  });
});

describe("MP3s end to end", () => {
  const part = (hertz: number) =>
    make("part.mp3", sound(1, sine(hertz)), "-ar 44100 -write_id3v1 1 -metadata title=Part").then(readFile);
  /** A tag with bytes that look like frames, as a cover's do. */
  const cover = Buffer.concat([
    Buffer.from("ID3\x03\0\0\0\x20\0\0"),
    createHash("shake256", { outputLength: 2 ** 19 }).digest(),
  ]);

  test("are one sound with no gap and no damage, whatever tags lie between them", async () => {
    const parts = [await part(400), await part(600), cover, await part(800)];
    const input = await write("joined.mp3", Buffer.concat(parts));
    const job = await transcode(input, "podcast", { format: "flac" });
    expect(job).toMatchObject({ codes: [], durationSeconds: expect.closeTo(3.1, 0.5) });
    const level = await listenTo(job.path);
    expect([level(400, 0.5), level(600, 1.5), level(800, 2.5)].flat().every((dB) => dB > -14)).toBe(true);
    expect((await transcode(input, "waveform")).codes).toEqual([]);

    const holed = await alter(input, "holed.mp3", (bytes) => bytes.fill(0x55, 2000, 2400));
    expect((await transcode(holed, "audio")).codes).toEqual(["INPUT_DAMAGED"]);
  });
});

describe("chapters", () => {
  test("come from a cue sheet, in whichever encoding", async () => {
    const track = (n: number, title: string, time: string) =>
      `  TRACK 0${n} AUDIO\r\n    TITLE "${title}"\r\n    INDEX 00 00:00:00\r\n    INDEX 01 ${time}\r\n`;
    const sheet = `TITLE "A Book"\r\nFILE "book.wav" WAVE\r\n${track(1, "Où est le café ?", "00:00:00")}${track(2, "Très près de la forêt", "00:01:37")}`;
    const chapters = await write("book.cue", Buffer.from(sheet, "latin1"));
    const job = await transcode(await fixture("cd-rate.wav"), "audio", { format: "flac", chapters });
    expect(job.codes).toEqual(["ENCODING_GUESSED"]);
    expect((await inspect(job.path)).marks).toEqual([
      ["Où est le café ?", 0],
      ["Très près de la forêt", 1.49],
    ]);
  });

  test("beyond what Opus can number are refused before anything is encoded", async () => {
    const marks = Array.from({ length: 1001 }, (_, n) => ["a", n, n + 1]);
    const input = await make(
      "many.mka",
      tone(1.1),
      ["-i", await chapterFile("many.txt", ...marks)],
      "-c:a flac",
    );
    await expect(transcode(input, "audio", { format: "opus" })).rejects.toMatchObject({
      code: "INPUT_UNREADABLE",
      message: expect.stringContaining("has 1001 chapters, and the limit for opus is 1000"),
    });
    // As that message advises.
    const job = await transcode(input, "audio", { format: "opus", chapters: [] });
    expect((await inspect(job.path)).marks).toEqual([]);
  });
});
