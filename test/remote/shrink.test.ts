import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useFleet } from "../support/use-rig.ts";
import { useBucket } from "./support.ts";

test("in a bucket, a file is never replaced, and one that is kept is remembered", async (context) => {
  const [bucket, rig] = [await useBucket(context), await useFleet()];
  await bucket.put("v.mkv", readFileSync(await rig.video("v.mkv", 1, "64x64")));
  await rig.worker({ ...bucket.env, FFLEET_ROOTS: `media=${bucket.url()}` });
  const shrink = async (fields) =>
    (await rig.fleet.add({ preset: "shrink", input: "media://v.mkv", ...fields })).wait();

  expect((await shrink({ replace: true })).result).toMatchObject({
    action: "keep",
    reason: expect.stringContaining("not a local file"),
  });
  const request = { output: "media://small/v.mkv", options: { minSaving: 0.99 } };
  const [first, second] = [await shrink(request), await shrink(request)];
  expect(first.result).toMatchObject({
    action: "keep",
    reason: "at high quality it would save less than 99%",
  });
  expect([second.result, second.usage.cpuSeconds]).toEqual([first.result, 0]);
});
