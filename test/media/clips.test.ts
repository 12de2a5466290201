import { readFile } from "node:fs/promises";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { encodeClips, prepareClip, verifyClip } from "@ffleet/transcode";
import { expect, test } from "vitest";
import { chapterFile, firstHalf, fixture, picture, tone } from "./support/fixtures.ts";
import {
  alter,
  ffmpeg,
  installation,
  make,
  newFolder,
  scratch,
  transcode,
  write,
} from "./support/workshop.ts";

type Order = [input: string, options?: Record<string, unknown>];

const planClip = (...[input, options]: Order) =>
  prepareClip(installation, { input, recipe: resolveRecipe({ preset: "audio", options }) });

/** Each order's result from one batch; undefined for those that are left to the ordinary way. */
async function convertTogether(orders: Order[]) {
  const plans = await Promise.all(orders.map((order) => planClip(...order)));
  const taken = plans.filter((plan) => plan !== undefined);
  const clips = await Promise.all(taken.map(async (plan) => ({ plan, folder: await newFolder() })));
  const encoded = await encodeClips(new Runner(installation), clips);
  return Promise.all(
    plans.map(async (plan) => {
      const own = plan && encoded[taken.indexOf(plan)];
      const facts = own && (await verifyClip(plan, own));
      return facts && { ...facts, path: own.path };
    }),
  );
}

/** Makes several files of one tone, each with its own title, in one process. */
async function tones(files: Record<string, string>) {
  const outputs = Object.entries(files).map(([name, args]) => [
    ...args.split(" "),
    "-metadata",
    `title=${name}`,
    `file:${name}`,
  ]);
  await ffmpeg(tone(1, 44_100), ...outputs);
  return (name: string) => `${scratch}/${name}`;
}

test("a clip whose sides would cancel in mono is left to the ordinary way", async () => {
  const sides = (name: string, gain: number) => make(name, tone(1), `-af pan=stereo|c0=c0|c1=${gain}*c0`);
  const clips = [await sides("in phase.wav", 1), await sides("opposed.wav", -1)];
  const results = await convertTogether(clips.map((clip) => [clip, { channels: 1 }]));
  expect(results.map(Boolean)).toEqual([true, false]);
});

test("a batch gives each clip the very file that it would get alone", async () => {
  const path = await tones({
    "mono %d.wav": "-ac 1",
    "deep.wav": "-ac 2 -ar 96000 -c:a pcm_s24le",
    "float.wav": "-ar 48000 -c:a pcm_f32le",
    "a.mp3": "-ac 2 -metadata artist=Ann",
    "a.flac": "-sample_fmt s32",
    "a.m4a": "-ac 2",
    "a.ogg": "-c:a vorbis -strict experimental -ac 2",
    "a.opus": "-ac 2",
  });
  const orders: Order[] = [
    [path("mono %d.wav")],
    [await fixture("-intro.wav"), { format: "mp3" }],
    [path("deep.wav"), { format: "wav", channels: 1 }],
    [path("float.wav"), { format: "opus", tags: { title: "-map_chapters", album: "0" } }],
    [path("a.mp3"), { bitrate: "64k" }],
    [path("a.flac"), { format: "flac", sampleRate: "source" }],
    [path("a.m4a"), { format: "flac" }],
    [path("a.ogg"), { format: "mp3" }],
    [path("a.opus"), { format: "wav" }],
  ];
  const results = await convertTogether(orders);
  for (const [n, [input, options]] of orders.entries()) {
    const {
      path,
      durationSeconds = 0,
      action,
      contentType,
      warnings,
    } = await transcode(input, "audio", options);
    const result = results[n];
    expect(result, input).toEqual({
      action,
      contentType,
      warnings,
      path: expect.any(String),
      durationSeconds: expect.closeTo(durationSeconds, 1),
    });
    expect((await readFile(result?.path ?? "")).equals(await readFile(path)), input).toBe(true);
  }
});

test("whatever is not plain and whole is left to the ordinary way, and harms no other clip", async () => {
  const path = await tones({
    "good.wav": "-ac 1",
    "good.mp3": "-ac 1",
    "good.flac": "-ac 1",
    "fits.m4a": "-ar 48000",
    "place.m4a": "-metadata location=+48.8577+002.2950/",
    "spoken.m4a": "-metadata:s:a language=ger",
    "surround.wav": "-ac 6",
    "frames.mp2": "-b:a 384k -ar 32000",
  });
  const posing = await make("posing.wav", "-f s16le -ac 2 -i frames.mp2 -c copy");
  const chapters = await chapterFile("marks.txt", ["a", 0, 500], ["b", 500, 1000]);
  const doubtful: Order[] = [
    [await alter(path("good.wav"), "cut.wav", firstHalf)],
    [await alter(path("good.mp3"), "cut.mp3", firstHalf)],
    [await alter(path("good.flac"), "cut.flac", (bytes) => bytes.subarray(0, -5000))],
    [
      await alter(path("good.flac"), "damaged.flac", (bytes) =>
        bytes.fill(7, bytes.length - 3000, bytes.length - 2900),
      ),
    ],
    [
      await write(
        "playlist.wav",
        `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${path("good.mp3")}\n#EXT-X-ENDLIST\n`,
      ),
    ],
    [posing],
    [path("absent.wav")],
    [path("fits.m4a")],
    [path("place.m4a")],
    [path("spoken.m4a")],
    [path("surround.wav")],
    [path("good.wav"), { start: 0.5 }],
    [await fixture("cover-art.mp3")],
    [await make("marks.mp3", tone(1), ["-i", chapters], "-map_chapters 1"), { format: "flac" }],
    [await make("film.mp4", picture(1, "32x32"), tone(1, 44_100))],
    [await make("long.wav", tone(16, 8000))],
  ];
  const [first, ...results] = await convertTogether([[path("good.wav")], ...doubtful, [path("good.mp3")]]);
  expect([first, results.pop()]).toMatchObject([{ warnings: [] }, { warnings: [] }]);
  expect(doubtful.filter((_, n) => results[n])).toEqual([]);
});

test("an output that was cut short is not passed", async () => {
  const input = await fixture("cd-rate.wav");
  const clips = [];
  for (const format of ["m4a", "mp3", "opus", "wav"]) {
    const plan = await planClip(input, { format });
    if (plan) clips.push({ plan, folder: await newFolder() });
  }
  const encoded = await encodeClips(new Runner(installation), clips);
  expect(encoded).toHaveLength(4);
  for (const [n, { plan }] of clips.entries()) {
    const whole = encoded[n] ?? expect.unreachable();
    expect(await verifyClip(plan, whole)).toBeDefined();
    const path = await alter(whole.path, plan.output.name, firstHalf);
    expect(await verifyClip(plan, { ...whole, path }), path).toBeUndefined();
  }
});

test("a clip that goes over full scale is left to the ordinary way, which lowers it", async () => {
  const path = await tones({ "cool.wav": "-c:a pcm_f32le", "hot.wav": "-af volume=20 -c:a pcm_f32le" });
  const results = await convertTogether([[path("cool.wav")], [path("hot.wav")]]);
  expect(results.map((result) => result !== undefined)).toEqual([true, false]);
});

test("a clip with a tag that its format may lose is left to the ordinary way", async () => {
  const input = await make("coded.flac", tone(0.2), "-metadata ISRC=GBAYE0601498");
  const results = await convertTogether([
    [input, { format: "m4a" }],
    [input, { format: "mp3" }],
  ]);
  expect(results.map(Boolean)).toEqual([false, true]);
});
