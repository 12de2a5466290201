import assert from "node:assert/strict";
import { test } from "node:test";
import type { Job } from "ffleet";
import { FakeFleet } from "ffleet/testing";
import { Webhook } from "standardwebhooks";
import { createService } from "./service.js";
import type { Video } from "./videos.js";

const webhookSecret = `whsec_${btoa("a secret for these tests")}`;

async function setUp() {
  const fleet = new FakeFleet();
  const app = await createService({ fleet, folder: "media://acme", webhookSecret, linkExpires: "1h" });
  const post = (url: string, payload = "", headers = {}) =>
    app.inject({ method: "POST", url, payload, headers: { "content-type": "text/plain", ...headers } });

  function upload(durationSeconds: number) {
    fleet.setProbe({
      durationSeconds,
      video: { codec: "h264", width: 1280, height: 720, frameRate: 30, hdr: false },
    });
    return post("/videos", "a video", { "content-type": "application/octet-stream" });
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
  const read = async (id: string) => (await app.inject(`/videos/${id}`)).json<Video & { link?: string }>();
  const remove = (id: string) => app.inject({ method: "DELETE", url: `/videos/${id}` });
  return { fleet, upload, deliver, publish, read, remove };
}

await test("a long upload is refused, and leaves no file and no job", async () => {
  const { fleet, upload } = await setUp();
  const response = await upload(45 * 60);
  assert.equal(response.statusCode, 422);
  assert.match(response.body, /lasts 45 minutes/);
  assert.deepEqual([[...fleet.uploads], await fleet.jobs()], [[], []]);
});

await test("an upload becomes one job, has a link at that job's webhook, and can be deleted", async () => {
  const { fleet, upload, deliver, publish, read, remove } = await setUp();
  const { id, facts } = (await upload(60)).json<Video>();
  assert.equal(facts.video?.width, 1280);
  const { jobId } = await publish(id, "1\n00:00:01,000 --> 00:00:02,000\nHello\n");
  const [job] = await fleet.jobs();
  assert.deepEqual(Object.keys(job?.outputs ?? {}), ["stream", "download", "poster", "scrub", "wave"]);

  const done = fleet.succeed(jobId);
  assert.equal((await deliver(done, `whsec_${btoa("another secret")}`)).statusCode, 400);
  assert.equal((await read(id)).state, "processing");
  await deliver(done);
  assert.match((await read(id)).link ?? "", /^https:.*\/$/);

  await remove(id);
  assert.deepEqual([[...fleet.uploads], await fleet.jobs()], [[], []]);
});

await test("publishing again adds nothing, and a failure shows its cause", async () => {
  const { fleet, upload, deliver, publish } = await setUp();
  const { id } = (await upload(60)).json<Video>();
  const { jobId } = await publish(id);
  await deliver(fleet.fail(jobId, "INPUT_OVER_LIMIT", "the input lasts an hour"));
  const again = await publish(id);
  assert.deepEqual([again.jobId, again.state, again.problem], [jobId, "failed", "the input lasts an hour"]);
  assert.equal((await fleet.jobs()).length, 1);
});
