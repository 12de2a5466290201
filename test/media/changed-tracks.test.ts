import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare, relabel, verify } from "@ffleet/transcode";
import { expect, test } from "vitest";
import { timesOf } from "../support/times.ts";
import { beep, flash } from "./support/fixtures.ts";
import { inspect, onsets } from "./support/inspect.ts";
import { ffmpeg, installation, make, newFolder, transcode, write } from "./support/workshop.ts";

const subtitles = [{ file: await write("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n") }];
const dub = {
  audio: [{ file: await make("dub.flac", beep(1.5, 2.5)), language: "de" }],
  audioLanguage: "de",
};

/** An output, and the one that is made of it with further options. */
async function change(input: string, preset: string, options: object, more: object) {
  const first = await transcode(input, preset, { ...options });
  const [tools, folder] = [new Runner(installation), await newFolder()];
  const plan = await prepare(tools, {
    input,
    recipe: resolveRecipe({ preset, options: { ...options, ...more } }),
  });
  const path = join(folder, "earlier");
  await cp(first.path, path, { recursive: true });
  const encoded = await relabel(tools, plan, { path, facts: first }, { folder, threads: 1 });
  expect(await verify(tools, plan, encoded)).toMatchObject({
    action: "remux",
    encoder: "libx264",
    warnings: [],
  });
  return [first.path, encoded.path];
}

test.for([
  ["late.mkv", {}, ["-itsoffset 0.4", flash(1.1, 2.1), beep(1.5, 2.5), "-c:v mpeg4 -c:a flac"]],
  ["range.mov", { start: 0.5, duration: 1.6 }, [flash(1.5, 2.5), beep(1.5, 2.5), "-c:v mpeg4"]],
  ["late-sound.ts", {}, [flash(1.5, 2.5), "-itsoffset 0.4", beep(1.1, 2.1), "-c:v mpeg2video"]],
] as const)(
  "the MP4 of %s keeps its frames and their times under a dub and subtitles",
  async ([name, options, parts]) => {
    const [before, after] = await change(await make(name, ...parts), "web", options, { ...dub, subtitles });
    const frames = async (path) => (await ffmpeg(["-i", `file:${path}`], "-map 0:v -c copy -f md5 -")).stdout;
    expect([await frames(after), await timesOf(after)]).toEqual([
      await frames(before),
      await timesOf(before),
    ]);
    expect(await inspect(after)).toMatchObject({
      audio: [{ tags: { language: "ger" } }, {}],
      subtitles: [{}],
    });
    const found = await onsets(after);
    expect(Math.abs(found.flash - found.beep)).toBeLessThan(0.045);
  },
);

test("a ladder gains the dub that a whole encode would give it, and loses the tracks that the job has not", async () => {
  const input = await make("film.mkv", flash(1.5, 2.5), beep(1.5, 2.5), "-c:v mpeg4 -c:a flac");
  const [, after] = await change(input, "hls", { subtitles }, { ...dub, subtitles: undefined });
  const whole = await transcode(input, "hls", dub);
  expect(await readdir(after)).toEqual(await readdir(whole.path));
  for (const name of await readdir(after))
    expect(await readFile(join(after, name)), name).toEqual(await readFile(join(whole.path, name)));
});
