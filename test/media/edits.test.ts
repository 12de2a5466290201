import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { beepTimes, clockClip, clockPicture, clockSound, readBeeps, readFrames } from "./support/clocks.ts";
import { inspect, loudness } from "./support/inspect.ts";
import { transcodeInParts, transcodeTogether } from "./support/parts.ts";
import { play } from "./support/player.ts";
import { alter, ffmpeg, make, transcode, write } from "./support/workshop.ts";

// ROUNDS=100 SEED=2 npx vitest run test/media/edits.test.ts -t random is a long round.
const rounds = Number(process.env.ROUNDS ?? 1);

const seconds = 8;
const h264 = "-c:v libx264 -preset veryfast -crf 12 -g 40";
const rates = { mp4: "30000/1001", mkv: "25", ts: "50/2", mov: "24000/1001" };
const rateOf = (kind: string) => rates[kind].split("/").reduce((above, below) => above / below);
const clips = new Map();
const clipOf = (kind: string) =>
  clips.get(kind) ??
  clips.set(kind, clockClip(`clock.${kind}`, rates[kind], seconds, h264, "-c:a aac")).get(kind);

/** A second of another size, rate and hue, without sound. */
const other = await make("other.mp4", clockPicture("15", 1, { hue: 90, size: "128x96" }), h264);
const stamp = (time: number) => new Date(1000 * time).toISOString().slice(11, 23);
const cues = await write(
  "clock.srt",
  beepTimes(seconds)
    .map((time, n) => `${n + 1}\n${stamp(time)} --> ${stamp(time + 0.06)}\nwas ${time}\n`)
    .join("\n"),
);

async function cuesOf(path: string) {
  const text = path.endsWith(".mp4")
    ? Buffer.from((await ffmpeg("-copyts", ["-i", path], "-f webvtt -")).stdout).toString()
    : await readFile(join(path, "..", /subtitles\d+/.exec(await readFile(path, "utf8"))[0] + ".vtt"), "utf8");
  return Array.from(text.matchAll(/(\d\d\.\d{3}) -->.*\nwas (\S+)/g), ([, time, was]) => ({
    time: Number(time),
    was: Number(was),
  }));
}

const edits = fc
  .record({
    // In twentieths of a second and a few milliseconds more, so that cuts fall anywhere within frames.
    times: fc.uniqueArray(fc.integer({ min: 0, max: 19 }), { minLength: 4, maxLength: 12 }),
    offsets: fc.infiniteStream(fc.integer({ min: 0, max: 99 })),
    field: fc.constantFrom("keep", "remove"),
    insertAt: fc.option(fc.constantFrom(0, 2.51, 4.09, seconds)),
    hasIntro: fc.boolean(),
  })
  .map(({ times, offsets, field, insertAt, hasIntro }) => {
    const points = times.toSorted((a, b) => a - b).map((n) => (400 * n + offsets.next().value) / 1000);
    const ranges = points.flatMap((end, n) => (n % 2 ? { start: points[n - 1], end } : []));
    const insert = insertAt === null ? undefined : [{ at: insertAt, file: other }];
    return { [field]: ranges, insert, intro: hasIntro ? other : undefined };
  });

/** From a time in the input to that in the output, worked out apart from ffleet's own map. */
function mapped({ keep, remove, insert, intro }, time: number) {
  const ranges = keep ?? remove;
  const inRanges = ranges.reduce((sum, { start, end }) => sum + Math.max(0, Math.min(end, time) - start), 0);
  if (ranges.some(({ start, end }) => time >= start - 0.0006 && time < end - 0.0006) !== Boolean(keep))
    return;
  return (
    (keep ? inRanges : time - inRanges) +
    Number(Boolean(intro)) +
    Number(insert?.[0].at < Math.min(seconds, time + 0.0006))
  );
}

