import { readFile } from "node:fs/promises";
import { Runner } from "@ffleet/ffmpeg";
import { probe } from "@ffleet/transcode";
import { expect, test, vi } from "vitest";
import { alter, ffmpeg, installation, scratch } from "./support/workshop.ts";

const plain = {
  stereo: "-ac 2",
  untagged: "-ar 22050 -bitexact",
  deep: "-ac 2 -c:a pcm_s24le",
  old: "-ar 11025 -c:a pcm_u8",
  floats: "-c:a pcm_f32le",
};

const others = {
  titled: "-metadata title=One",
  broadcast: "-write_bext 1",
  surround: "-ac 6",
  telephone: "-c:a pcm_alaw",
  large: "-rf64 always",
};

const outputs = Object.entries({ ...plain, ...others }).map(([name, options]) => `${options} ${name}.wav`);
await ffmpeg("-f lavfi -i sine=d=0.3", ...outputs, "-c:a ac3 -f spdif coded.raw");

async function probing(path: string) {
  const tools = new Runner(installation);
  const ffprobe = vi.spyOn(tools, "ffprobe");
  const { streams, ...facts } = await probe(tools, path);
  return {
    ...facts,
    streams: streams.map((stream) => ({ ...stream, sample: 0 })),
    runs: ffprobe.mock.calls.length,
  };
}

test.for(Object.keys(plain))("a plain WAV (%s) gets ffprobe's facts without a process", async (name) => {
  const path = `${scratch}/${name}.wav`;
  const trailing = await alter(path, "trailing.wav", (bytes) => Buffer.concat([bytes, Buffer.alloc(2)]));
  const reported = await probing(trailing);
  expect(reported.runs).toBe(1);
  expect(await probing(path)).toEqual({ ...reported, runs: 0 });
});

test.for(Object.keys(others))("a %s WAV is left to ffprobe", async (name) => {
  expect(await probing(`${scratch}/${name}.wav`)).toMatchObject({ runs: 1 });
});

test("AC-3 that poses as the samples of a WAV is found", async () => {
  const coded = await readFile(`${scratch}/coded.raw`);
  const path = await alter(`${scratch}/stereo.wav`, "coded.wav", (bytes) => bytes.fill(coded, 78));
  expect((await probing(path)).streams).toMatchObject([{ codec: "ac3" }]);
});
