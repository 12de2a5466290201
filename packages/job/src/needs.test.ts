import { expect, test } from "vitest";
import { encodersNeeded, locationsRead, locationsWritten } from "./needs.ts";

test.for([
  ["audio", "/b.mp3", { cover: "art://c.png" }, ["art://c.png"], ["libmp3lame"]],
  ["podcast", "/b.m4a", {}, [], ["aac"]],
  ["web", "/b.mp4", { codec: "av1", pictureFrom: "/hls" }, ["/hls"], ["libsvtav1", "aac"]],
  ["hls", "/b", {}, [], ["libx264", "aac"]],
  ["thumbnail", "/b.jpg", {}, [], ["mjpeg"]],
  ["vp9", "/b.webm", {}, [], []],
] as const)("%s to %s with %j also reads %j, and needs %j", ([preset, output, options, read, encoders]) => {
  const spec = { input: "/a", output, preset, options };
  expect(locationsRead(spec)).toEqual(["/a", ...read]);
  expect(locationsWritten(spec)).toEqual([output]);
  expect(encodersNeeded(spec)).toEqual(encoders);
});
