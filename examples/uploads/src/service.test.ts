import assert from "node:assert/strict";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Job } from "ffleet";
import { FakeFleet } from "ffleet/testing";
import { Webhook } from "standardwebhooks";
import { createService } from "./service.js";
import type { Video } from "./videos.js";

const webhookSecret = `whsec_${btoa("a secret for these tests")}`;

async function setUp(context: TestContext) {
  const folder = await mkdtemp(join(tmpdir(), "uploads-"));
  context.after(() => rm(folder, { recursive: true }));
  const fleet = new FakeFleet();
  const app = await createService({ fleet, folder, webhookSecret });
  const post = (url: string, payload = "", headers = {}) =>
    app.inject({ method: "POST", url, payload, headers: { "content-type": "text/plain", ...headers } });

  function upload(durationSeconds: number) {
    fleet.setProbe({
      durationSeconds,
      video: { codec: "h264", width: 1280, height: 720, frameRate: 30, hdr: false },
    });
    return post("/tenants/acme/videos", "a video", { "content-type": "application/octet-stream" });
  }

  function deliver(job: Job, secret = webhookSecret) {
    const [body, now] = [JSON.stringify({ type: `job.${job.state}`, data: job }), new Date()];
    return post("/webhooks", body, {
      "webhook-id": job.id,
      "webhook-timestamp": Math.floor(now.getTime() / 1000),
      "webhook-signature": new Webhook(secret).sign(job.id, now, body),
    });
  }

  const publish = async (id: string, captions = "") =>
    (await post(`/videos/${id}/publish`, captions)).json<Required<Video>>();
  const read = async (id: string) => (await app.inject(`/videos/${id}`)).json<Video>();
  return { fleet, folder, upload, deliver, publish, read };
}

await test("a long upload is refused, and leaves no file and no job", async (context) => {
  const { fleet, folder, upload } = await setUp(context);
  const response = await upload(45 * 60);
  assert.equal(response.statusCode, 422);
  assert.match(response.body, /lasts 45 minutes/);
  assert.deepEqual([await readdir(join(folder, "uploads")), await fleet.jobs()], [[], []]);
});

await test("an upload becomes one job for its tenant, and is ready at that job's webhook", async (context) => {
  const { fleet, upload, deliver, publish, read } = await setUp(context);
  const { id, facts } = (await upload(60)).json<Video>();
  assert.equal(facts.video?.width, 1280);
  const { jobId } = await publish(id, "1\n00:00:01,000 --> 00:00:02,000\nHello\n");
  const [job] = await fleet.jobs({ tenant: "acme" });
  assert.deepEqual(Object.keys(job?.outputs ?? {}), ["stream", "download", "poster", "scrub", "wave"]);

  const done = fleet.succeed(jobId);
  assert.equal((await deliver(done, `whsec_${btoa("another secret")}`)).statusCode, 400);
  assert.equal((await read(id)).state, "processing");
  await deliver(done);
  assert.equal((await read(id)).state, "ready");
});

await test("publishing again adds nothing, and a failure shows its cause", async (context) => {
  const { fleet, upload, deliver, publish } = await setUp(context);
  const { id } = (await upload(60)).json<Video>();
  const { jobId } = await publish(id);
  await deliver(fleet.fail(jobId, "INPUT_OVER_LIMIT", "the input lasts an hour"));
  const again = await publish(id);
  assert.deepEqual([again.jobId, again.state, again.problem], [jobId, "failed", "the input lasts an hour"]);
  assert.equal((await fleet.jobs()).length, 1);
});
