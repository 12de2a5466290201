import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import * as transcode from "@ffleet/transcode";
import { execa } from "execa";
import { expect, test } from "vitest";
import { timesOf } from "../support/times.ts";
import { beep, flash } from "./support/fixtures.ts";
import { onsets } from "./support/inspect.ts";
import { installation, make, scratch } from "./support/workshop.ts";

const tools = new Runner(installation);
const recipe = resolveRecipe({ preset: "web", options: { seekable: true } });
const planOf = (input) => transcode.prepare(tools, { input, recipe });

test.for([
  ["mkv", "-r 24000/1001 -c:v mpeg4 -bf 2 -g 40 -c:a ac3"],
  ["mov", "-vf select=not(between(t\\,1\\,4.5)) -fps_mode vfr -c:v mpeg4 -g 30 -c:a pcm_s16le"],
  ["avi", "-c:v mpeg4 -bf 2 -g 70 -c:a mp3"],
  ["ts", "-c:v mpeg2video -bf 2 -flags +ildct+ilme -c:a ac3"],
])(
  "segments of %s that are made out of order join into an MP4 with every frame, in sync",
  async ([extension, coding]) => {
    const source = await make(`seekable.${extension}`, flash(7, 9), beep(7, 9), coding);
    const plan = await planOf(source);
    const folder = await mkdtemp(join(scratch, "segments-"));
    const options = { folder, partsFolder: folder, threads: 1 };
    const decode = { plans: [plan], ...(await transcode.cutDecode(tools, [plan], { most: 100 })) };
    const [picture, sound] = transcode.tasksOf(decode);
    const segments = transcode.partsOfTask(installation, decode, picture);
    for (const parts of [[segments[3]], segments.slice(0, 3)])
      await transcode.encodeTask(tools, decode, picture, parts, options);
    expect([segments.length, (await transcode.planWhole(tools, plan, recipe)).isSeekable]).toEqual([4, true]);
    await transcode.encodeTask(
      tools,
      decode,
      sound,
      transcode.partsOfTask(installation, decode, sound),
      options,
    );
    const joined = await transcode.joinOutput(tools, decode, plan, options);
    await transcode.verify(tools, plan, joined);

    expect(joined.frames).toBe((await timesOf(source)).length);
    const [wanted, found] = [await onsets(source), await onsets(joined.path)];
    expect(Math.abs(found.flash - found.beep - (wanted.flash - wanted.beep))).toBeLessThan(0.015);
  },
);

test.for([
  ["mkv", "ac3"],
  ["mp4", "aac"],
  ["ts", "ac3"],
])(
  "pieces that are cut from H.264 in %s have each frame once, and %s sound without a seam",
  async ([extension, codec]) => {
    const sources = "-f lavfi -i testsrc2=s=160x90:r=24000/1001:d=14 -f lavfi -i sine=r=48000:d=14";
    const source = await make(
      `copied.${extension}`,
      sources,
      `-c:v libx264 -preset superfast -g 70 -c:a ${codec}`,
    );
    const plan = await planOf(source);
    async function gather(name, spans, cut) {
      const pieces = [];
      for (const span of spans) pieces.push(await cut(span));
      await writeFile(`${source}-${name}.mp4`, [pieces[0].init, ...pieces.map(({ segment }) => segment)]);
      return `${source}-${name}.mp4`;
    }
    const spans = transcode.keyframeSpans(await transcode.findKeyframes(tools, plan), 14, 4);
    const picture = await gather("picture", spans, (span) => transcode.cutPicture(tools, plan, span));
    const [wanted, found] = [await timesOf(source), await timesOf(picture)];
    expect([spans.length, found.length]).toEqual([3, wanted.length]);
    expect(
      Math.max(...found.map((time, n) => Math.abs(time - found[0] - wanted[n] + wanted[0]))),
    ).toBeLessThan(0.001);

    // A gap or an overlap between two pieces would show in their times, and a click in the tone's steps.
    const pieces = transcode.evenSpans(14, transcode.soundSeconds);
    const sound = await gather("sound", pieces, (span) =>
      transcode.cutSound(tools, plan, plan.audio[0], span),
    );
    const times = await timesOf(sound, "a:0");
    expect(Math.max(...times.map((time, n) => Math.abs(time - 10 - (n * 1024) / 48_000)))).toBeLessThan(
      0.001,
    );
    const { stdout } = await execa("ffmpeg", ["-v", "error", "-i", sound, "-ac", "1", "-f", "s16le", "-"], {
      encoding: "buffer",
    });
    const samples = new Int16Array(Uint8Array.from(stdout).buffer).subarray(48_000, 13 * 48_000);
    const loudest = samples.reduce((most, sample) => Math.max(most, sample), 0);
    const steepest = samples.reduce(
      (most, sample, n) => Math.max(most, Math.abs(sample - (samples[n - 1] ?? sample))),
      0,
    );
    expect(loudest).toBeGreaterThan(1000);
    expect(steepest / loudest).toBeLessThan(0.1);
  },
);
