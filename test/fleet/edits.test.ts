import { expect, test } from "vitest";
import { useFleet } from "../support/use-rig.ts";

test("an edit reaches every output, spreads over workers, and is part of what a receipt knows", async () => {
  const rig = await useFleet();
  const workers = await Promise.all([rig.worker(), rig.worker()]);
  const [input, intro] = [await rig.video("raw.mkv", 6, "160x120"), rig.tone("intro.wav", 1, 880)];
  const edit = { remove: [{ start: "0:02", end: 4 }], intro };
  const outputs = (options = {}) =>
    ({
      web: { preset: "web", output: rig.path("out/a.mp4"), options: { chunkSeconds: 2, ...options } },
      hls: { preset: "hls", output: rig.path("out/a"), options: { chunkSeconds: 2, ...options } },
    }) as const;
  const make = async (request) => (await rig.fleet.add({ input, overwrite: true, ...request })).wait();
  const actions = ({ results }) => Object.values<{ action: string }>(results).map(({ action }) => action);

  const first = await make({ edit, outputs: outputs() });
  expect(first.edit).toEqual({ remove: [{ start: 2, end: 4 }], intro });
  for (const result of Object.values(first.results)) {
    expect(result).toMatchObject({
      durationSeconds: expect.closeTo(5, 0.5),
      timeMap: [{ at: 1 }, { start: 4, at: 3 }],
    });
  }
  await Promise.any(workers.map((worker) => worker.logged("chunk encoded")));
  expect(actions(await make({ edit, outputs: outputs() }))).toEqual(["skip", "skip"]);

  const subtitles = [{ file: rig.write("a.srt", "1\n00:00:04,500 --> 00:00:05,000\nHello\n") }];
  expect(actions(await make({ edit, outputs: outputs({ subtitles }) }))).toEqual(["remux", "remux"]);
  const moved = { ...edit, remove: [{ start: 1, end: 3 }] };
  expect(actions(await make({ edit: moved, outputs: outputs() }))).toEqual(["transcode", "transcode"]);

  const episode = await make({
    input: rig.tone("raw.wav", 6),
    edit,
    outputs: {
      mp3: { preset: "audio", output: rig.path("out/a.mp3") },
      wave: { preset: "waveform", output: rig.path("out/a.json") },
    },
  });
  expect(episode.results.wave.durationSeconds).toBeCloseTo(5, 0.5);
});

test("the command takes an edit as JSON or as a file, and names a field that is wrong", async () => {
  const rig = await useFleet();
  const input = rig.tone("raw.wav", 3);
  const edit = JSON.stringify({ keep: [{ start: 1, end: 2 }], outro: rig.tone("elsewhere/outro.wav", 0.5) });
  const run = (flag: string, ...more) =>
    rig
      .start(["run", input, "--preset", "audio", "--out", rig.path("out"), "--edit", flag, "--json", ...more])
      .ended();
  expect((await run(rig.write("edit.json", `\uFEFF${edit}`))).records).toMatchObject([
    { result: { action: "transcode", durationSeconds: expect.closeTo(1.5, 1) } },
  ]);
  expect((await run(edit)).records).toMatchObject([{ result: { action: "skip" } }]);
  expect(await run('{ "keep": [{ "start": 2, "end": 1 }] }')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("edit.keep.0.end: expected a time after its start at 2 s, got 1 s"),
  });
});
