import { readdir, readFile, rm, truncate } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, picture, tone, x264 } from "./support/fixtures.ts";
import { brightCorner, distanceFromOrange } from "./support/inspect.ts";
import { openPage } from "./support/page.ts";
import { transcodeTogether } from "./support/parts.ts";
import { encodeOnly, ffmpeg, make, transcode, write } from "./support/workshop.ts";

/** Its brightness tells the time: 20 more for each half second, from `from` on. */
const clock = (seconds, size = "64x48", from = 0) =>
  `-f lavfi -i color=s=${size}:r=10:d=${seconds},format=gray,geq=20*floor(2*(T+${from})+0.01),scale=out_range=tv,format=yuv420p`;

/** Each cue's times, and the time that its tile shows. */
async function readTiles(folder) {
  const index = await readFile(join(folder, "index.vtt"), "utf8");
  const cues = [...index.matchAll(/^00:00:(\S+) --> 00:00:(\S+)\n(\S+)#xywh=(\d+),(\d+),(\d+),(\d+)$/gm)];
  const sheet = ["-f", "jpeg_pipe", "-i", `file:${join(folder, cues[0][3])}`];
  const grey = (await ffmpeg(sheet, "-pix_fmt gray -f rawvideo -")).stdout;
  const width = Math.max(...cues.map((cue) => Number(cue[4]) + Number(cue[6])));
  return cues.map(([, start, end, , x, y]) => ({
    times: [Number(start), Number(end)],
    shows: Math.round(grey[(Number(y) + 8) * width + Number(x) + 8] / 20) / 2,
  }));
}

const shown = async (folder) => (await readTiles(folder)).map(({ shows }) => shows);

test("each tile is the frame at its cue's start, and the last lasts while the sound goes on", async () => {
  const input = await make("clock.mkv", clock(6), tone(8), x264, "-c:a pcm_s16le");
  const made = await transcode(input, "storyboard", { interval: 0.5, width: 33 });
  expect(made).toMatchObject({
    width: 32,
    height: 24,
    durationSeconds: 8,
    contentType: "text/vtt",
    codes: [],
  });
  const tiles = await readTiles(made.path);
  expect(tiles.slice(0, 12).map(({ times, shows }) => [times[0], shows])).toEqual(
    Array.from({ length: 12 }, (_, n) => [n / 2, n / 2]),
  );
  expect(tiles.at(-1)).toMatchObject({ times: [expect.any(Number), 8], shows: 5.5 });
});

test("a late picture, a clock that jumps and a change of size leave the tiles at their times", async () => {
  const parts = [
    await make("a.ts", "-itsoffset 1", clock(2, "64x48", 1), tone(3), x264, "-fps_mode passthrough"),
    await make("b.ts", clock(3, "96x72", 3), tone(3), x264, "-output_ts_offset 100"),
  ];
  const input = await write(
    "joined.ts",
    Buffer.concat(await Promise.all(parts.map((part) => readFile(part)))),
  );
  const made = await transcode(input, "storyboard", { interval: 1.1 });
  expect(await shown(made.path)).toEqual([1, 1, 2, 3, 4, 5]);
  expect(made.durationSeconds).toBeCloseTo(6, 0);
});

test("a decode in ranges, shared with an MP4, gives the same tiles", async () => {
  const input = await make("shared.mp4", clock(6), x264, "-g 10");
  const [, made] = await transcodeTogether(input, ["web", { crf: 30, chunkSeconds: 2.5 }], ["storyboard"]);
  expect(made.chunks.length).toBe(2);
  expect(await shown(made.path)).toEqual([0, 1, 2, 3, 4, 5]);
});

test("a late picture that is shorter than the interval has its one tile", async () => {
  const input = await make(
    "brief.mkv",
    "-itsoffset 0.3",
    clock(0.4, "64x48", 2),
    tone(1),
    x264,
    "-fps_mode passthrough",
  );
  expect(await shown((await transcode(input, "storyboard", { interval: "1m" })).path)).toEqual([2]);
});

test("tiles are upright and in SDR", async () => {
  const turned = await transcode(await fixture("rotated.mp4"), "storyboard");
  expect(turned).toMatchObject({ width: 160, height: 214 });
  expect(await brightCorner(join(turned.path, "sheet-0000.jpg"))).toBe("top right");
  const mapped = await transcode(await fixture("hlg.mp4"), "storyboard");
  expect(await distanceFromOrange(join(mapped.path, "sheet-0000.jpg"))).toBeLessThan(8);
});

test("an input that is cut short, has no video or needs too many tiles is refused", async () => {
  const refusal = async (input, options = {}) =>
    transcode(await input, "storyboard", options).catch((e) => e);
  expect(await refusal(fixture("truncated.mkv"))).toMatchObject({ code: "INPUT_TRUNCATED" });
  expect(await refusal(fixture("cover-art.mp3"))).toMatchObject({ code: "NO_USABLE_STREAM" });
  const long = make("long.mp4", "-f lavfi -i color=s=32x32:r=0.01:d=2000", x264);
  expect(await refusal(long, { interval: 0.1 })).toMatchObject({
    code: "INPUT_OVER_LIMIT",
    message: expect.stringContaining("20000 tiles"),
  });
});

test("a sheet that is cut short or missing fails verification", async () => {
  const input = await make("many.mp4", picture(11, "64x48"), x264);
  const { path, verify } = await encodeOnly(input, "storyboard", { interval: 0.1 });
  expect(await readdir(path)).toEqual(["index.vtt", "sheet-0000.jpg", "sheet-0001.jpg"]);
  expect(await readFile(join(path, "index.vtt"), "utf8")).toContain(
    "00:00:10.100 --> 00:00:10.200\nsheet-0001.jpg#xywh=64,0,64,48\n",
  );
  await verify();
  await truncate(join(path, "sheet-0001.jpg"), 3000);
  await expect(verify()).rejects.toMatchObject({ code: "VERIFY_FAILED" });
  await rm(join(path, "sheet-0001.jpg"));
  await expect(verify()).rejects.toThrow("1 of the storyboard's 2 sheets");
});

test("Media Chrome shows the tile of the time under the pointer", async (context) => {
  const input = await make("player.mp4", clock(6, "320x180"), x264);
  const { path } = await transcode(input, "storyboard");
  const html = `<script src="/lib/media-chrome/dist/iife/index.js"></script>
    <media-controller autohide="-1" style="width: 640px">
      <video slot="media" src="/video" preload="auto">
        <track default kind="metadata" label="thumbnails" src="/scrub/index.vtt">
      </video>
      <media-control-bar><media-time-range></media-time-range></media-control-bar>
    </media-controller>`;
  const page = await openPage(context, html, { video: input, scrub: path });
  await page.waitForFunction("document.querySelector('video').textTracks[0].cues?.length === 6");
  await page.locator("media-time-range[mediaduration]").hover({ position: { x: 480, y: 22 } });
  const preview = page.locator("media-preview-thumbnail");
  await preview.locator("img[src$='sheet-0000.jpg']").waitFor();
  await page.evaluate(
    "document.querySelector('media-time-range').shadowRoot.getAnimations().forEach((a) => a.finish())",
  );
  const shot = await write("preview.png", await page.screenshot({ clip: await preview.boundingBox() }));
  const [grey] = (await ffmpeg(["-i", shot], "-vf format=gray,crop=1:1 -f rawvideo -")).stdout;
  expect(Math.round(grey / 20) / 2).toBe(4);
});
