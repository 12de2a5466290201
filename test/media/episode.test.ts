import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { expect, test, vi } from "vitest";
import { babble, meterOf, writeConversation } from "../support/conversation.ts";
import { tone } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { ffmpeg, installation, make, scratch, transcode, write } from "./support/workshop.ts";

/** Two seconds of room noise, four of speech, and two of noise again. */
const episode = join(scratch, "episode.wav");
const speakers = [new Float32Array(1), babble(16_000, 4, 1)].map((voice) => ({ voice, gain: -6 }));
writeConversation(episode, { rate: 16_000, speakers, turns: [2, 4, 2], pause: 0, noise: -60 });

/** Each begins and ends at the top of a wave, which a plain join would make a click of. */
const wave = (level: number, seconds: number) =>
  `-f lavfi -i aevalsrc=${level}*cos(2*PI*100*t):s=44100:d=${seconds}`;
const intro = await make("intro.flac", wave(0.9, 1.5));
const outro = await make("outro.mp3", wave(0.01, 1));

async function samplesOf(path: string) {
  return new Float32Array(new Uint8Array((await ffmpeg(["-i", `file:${path}`], "-f f32le -")).stdout).buffer);
}

test.for(["audio", "podcast"])(
  "%s joins an intro and an outro at the episode's loudness, with no click",
  async (preset) => {
    const chapters = [
      { start: 0, title: "Hello" },
      { start: "0:04", title: "News" },
    ];
    const job = await transcode(episode, preset, {
      format: "flac",
      intro,
      outro,
      trimSilence: true,
      chapters,
    });
    const { trimmedStartSeconds: head, trimmedEndSeconds: tail } = job.edit;
    expect(job.edit).toMatchObject({ introSeconds: 1.5, outroSeconds: 1 });
    for (const trimmed of [head, tail]) expect(trimmed).toSatisfy((seconds) => seconds > 1.3 && seconds < 2);
    const end = 1.5 + 8 - head - tail;
    expect(job).toMatchObject({ codes: [], durationSeconds: expect.closeTo(end + 1, 2) });
    expect((await inspect(job.path)).marks).toEqual([
      ["Hello", 1.5],
      ["News", expect.closeTo(1.5 + 4 - head, 2)],
    ]);

    const meter = await meterOf(job.path);
    const level = preset === "podcast" ? -16 : (await meterOf(episode))([{ start: 0, end: 8 }]);
    for (const [start, stop] of [
      [0, 1.5],
      [1.5, end],
      [end, end + 1],
    ])
      expect(meter([{ start, end: stop }])).toBeCloseTo(level, 0);

    const samples = await samplesOf(job.path);
    for (const join of [1.5, end]) {
      const around = samples.subarray(Math.round((join - 0.01) * 48_000), Math.round((join + 0.01) * 48_000));
      expect(Math.max(...around.map((value, n) => Math.abs(value - (around[n - 1] ?? value))))).toBeLessThan(
        0.01,
      );
    }
    // One steady gain: the intro's waves are all as high.
    const tops = [0.1, 0.7, 1.4].map((time) => samples[time * 48_000]);
    expect(tops).toEqual(Array(3).fill(expect.closeTo(tops[0], 3)));
  },
);

test("a range is cut before the joins, and a stereo intro to a mono episode is named", async () => {
  const wide = await make("wide.wav", tone(1), "-ac 2");
  const job = await transcode(episode, "audio", { intro: wide, start: 3, duration: 2 });
  expect(job).toMatchObject({ codes: ["CHANNELS_REDUCED"], durationSeconds: expect.closeTo(3, 1) });
});

test("an intro without sound, or one that is cut short, is refused by its name", async () => {
  const still = await make("still.png", "-f lavfi -i color=s=16x16 -frames:v 1");
  await expect(transcode(episode, "audio", { intro: still })).rejects.toThrow("the intro has no audio");
  const whole = await readFile(await make("whole.flac", "-f lavfi -i anoisesrc=d=2"));
  const half = await write("half.flac", whole.subarray(0, whole.length / 2));
  await expect(transcode(episode, "audio", { outro: half })).rejects.toThrow("the outro is cut short");
});

test("an episode whose rate and channels change midway is joined whole", async () => {
  const halves = [
    await make("a.mp3", tone(2, 44_100), "-write_xing 0"),
    await make("b.mp3", tone(2, 32_000), "-ac 2 -write_xing 0 -id3v2_version 0"),
  ];
  const input = await write(
    "changing.mp3",
    Buffer.concat(await Promise.all(halves.map((path) => readFile(path)))),
  );
  const job = await transcode(input, "podcast", { format: "wav", intro });
  expect(job.durationSeconds).toBeCloseTo(5.6, 0);
  expect((await meterOf(job.path))([{ start: 4, end: 5.4 }])).toBeCloseTo(-16, 0);
});

test("outputs that share a measurement decode the input for it once, and sound alike", async () => {
  const tools = new Runner(installation);
  const runs = vi.spyOn(tools, "ffmpeg");
  const setting = { tools, shared: new Map() };
  const mp3 = await transcode(episode, "podcast", { format: "mp3", leveler: true }, setting);
  const m4a = await transcode(episode, "podcast", { format: "m4a", leveler: true }, setting);
  expect(runs.mock.calls.filter(([args]) => args.join().includes("ametadata"))).toHaveLength(1);
  expect(mp3.loudness).toMatchObject({ gain: m4a.loudness.gain, limiting: m4a.loudness.limiting });
});

test.for([
  ["128k.mp3", "-ac 2 -b:a 128k", {}, 128],
  ["32k.mp3", "-ar 22050 -b:a 32k", { format: "mp3" }, 32],
  ["32k.mp3", "-ar 22050 -b:a 32k", { format: "mp3", bitrate: "64k" }, 64],
] as const)("a lossy %s (%s) with %j gets %i kb/s", async ([name, encoding, options, kilobits]) => {
  const job = await transcode(
    await make(name, "-f lavfi -i anoisesrc=d=2:a=0.2:r=44100", encoding),
    "audio",
    options,
  );
  expect(Number((await inspect(job.path)).audio[0].bit_rate) / 1000 / kilobits).toBeCloseTo(1, 0.7);
});
