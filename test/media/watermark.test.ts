import { join } from "node:path";
import { resolveRecipe } from "@ffleet/job";
import { expect, test } from "vitest";
import { firstHalf, fixture, picture, x264 } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { transcodeTogether } from "./support/parts.ts";
import { alter, ffmpeg, make, transcode, write } from "./support/workshop.ts";

const still = (graph) => `-f lavfi -i ${graph} -frames:v 1 -update 1`;

/** Twice as wide as high. Its left half is green, and its right half is clear, over magenta. */
const logo = await make(
  "it's 100%d [a],b;c:d.png",
  still(
    "color=s=200x100,format=gbrap,geq=r='if(lt(X,100),32,255)':g='if(lt(X,100),192,0)':b='if(lt(X,100),64,255)':a='255*lt(X,100)'",
  ),
);

/** For each frame, the box around its green pixels as `x,y,width,height`, and the colour in the middle of the last. */
async function findGreen(path, { width, height }) {
  const toRgb =
    "-vf scale=flags=accurate_rnd+full_chroma_int,format=rgb24 -fps_mode passthrough -f rawvideo -";
  const { stdout } = await ffmpeg(["-i", path], toRgb);
  const boxes = new Set();
  let colour;
  for (let frame = 0; frame < stdout.length; frame += 3 * width * height) {
    const at = (x, y) => frame + 3 * (y * width + x);
    const isGreen = (x, y) => stdout[at(x, y) + 1] - stdout[at(x, y)] > 50;
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (isGreen(x, y))
          [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
      }
    }
    boxes.add([left, top, right - left + 1, bottom - top + 1].join());
    const middle = at((left + right) >> 1, (top + bottom) >> 1);
    colour = [...stdout.subarray(middle, middle + 3)];
  }
  return { boxes: [...boxes].map((box) => box.split(",").map(Number)), colour };
}

const near = (values, slack) =>
  values.map((value) => expect.toSatisfy((found) => Math.abs(found - value) <= slack));

async function expectMark(path, size, box, colour = [32, 192, 64]) {
  const found = await findGreen(path, size);
  expect(found).toEqual({ boxes: found.boxes.map(() => near(box, 2)), colour: near(colour, 6) });
}

const black = (size, seconds = 0.4) => `-f lavfi -i color=black:s=${size}:d=${seconds}`;

test.each([
  ["a turned picture", () => fixture("rotated.mp4"), "bottom-left", [8, 252, 60, 60]],
  [
    "wide pixels",
    () => make("wide.mkv", black("320x240"), "-vf setsar=3/2"),
    "bottom-right",
    [232, 112, 120, 120],
  ],
  ["HDR", () => fixture("hlg.mp4"), "center", [80, 80, 80, 80]],
])("on %s it has its place, shape and colour", async (_, input, position, box) => {
  const made = await transcode(await input(), "web", { watermark: { image: logo, position, size: 0.5 } });
  await expectMark(made.path, made, box);
});

test("it is on every frame of every rung and of the MP4, across ranges, and not on the storyboard", async () => {
  const input = await make("long.mp4", black("320x240", 4), x264, "-g 25");
  const watermark = { image: logo, position: "top-left", size: 0.5, opacity: 0.5 };
  const [ladder, mp4, scrub] = await transcodeTogether(
    input,
    ["hls", { watermark, heights: [240, 120], chunkSeconds: 2 }],
    ["web", { watermark, chunkSeconds: 2 }],
    ["storyboard"],
  );
  expect(ladder.chunks.length).toBe(2);
  const half = [16, 96, 32];
  await expectMark(mp4.path, mp4, [8, 8, 80, 80], half);
  await expectMark(join(ladder.path, "120p.m3u8"), { width: 160, height: 120 }, [4, 4, 40, 40], half);
  const sheet = await ffmpeg(
    ["-f", "jpeg_pipe", "-i", join(scrub.path, "sheet-0000.jpg")],
    "-pix_fmt gray -f rawvideo -",
  );
  expect(sheet.stdout.every((value) => value < 8)).toBe(true);
});

test("a JPEG that is too tall shrinks to fit, and a ladder of one rung is encoded for it", async () => {
  const image = await make("tall.jpg", still("color=0x20c040:s=30x120,format=rgb24"));
  const input = await make("copyable.mp4", black("320x240"), x264);
  const made = await transcode(input, "hls", { watermark: { image, size: 1 } });
  await expectMark(join(made.path, "240p.m3u8"), made, [252, 0, 60, 240]);
});

test("frames at uneven times keep them", async () => {
  const input = await fixture("variable-rate.mp4");
  const times = async (path) =>
    (await inspect(path, "-show_packets", "-select_streams", "v")).packets.map(({ pts_time }) => pts_time);
  expect(await times((await transcode(input, "web", { watermark: { image: logo } })).path)).toEqual(
    await times(input),
  );
});

test("what is no whole picture is refused, and so is a watermark on a picture that is copied", async () => {
  const images = [
    await fixture("plain.mp4"),
    await write("logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'),
    await alter(await make("whole.png", picture(), "-frames:v 1"), "cut.png", firstHalf),
  ];
  for (const image of images) {
    await expect(transcode(images[0], "web", { watermark: { image } })).rejects.toMatchObject({
      code: expect.stringMatching(/^INPUT_/),
      message: expect.stringContaining("the watermark"),
    });
  }
  const options = { watermark: { image: logo }, pictureFrom: "/hls" };
  expect(() => resolveRecipe({ preset: "web", options })).toThrow("watermark");
});
