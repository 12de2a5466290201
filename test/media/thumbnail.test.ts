import { expect, test } from "vitest";
import { fixture, flash, orange, picture, tone, x264 } from "./support/fixtures.ts";
import { brightCorner, brightness, distanceFromOrange } from "./support/inspect.ts";
import { make, transcode } from "./support/workshop.ts";

test("it is upright, and maxHeight limits the short side", async () => {
  const job = await transcode(await fixture("rotated.mp4"), "thumbnail", { maxHeight: 120 });
  expect(job).toMatchObject({ contentType: "image/jpeg", width: 120, height: 160, warnings: [] });
  expect(await brightCorner(job.path)).toBe("top right");
});

test.for([
  ["anamorphic.mkv", 426],
  ["interlaced.ts", 320],
  ["100% done %d it's.mkv", 320],
] as const)("%s is %i wide", async ([name, width]) => {
  expect(await transcode(await fixture(name), "thumbnail")).toMatchObject({ width, height: 240 });
});

test("BT.709 and HDR keep their colours", async () => {
  const distance = async (input: string) => distanceFromOrange((await transcode(input, "thumbnail")).path);
  expect(await distance(await make("hd.mp4", orange(), x264))).toBeLessThan(5);
  expect(await distance(await fixture("hlg.mp4"))).toBeLessThan(12);
});

test("a black opening is passed over", async () => {
  const job = await transcode(await make("fade.mp4", flash(2.5, 4), x264), "thumbnail");
  expect(await brightness(job.path)).toBeGreaterThan(250);
});

test("a video that is all black says so", async () => {
  expect((await transcode(await make("dark.mp4", flash(9, 1), x264), "thumbnail")).codes).toEqual([
    "BLACK_FRAME",
  ]);
});

test.for(["mp4", "ts"])("`at` takes the very frame from an .%s, black or not", async (extension) => {
  const input = await make(`flash.${extension}`, flash(2, 3), x264, "-g 250");
  const at = async (at: number) => brightness((await transcode(input, "thumbnail", { at })).path);
  expect(await at(1.98)).toBeLessThan(5);
  expect(await at(2)).toBeGreaterThan(250);
});

test("`at` may be a percentage of the video", async () => {
  const input = await make("half.mp4", flash(1, 2), x264);
  const at = async (at: string) => brightness((await transcode(input, "thumbnail", { at })).path);
  expect(await at("49%")).toBeLessThan(5);
  for (const late of ["50%", "100%"]) expect(await at(late)).toBeGreaterThan(250);
});

test("`at` may lie after the last frame, but not after the end", async () => {
  const input = await make("short-picture.mp4", flash(0.4, 1), tone(3), x264);
  expect(await brightness((await transcode(input, "thumbnail", { at: 2.5 })).path)).toBeGreaterThan(250);
  await expect(transcode(input, "thumbnail", { at: 9 })).rejects.toThrow(
    "at is 9 s, but the input ends at 3 s",
  );
});

test("a photo is scaled", async () => {
  const job = await transcode(await make("photo.jpg", picture(), "-frames:v 1"), "thumbnail", {
    maxHeight: 60,
  });
  expect(job).toMatchObject({ width: 80, height: 60 });
});