describe.for([
  ["web", "whole", "mp4"],
  ["web", "in chunks", "mkv"],
  ["hls", "whole", "ts"],
  ["hls", "in chunks", "mov"],
])("%s, %s", ([preset, way, usual]) => {
  test("has every frame, sound and cue of a random edit at its mapped time", {
    timeout: 60_000 * rounds,
  }, async (context) => {
    const kinds = fc.constantFrom(...(rounds > 1 ? Object.keys(rates) : [usual]));
    let path: string;
    const property = fc.asyncProperty(edits, kinds, async (edit, kind) => {
      const [input, rate] = [await clipOf(kind), rateOf(kind)];
      const options = { edit, crf: 12, subtitles: [{ file: cues }], chunkSeconds: way === "whole" ? 0 : 0.5 };
      const job = await (way === "whole"
        ? transcode(input, preset, options)
        : transcodeInParts(input, options, preset).catch((error) =>
            error.message === "the input was not split"
              ? transcode(input, preset, options)
              : Promise.reject(error),
          ));
      path = preset === "hls" ? join(job.path, "index.m3u8") : job.path;
      const { format, video } = await inspect(input);
      // An input's times count from its first packet, which may be its sound's priming.
      const lead = Number(video[0].start_time) - Number(format.start_time);

      const frames = await readFrames(path);
      const origin = frames[0].time;
      const own = frames.filter(({ hue }) => hue > 110);
      for (const { time, number } of own)
        expect(Math.abs(time - origin - mapped(edit, lead + number / rate))).toBeLessThan(1.51 / rate);
      // A cut may cost or repeat the one frame before it, which is then the only one that is not at its time.
      const due = Array.from({ length: Math.ceil(seconds * rate) }, (_, n) => n).filter(
        (n) => mapped(edit, lead + n / rate) !== undefined,
      );
      const isShown = (n) =>
        own.some(
          ({ time, number }) =>
            number === n && Math.abs(time - origin - mapped(edit, lead + n / rate)) < 0.045,
        );
      const isLastBeforeJoin = (n) =>
        !(mapped(edit, lead + (n + 1) / rate) - mapped(edit, lead + n / rate) < 0.5);
      expect(due.filter((n) => !isShown(n) && !isLastBeforeJoin(n))).toEqual([]);
      expect(frames.length - own.length).toBeCloseTo(
        rate * (Boolean(edit.intro) + Boolean(edit.insert)),
        -0.7,
      );

      const wholly = (shift) =>
        beepTimes(seconds).filter(
          (was) =>
            Math.abs(mapped(edit, shift + was + 0.07) - mapped(edit, shift + was - 0.02) - 0.09) < 0.001,
        );
      for (const [found, shift, zero] of [
        [await readBeeps(path), lead, origin],
        [await cuesOf(path), 0, 0],
      ]) {
        for (const was of wholly(shift)) {
          const { time } = found.find((one) => Math.abs(one.was - was) < 0.01) ?? {};
          expect(Math.abs(time - zero - mapped(edit, shift + was)), `what was at ${was}`).toBeLessThan(0.01);
        }
      }
      for (const { start, at } of job.timeMap) expect(at).toBeCloseTo(mapped(edit, start), 2);
      expect(job.warnings.filter(({ code }) => code !== "METADATA_DROPPED")).toEqual([]);
    });
    await fc.assert(property, { numRuns: rounds, endOnFailure: true });
    if (way !== "whole") expect(await play(context, path)).toMatchObject({ width: 64, hasSound: true });
  });
});

