import { readFile, truncate } from "node:fs/promises";
import { expect, test } from "vitest";
import { beep, firstHalf, fixture, picture, tone, x264 } from "./support/fixtures.ts";
import { openPage } from "./support/page.ts";
import { transcodeTogether } from "./support/parts.ts";
import { alter, encodeOnly, ffmpeg, make, transcode, write } from "./support/workshop.ts";

const read = async ({ path }) => JSON.parse(await readFile(path, "utf8"));

/** A character a point: `#` where there is sound. */
const outline = ({ data }) => data.flatMap((value, n) => (n % 2 ? (value > 8 ? "#" : ".") : [])).join("");

test("each point has the lowest and the highest sample of any channel", async () => {
  const left = "if(lt(t,1),0.5*sin(2*PI*100*t),0)";
  const right = `if(lt(t,1),-${left},if(lt(t,2),0.25,0))`;
  const input = await make("steps.wav", `-f lavfi -i aevalsrc='${left}|${right}':s=8000:d=3`);
  const made = await transcode(input, "waveform", { points: 3 });
  expect(made).toMatchObject({ contentType: "application/json", durationSeconds: 3, codes: [] });
  expect(await read(made)).toEqual({
    version: 2,
    channels: 1,
    sample_rate: 8000,
    samples_per_pixel: 8000,
    bits: 8,
    length: 3,
    data: [-64, 64, 0, 32, 0, 0],
  });
});

test.each(["mkv", "ts"])(
  "sound that starts late and ends early lines up with the video of a .%s",
  async (type) => {
    const input = await make(
      `late.${type}`,
      picture(4, "64x48"),
      "-itsoffset 1.2",
      tone(1.6),
      x264,
      "-g 25 -c:a mp2",
    );
    const alone = await read(await transcode(input, "waveform", { points: 8 }));
    expect(outline(alone)).toBe("..####..");
    const [, shared] = await transcodeTogether(
      input,
      ["web", { crf: 30, chunkSeconds: 2 }],
      ["waveform", { points: 8 }],
    );
    expect(await read(shared)).toEqual(alone);
  },
);

test("a change of rate and channels midway moves nothing", async () => {
  const made = await transcode(await fixture("changing-sound.ts"), "waveform", { points: 5 });
  expect(outline(await read(made))).toBe("...##");
});

test("surround sound is read, and a clip with fewer samples than points has a point a sample", async () => {
  expect(await read(await transcode(await fixture("surround-side.mka"), "waveform"))).toMatchObject({
    length: expect.closeTo(2000, -2),
  });
  const tiny = await transcode(await make("tiny.wav", tone(0.1, 8000)), "waveform");
  expect(await read(tiny)).toMatchObject({ length: 800, samples_per_pixel: 1 });
});

test("an input that is cut short or has no sound is refused, and a cut output fails verification", async () => {
  const cut = await alter(await make("whole.flac", tone(4)), "cut.flac", firstHalf);
  await expect(transcode(cut, "waveform")).rejects.toMatchObject({ code: "INPUT_TRUNCATED" });
  await expect(transcode(await fixture("no-audio.mkv"), "waveform")).rejects.toMatchObject({
    code: "NO_USABLE_STREAM",
  });
  const { path, verify } = await encodeOnly(await fixture("cd-rate.wav"), "waveform");
  await truncate(path, 500);
  await expect(verify()).rejects.toMatchObject({ code: "VERIFY_FAILED" });
});

test("peaks.js and wavesurfer.js draw it, with the sound in its place", async (context) => {
  const input = await make("half.wav", beep(2, 4));
  const { path } = await transcode(input, "waveform");
  const html = `<div id="peaks" style="height: 128px"></div><div id="surfer"></div><audio src="/audio"></audio>
    <script src="/lib/konva/konva.min.js"></script>
    <script src="/lib/waveform-data/dist/waveform-data.min.js"></script>
    <script src="/lib/peaks.js/dist/peaks.ext.min.js"></script>
    <script src="/lib/wavesurfer.js/dist/wavesurfer.min.js"></script>
    <script>
      async function draw() {
        const overview = { container: document.querySelector("#peaks"), waveformColor: "black", showAxisLabels: false };
        const options = { overview, mediaElement: document.querySelector("audio"), dataUri: { json: "/wave" } };
        await new Promise((resolve, reject) => peaks.init(options, (error) => (error ? reject(error) : resolve())));
        const { data } = await (await fetch("/wave")).json();
        const surfer = WaveSurfer.create({ container: "#surfer", waveColor: "black", peaks: [data], duration: 4 });
        await new Promise((resolve) => surfer.on("redrawcomplete", resolve));
      }
    </script>`;
  const page = await openPage(context, html, { audio: input, wave: path });
  await page.evaluate("draw()");
  for (const id of ["peaks", "surfer"]) {
    const shot = await write(`${id}.png`, await page.locator(`#${id}`).screenshot());
    const halves = await ffmpeg(["-i", shot], "-vf format=gray,scale=2:1:flags=area -f rawvideo -");
    const [silent, loud] = halves.stdout;
    expect(silent, id).toBeGreaterThan(240);
    expect(loud, id).toBeLessThan(200);
  }
});
