import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { useRig } from "../support/use-rig.ts";

test("the demo replaces none of its user's files, and works again in its own folder", async () => {
  const rig = useRig();
  const clips = [rig.tone("clips/interview.wav", 1)];
  for (const name of ["holiday", "birthday", "upload"])
    clips.push(await rig.video(`clips/${name}.avi`, 0.2, "64x48"));
  const before = clips.map((path) => readFileSync(path, "base64"));
  const theirs = rig.write("out/holiday.mp4", "precious");
  async function demo() {
    await rig.cli(["demo", "."]);
    return statSync(rig.path("out/birthday.mp4")).mtimeMs;
  }
  expect(await demo()).toBeLessThan(await demo());
  expect(clips.map((path) => readFileSync(path, "base64"))).toEqual(before);
  expect(readFileSync(theirs, "utf8")).toBe("precious");
});
