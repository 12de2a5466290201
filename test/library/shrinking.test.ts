import { readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useLibrary } from "./support.ts";

test("a shrunk video keeps its MP4, and the fingerprint by which viewers keep their place, also when renamed or restored", async () => {
  const { rig, library, folder, out, drained } = await useLibrary();
  const inputs = [await rig.video("videos/A.mkv", 1, "64x64"), await rig.video("videos/B.avi", 1.2, "64x64")];
  await Promise.all([rig.worker(), library.scan(folder)]);
  await drained();
  const inodes = () =>
    readdirSync(out)
      .filter((name) => name.endsWith(".mp4"))
      .sort()
      .map((name) => statSync(join(out, name)).ino);
  const marks = async () => {
    const [a, b] = (await library.list()).items.toSorted((a, b) => a.title.localeCompare(b.title));
    return [a.fingerprint, b.fingerprint];
  };
  const before = [inodes(), await marks()];

  const options = { speed: "ultrafast", quality: "low", minSaving: 0 } as const;
  for (const input of inputs)
    await (await rig.fleet.add({ preset: "shrink", input, options, replace: true })).wait();
  expect(readdirSync(join(folder, ".ffleet/originals"))).toHaveLength(2);
  async function expectAllKept() {
    expect(await library.scan(folder, { prune: true })).toMatchObject({
      queued: [],
      removals: [],
      counts: { converted: 2 },
    });
    expect([inodes(), await marks()]).toEqual(before);
  }
  await expectAllKept();

  renameSync(inputs[0], join(folder, "A x265.mkv"));
  await rig.cli(["originals", "restore", inputs[1]]);
  expect(readdirSync(join(folder, ".ffleet/originals"))).toHaveLength(1);
  await expectAllKept();
});
