import { expect, test } from "vitest";
import { locate } from "./locations.ts";

const worker = (roots, presets = ["ffmpeg"]) => ({ state: "ready", abilities: { presets }, roots });
const asItIs = (path: string) => path;

test("a named root is found where this machine mounts it, and any other at its own path", () => {
  const workers = [worker([{ name: "media", path: "/mnt/nas" }, { path: "/srv" }])];
  const paths = ["/Volumes/nas/a b.mp4", "/srv/c.mp4"];
  const locationOf = locate(paths, workers, [{ name: "media", path: "/Volumes/nas" }], asItIs);
  expect(paths.map(locationOf)).toEqual(["media://a b.mp4", "/srv/c.mp4"]);
});

test("one worker that offers commands must have every root", () => {
  const workers = [worker([{ path: "/a" }]), worker([{ path: "/b" }]), worker([{ path: "/" }], [])];
  expect(() => locate(["/a/1", "/b/2"], workers, [], asItIs)).toThrow("no one worker");
  expect(() => locate(["/a/1", "/ab/2"], workers, [], asItIs)).toThrow("/ab/2 is outside");
  expect(() => locate(["/a/1"], workers.slice(2), [], asItIs)).toThrow("no worker offers commands");
});