test("an intro is fitted to the input's size, colours and loudness, and a missing picture or sound is filled in", async () => {
  const input = await make("red.mp4", "-f lavfi -i color=red:s=160x90:r=25:d=1 -f lavfi -i sine=d=1 -ac 2");
  const hlg = "-pix_fmt yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc";
  const intro = await make(
    "tall.mkv",
    "-f lavfi -i color=gray:s=90x160:r=60:d=1 -f lavfi -i sine=d=1:r=22050,volume=6",
    hlg,
    "-c:a flac -ac 6",
  );
  const corner = "-f lavfi -i color=0x2060c0:s=1280x720:r=10:d=1,scale=out_color_matrix=bt709";
  const insert = [{ at: 0.5, file: await make("hd.mp4", corner, "-colorspace bt709 -preset ultrafast") }];
  const outro = await make("quiet.mp3", "-f lavfi -i sine=d=1,volume=0.05");
  const job = await transcode(input, "web", { edit: { intro, insert, outro } });
  expect(job).toMatchObject({ width: 160, height: 90, codes: [], durationSeconds: expect.closeTo(4.03, 1) });
  expect(job.timeMap).toEqual([
    { start: 0, end: 0.5, at: expect.closeTo(1) },
    { start: 0.5, end: 1, at: expect.closeTo(2.5) },
  ]);

  const { stdout } = await ffmpeg(
    ["-i", job.path],
    "-vf select='eq(mod(n,25),5)',scale=5:1:flags=area -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -",
  );
  const colour = (frame, place) => [...stdout.subarray(15 * frame + 3 * place).subarray(0, 3)];
  const near = (...rgb) => rgb.map((value) => expect.closeTo(value, -1.1));
  expect(colour(0, 0)).toEqual(near(0, 0, 0));
  expect(Math.min(...colour(0, 2))).toBeGreaterThan(80);
  expect(colour(1, 0)).toEqual(near(255, 0, 0));
  expect(colour(2, 0)).toEqual(near(0x20, 0x60, 0xc0));
  expect(colour(3, 2)).toEqual(near(0, 0, 0));

  const levelAt = async (start) =>
    (await loudness(job.path, { before: `atrim=${start}:duration=0.45` })).lufs;
  const level = await levelAt(1.02);
  expect([await levelAt(0.3), await levelAt(3.3)]).toEqual([
    expect.closeTo(level, 0),
    expect.closeTo(level, 0),
  ]);
  expect(await levelAt(1.8)).toBe(-70);
});

test("chapters, a file's own cues, a dub, a storyboard, a waveform and a poster follow the edit", async () => {
  const marks = [
    ["One = \\\\#1", 0, 2],
    ["Gone", 2, 4],
    ["Three", 4, 8],
  ].map(([title, start, end]) => `[CHAPTER]\nTIMEBASE=1/1\nSTART=${start}\nEND=${end}\ntitle=${title}\n`);
  const list = await write("marks.txt", `;FFMETADATA1\n${marks.join("")}`);
  const across = await write(
    "across.srt",
    "1\n00:00:04,500 --> 00:00:05,500\nacross\n\n2\n00:00:02,500 --> 00:00:03,000\ngone\n",
  );
  const input = await make(
    "marked.mp4",
    clockPicture("25", 8),
    clockSound(8),
    ["-i", across, "-i", list],
    "-map_chapters 3 -c:s mov_text",
    h264,
  );
  const edit = { remove: [{ start: 1, end: 4 }], insert: [{ at: 5, file: other }] };
  const audio = [{ file: await make("dub.flac", clockSound(8, { sampleRate: 44_100 })), language: "fr" }];
  const [ladder, web, storyboard, waveform] = await transcodeTogether(
    input,
    ["hls", { edit, chunkSeconds: 3 }],
    ["web", { edit, audio }],
    ["storyboard", { edit, interval: 1, width: 64 }],
    ["waveform", { edit, points: 60 }],
  );
  for (const { durationSeconds } of [ladder, web, storyboard, waveform])
    expect(durationSeconds).toBeCloseTo(6, 0.7);
  expect((await inspect(web.path)).marks).toEqual([
    ["One = \\#1", 0],
    ["Three", 1],
  ]);
  const text = Buffer.from((await ffmpeg(["-i", web.path], "-f webvtt -")).stdout).toString();
  expect(text.match(/\S+ --> \S+/g)).toEqual(["00:01.500 --> 00:02.000", "00:03.000 --> 00:03.500"]);
  const beeps = [
    [0.2, 0.2],
    [0.7, 0.7],
    [1.2, 4.2],
    [1.7, 4.7],
    [3.2, 5.2],
  ];
  expect((await readBeeps(web.path, 1)).slice(0, 5)).toEqual(
    beeps.map(([time, was]) => ({ time: expect.closeTo(time, 2), was: expect.closeTo(was) })),
  );

  const { data } = JSON.parse(await readFile(waveform.path, "utf8"));
  const highest = (from, to) => Math.max(...data.slice(20 * from, 20 * to));
  expect([highest(1, 2) > 20, highest(2.1, 2.9), highest(3, 4) > 20]).toEqual([true, 0, true]);
  const sheet = /^\S+\.jpg/m.exec(await readFile(join(storyboard.path, "index.vtt"), "utf8"))[0];
  await ffmpeg(
    ["-f", "jpeg_pipe", "-i", join(storyboard.path, sheet)],
    "-vf untile=6x1,scale=out_range=tv -c:v ffv1 tiles.mkv",
  );
  expect(
    (await readFrames("tiles.mkv")).map(({ number, hue }) => (Math.abs(hue - 128) < 4 ? number : "insert")),
  ).toEqual([0, 100, "insert", 125, 150, 175]);
  const poster = await transcode(input, "thumbnail", { edit, at: "50%" });
  await ffmpeg(
    ["-f", "jpeg_pipe", "-i", poster.path],
    "-vf scale=out_range=tv,format=yuv420p -c:v ffv1 poster.mkv",
  );
  expect(await readFrames("poster.mkv")).toMatchObject([{ number: 125 }]);
});

