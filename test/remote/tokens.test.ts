import { readFileSync } from "node:fs";
import { Fleet } from "@ffleet/sdk";
import { expect, test } from "vitest";
import { startServer } from "../support/server.ts";
import { startSite } from "../support/tls.ts";
import { useFleet } from "../support/use-rig.ts";
import { WebFiles } from "../support/web-files.ts";
import { useBucket } from "./support.ts";

test("a token's folders bind keys and redirects, and a delete leaves nothing of its outputs in a bucket", async (context) => {
  const [bucket, rig, web] = [await useBucket(context), await useFleet(), new WebFiles()];
  for (const tenant of ["acme", "beta"])
    web.files.set(`/${tenant}/a.wav`, { data: readFileSync(rig.tone("a.wav")) });
  const site = await startSite(rig, context, (request, response) => {
    const [, tenant] = /^\/acme\/to-(\w+)/.exec(request.url) ?? [];
    if (tenant) response.writeHead(302, { location: `/${tenant}/a.wav` }).end();
    else web.answer(request, response);
  });
  const roots = { ...bucket.env, FFLEET_ROOTS: `media=${bucket.url()},${site}` };
  const [api, video] = await Promise.all([
    startServer(rig),
    rig.video("v.mkv", 1, "64x64"),
    rig.worker(roots),
  ]);
  const { token } = await rig.fleet.tokens.create({
    tenant: "acme",
    folders: ["media://acme", `${site}/acme`],
  });
  const fleet = new Fleet({ url: api.url, token });
  rig.defer(() => fleet.close());

  await fleet.probe(`${site}/acme/to-acme`);
  await expect(fleet.probe(`${site}/acme/to-beta`)).rejects.toMatchObject({ code: "OUTSIDE_ROOTS" });
  for (const input of [
    `${site}/acme/%2e%2e/beta/a.wav`,
    `${site}/acme/..%2fbeta/a.wav`,
    bucket.url("beta/v.mkv"),
  ])
    await expect(fleet.probe(input)).rejects.toMatchObject({ code: "FORBIDDEN" });

  await bucket.put("acme/v.mkv", readFileSync(video));
  const outputs = {
    stream: { preset: "hls", output: "media://acme/hls" },
    poster: { preset: "thumbnail", output: "media://acme/a.jpg" },
  };
  const job = await fleet.add({ input: "media://acme/v.mkv", outputs });
  await job.wait();
  await bucket.put("acme/hls/notes.txt", "someone's notes");
  expect((await job.delete({ outputs: true })).deletedOutputs).toHaveLength(2);
  await expect.poll(() => bucket.keys("acme/")).toEqual(["acme/hls/notes.txt", "acme/v.mkv"]);
});
