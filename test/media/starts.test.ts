import { Runner } from "@ffleet/ffmpeg";
import { examine, probe } from "@ffleet/transcode";
import { expect, test, vi } from "vitest";
import { fixture } from "./support/fixtures.ts";
import { installation, recipeOf } from "./support/workshop.ts";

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
