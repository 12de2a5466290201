import { Runner } from "@ffleet/ffmpeg";
import { verify } from "@ffleet/transcode";
import { expect, test } from "vitest";
import { orange, tone, x264 } from "./support/fixtures.ts";
import { sharedPage } from "./support/page.ts";
import { encodeOnly, installation, make, transcode } from "./support/workshop.ts";

const show = sharedPage("");

/** Chromium's own reading of a picture: each frame's start, and its colour in the top left corner. */
async function framesIn(context, { path, contentType }) {
  const { page, url } = await show(context, path);
  return page.evaluate(`(async () => {
    const data = await (await fetch("${url}")).arrayBuffer();
    const decoder = new ImageDecoder({ data, type: "${contentType}" });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const canvas = document.createElement("canvas").getContext("2d");
    const frames = [];
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
      const { image } = await decoder.decode({ frameIndex });
      canvas.drawImage(image, 0, 0);
      frames.push({ time: image.timestamp / 1e6, colour: [...canvas.getImageData(2, 2, 1, 1).data] });
    }
    return { frames, loops: repetitionCount === Infinity };
  })()`);
}

const orangeWith = (alpha: number) => (found: number[]) =>
  [0xb0, 0x60, 0x30, alpha].every((level, n) => Math.abs(level - found[n]) <= 6);

/** Black for half a second, in a video with sound. */
const input = await make(
  "orange.mp4",
  tone(1),
  orange("drawbox=t=fill:enable='lt(t,0.48)',setparams=color_primaries=bt709:color_trc=bt709", "64x48"),
  x264,
);

test.for(["gif", "webp"])(
  "a %s has the range's frames at their times and in their colours, and loops",
  async (format, context) => {
    const options = { format, start: 0.28, duration: 0.6, width: 32, frameRate: 10 };
    const job = await encodeOnly(input, "animation", options);
    const made = await job.verify();
    expect(made).toMatchObject({ width: 32, height: 24, durationSeconds: 0.6, warnings: [] });
    const { frames, loops } = await framesIn(context, { ...made, path: job.path });
    expect([frames.length, loops, frames.find(({ colour }) => orangeWith(255)(colour)).time]).toEqual([
      6,
      true,
      0.2,
    ]);

    const { path } = await encodeOnly(input, "animation", { ...options, start: 0 });
    await expect(verify(new Runner(installation), job.plan, { ...job.encoded, path })).rejects.toThrow(
      "does not look like",
    );
  },
);

test("a video's frame keeps its colour as a PNG", async (context) => {
  const { frames } = await framesIn(context, await transcode(input, "thumbnail", { format: "png", at: 0.8 }));
  expect(frames[0].colour).toSatisfy(orangeWith(255));
});

test.for(["png", "webp"])("a thumbnail in %s stays transparent", async (format, context) => {
  const clear = await make("clear.png", "-f lavfi -i color=0xb06030@0.5:s=64x48,format=rgba -frames:v 1");
  const { frames } = await framesIn(context, await transcode(clear, "thumbnail", { format, maxHeight: 24 }));
  expect(frames[0].colour).toSatisfy(orangeWith(128));
});
