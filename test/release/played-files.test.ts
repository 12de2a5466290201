import { expect, test } from "vitest";
import { useLibrary } from "../library/support.ts";

test("the stream and finish jobs that play queued in earlier releases outlast a scan, and make the MP4", async () => {
  const { rig, library, folder, add, drained } = await useLibrary();
  await add("Film.mkv");
  await library.scan(folder);
  const [{ id, key, input, output, groups, meta }] = await rig.fleet.jobs();
  await rig.fleet.job(id).cancel();
  const addStep = (step, fields) =>
    rig.fleet.add({ input, groups, key: key.replace(/convert$/, step), meta: { ...meta, step }, ...fields });
  const pictureFrom = rig.path("converted/.streams", key.split("/")[1]);
  const options = { heights: [16_384], progressive: true };
  const stream = await addStep("stream", { preset: "hls", output: pictureFrom, options });
  const finish = await addStep("finish", {
    preset: "web",
    output,
    options: { pictureFrom },
    after: stream.id,
  });

  expect((await library.scan(folder)).queued).toEqual([]);
  await rig.worker();
  await drained();
  expect(await finish.status()).toMatchObject({ state: "succeeded" });
  expect(await library.scan(folder)).toMatchObject({ queued: [], counts: { converted: 1 } });
});