test("a still lasts as long as the edited episode, and is named as hiding an intro's picture", async () => {
  const [episode, still] = [
    await make("talk.wav", clockSound(3)),
    await make("art.png", "-f lavfi -i color=s=64x64 -frames:v 1"),
  ];
  const job = await transcode(episode, "web", {
    still,
    edit: { keep: [{ start: 2, end: 3 }], intro: other },
  });
  expect(job.durationSeconds).toBeCloseTo(2, 1);
  expect(await readBeeps(job.path)).toMatchObject([{ time: expect.closeTo(1.2), was: 2.2 }, { was: 2.7 }]);
  expect(job.warnings).toMatchObject([{ message: "dropped the picture of edit.intro: the still is shown" }]);
});

test("an edit that does not fit its files is refused with the field's name", async () => {
  const input = await clipOf("mp4");
  const still = await make("still.png", "-f lavfi -i color=s=16x16 -frames:v 1");
  const cases = [
    [{ keep: [{ start: 9, end: 10 }] }, "edit.keep.0.start is 9 s, but the input ends at 8.01 s"],
    [
      {
        remove: [
          { start: 1, end: 2 },
          { start: 7, end: 10 },
        ],
      },
      "edit.remove.1.end is 10 s",
    ],
    [{ remove: [{ start: 0, end: 8.1 }] }, "edit.remove leaves nothing of the input"],
    [{ insert: [{ at: 20, file: other }] }, "edit.insert.0.at is 20 s"],
    [{ intro: still }, "edit.intro has no length"],
    [{ outro: cues }, "edit.outro is not readable media"],
    [{ mix: [other] }, "edit.mix.0 has no audio"],
  ];
  for (const [edit, message] of cases)
    await expect(transcode(input, "audio", { edit })).rejects.toThrow(message);
});

test("a kept part that mostly does not decode fails, and is not filled with a held frame", async () => {
  const whole = await make("whole.mkv", "-f lavfi -i testsrc2=s=64x48:r=25:d=4 -c:v mjpeg");
  const input = await alter(whole, "dead.mkv", (bytes) => {
    // Without the marker of its header, a JPEG does not decode.
    for (let at = bytes.length >> 1; (at = bytes.indexOf("ffc0", at + 1, "hex")) > 0; ) bytes[at] = 0;
    return bytes;
  });
  const keep = (start, end) => ({ edit: { keep: [{ start, end }] } });
  // From version 7, ffmpeg decodes a few frames beyond those that are kept.
  expect(await transcode(input, "web", keep(0, 0.6))).toMatchObject({ codes: [] });
  await expect(transcode(input, "web", keep(1.5, 3))).rejects.toThrow("do not decode");
});
