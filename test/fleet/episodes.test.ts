import { readFileSync } from "node:fs";
import { execa } from "execa";
import { parseFile } from "music-metadata";
import { expect, test } from "vitest";
import { useFleet } from "../support/use-rig.ts";

const actions = ({ results }) => Object.values<{ action: string }>(results).map(({ action }) => action);

test("an episode's waveform shows its finished sound, and new labels are a remux that leaves both alone", async () => {
  const rig = await useFleet();
  await rig.worker();
  const [input, intro] = [rig.tone("raw.wav", 2), rig.tone("intro.wav", 1, 880)];
  const make = async (options, more = {}) => {
    const outputs = {
      wave: { preset: "waveform", output: rig.path("out/a.json") },
      mp3: { preset: "podcast", output: rig.path("out/a.mp3"), options: { intro, ...options } },
      m4a: { preset: "podcast", output: rig.path("out/a.m4a"), options: { intro, ...options } },
    } as const;
    const { results } = await (await rig.fleet.add({ input, outputs, overwrite: true, ...more })).wait();
    return { results: { wave: results.wave, mp3: results.mp3, m4a: results.m4a } };
  };
  const soundOf = async (name) => (await execa`ffmpeg -v error -i ${rig.path(name)} -vn -f md5 -`).stdout;

  const first = await make({ tags: { title: "Draft", artist: "Ann" } });
  expect(first.results.wave.durationSeconds).toBeCloseTo(3, 1);
  const { data } = JSON.parse(readFileSync(rig.path("out/a.json"), "utf8"));
  expect(20 * Math.log10(data[1001] / 128)).toBeCloseTo(first.results.mp3.loudness.truePeak, -0.3);
  const sounds = [await soundOf("out/a.mp3"), await soundOf("out/a.m4a")];

  const labels = { tags: { title: "Final" }, chapters: rig.write("chapters.txt", "0:01 News") };
  const second = await make(labels);
  expect(actions(second)).toEqual(["skip", "remux", "remux"]);
  expect(second.results.mp3).toMatchObject({
    loudness: first.results.mp3.loudness,
    edit: { introSeconds: 1 },
  });
  expect([await soundOf("out/a.mp3"), await soundOf("out/a.m4a")]).toEqual(sounds);
  const { common, format } = await parseFile(rig.path("out/a.mp3"));
  expect([common.title, common.artist, format.chapters]).toMatchObject([
    "Final",
    undefined,
    [{ title: "News", start: 2 }],
  ]);
  expect(actions(await make(labels))).toEqual(["skip", "skip", "skip"]);

  rig.tone("intro.wav", 0.5, 880);
  expect(actions(await make({ tags: { title: "Other" } }))).toEqual(["transcode", "transcode", "transcode"]);
});

test("a clip is retagged too, but not without overwrite, with force or with another bitrate", async () => {
  const rig = await useFleet();
  await rig.worker();
  const request = rig.quick();
  const make = async (title, options = {}, more = {}) => {
    const job = await rig.fleet.add({
      ...request,
      options: { tags: { title }, ...options },
      overwrite: true,
      ...more,
    });
    return job.wait().then(
      ({ result }) => result.action,
      ({ code }) => code,
    );
  };
  expect([
    await make("a"),
    await make("b"),
    await make("c", {}, { overwrite: false }),
    await make("d", {}, { force: true }),
    await make("e", { bitrate: "32k" }),
  ]).toEqual(["transcode", "remux", "OUTPUT_EXISTS", "transcode", "transcode"]);
});
