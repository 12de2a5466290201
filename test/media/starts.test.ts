import { writeFile } from "node:fs/promises";
import { Runner } from "@ffleet/ffmpeg";
import { examine, probe } from "@ffleet/transcode";
import { expect, test, vi } from "vitest";
import { fixture } from "./support/fixtures.ts";
import { encodeOnly, ffmpeg, installation, recipeOf } from "./support/workshop.ts";

// The options that make a survey cheap must not change what ffprobe reports.
test.for(["plain.mp4", "late-start.mkv", "rotated.mp4"])(
  "one ffprobe reports on %s as a plain one does, lists its packets and tries its sound",
  async (name) => {
    const input = await fixture(name);
    const tools = new Runner(installation);
    const ffprobe = vi.spyOn(tools, "ffprobe");
    const { facts } = await examine(tools, input, [recipeOf("web"), recipeOf("hls")]);
    expect(ffprobe).toHaveBeenCalledTimes(1);
    expect(facts.streams[0]).toMatchObject({ extent: { keyframes: 1 }, changesShape: false });
    expect(facts.streams.filter(({ kind, isDamaged }) => kind === "audio" && isDamaged !== false)).toEqual(
      [],
    );

    const plain = await probe(tools, input);
    const surveyed = await probe(tools, input, true);
    const streams = plain.streams.map((stream) => ({ ...stream, sample: expect.anything() }));
    expect(surveyed).toMatchObject({ ...plain, streams });
  },
);

test("one run checks a thumbnail's format and size", async () => {
  const [input, tools] = [await fixture("plain.mp4"), new Runner(installation)];
  const job = await encodeOnly(input, "thumbnail", {}, { tools });
  const runs = [vi.spyOn(tools, "ffmpeg"), vi.spyOn(tools, "ffprobe")];
  expect(await job.verify()).toMatchObject({ width: 320, height: 240 });
  expect(runs.map(({ mock }) => mock.calls.length)).toEqual([1, 0]);

  for (const [wrong, problem] of [
    ["-s 320x238 -f mjpeg", "238 pixels high, not 240"],
    ["-c:v png -f image2pipe", /not readable|0 pixels wide/],
  ]) {
    await writeFile(job.path, (await ffmpeg(["-i", input], `-frames:v 1 ${wrong} -`)).stdout);
    await expect(job.verify()).rejects.toMatchObject({
      code: "VERIFY_FAILED",
      message: expect.stringMatching(problem),
    });
  }
});
