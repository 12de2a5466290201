import { jobSpec, validate } from "@ffleet/job";
import { addJobs } from "@ffleet/queue";
import { expect, test } from "vitest";
import { badInput, openQueue, someResult } from "../support/queue.ts";
import { encoding, reach } from "../support/rig.ts";
import { startReceiver, startServer } from "../support/server.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";

const outboxKeys = (rig) =>
  Promise.all(["*wants-webhooks", "*:webhooks:*-[0-9]*"].map((keys) => rig.redis.command("keys", keys))).then(
    (all) => all.flat(),
  );

test("each way of ending is told once, signed, with the job as it was, although no server ran meanwhile", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const [first, worker] = await Promise.all([startServer(rig, receiver.env), rig.worker()]);
  await first.kill();

  const running = await rig.fleet.add(rig.paced(300));
  await reach(running, encoding);
  const waiting = await rig.fleet.add(rig.quick());
  const cancelled = [await waiting.cancel(), await running.cancel()];
  const flaky = await rig.fleet.add(
    rig.quick({ input: rig.write("flaky.wav", "no audio"), meta: { é: [] } }),
  );
  await reach(flaky, "failed");
  const [failed] = await rig.fleet.deadLetters.list();
  await rig.fleet.deadLetters.replay({ all: true });
  await reach(flaky, "failed");
  const [failedAgain] = await rig.fleet.deadLetters.list();
  rig.tone("flaky.wav");
  await rig.fleet.deadLetters.replay({ all: true });
  const succeeded = await flaky.wait();
  await worker.kill();

  await Promise.all([startServer(rig, receiver.env), startServer(rig, receiver.env)]);
  await receiver.accepted(flaky.id, "job.succeeded");
  await expect.poll(() => outboxKeys(rig)).toEqual(["{ffleet}:fleet:wants-webhooks"]);
  const told = receiver.calls.map(({ type, timestamp, data }) => ({ type, timestamp, data }));
  expect(told.sort((a, b) => a.timestamp.localeCompare(b.timestamp))).toEqual(
    [...cancelled, failed, failedAgain, succeeded].map((job) => ({
      type: `job.${job.state}`,
      timestamp: job.finishedAt,
      data: job,
    })),
  );
  expect(new Set(receiver.calls.map(({ headers }) => headers["webhook-id"])).size).toBe(5);
});

test("a job with outputs that is added over HTTP is told once, with all its results", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const [api, input] = await Promise.all([startServer(rig, receiver.env), rig.video("a.mkv"), rig.worker()]);
  const outputs = {
    stream: { preset: "hls", output: rig.path("out/hls") },
    poster: { preset: "thumbnail", output: rig.path("out/a.jpg") },
    wave: { preset: "waveform", output: rig.path("out/a.json"), optional: true },
  };
  const { status, body } = await api.post("/v1/jobs", { input, outputs });
  expect(status).toBe(201);
  const { data } = await receiver.accepted(body.id, "job.succeeded");
  expect(Object.keys(data.results)).toEqual(["stream", "poster"]);
  expect(data.result.warnings).toMatchObject([{ code: "OUTPUT_LEFT_OUT" }]);
  expect((await api.get(`/v1/jobs/${body.id}`)).body).toEqual(data);
  await expect.poll(() => outboxKeys(rig)).toEqual(["{ffleet}:fleet:wants-webhooks"]);
  expect(receiver.calls).toHaveLength(1);
});

test("a refusal or a redirect is retried under the same id, and the URL's secrets stay out of the log", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const url = `${receiver.env.FFLEET_WEBHOOK_URL.replace("//", "//me:hush%21@")}?key=hush`;
  const server = await startServer(rig, { ...receiver.env, FFLEET_WEBHOOK_URL: url });
  receiver.answer = 307;
  const { id } = await (await rig.fleet.add(rig.quick())).cancel();
  await server.logged("webhook retried", { problem: "it answered 307" });
  receiver.answer = 200;
  const { headers } = await receiver.accepted(id, "job.cancelled");

  expect(headers.authorization).toBe(`Basic ${btoa("me:hush!")}`);
  for (const call of receiver.calls)
    expect([call.url, call.headers["webhook-id"]]).toEqual(["/hook?key=hush", headers["webhook-id"]]);
  expect((await server.kill()).stdout).not.toContain("hush");
});

test("Retry-After is waited out, and after a 410 webhooks wait for the server's next start", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const server = await startServer(rig, receiver.env);
  const end = async () => (await (await rig.fleet.add(rig.quick())).cancel()).id;
  Object.assign(receiver, { answer: 503, headers: { "retry-after": "600" } });
  const postponed = await end();
  await server.logged("webhook retried");
  receiver.answer = 410;
  const refused = await end();
  await server.logged("webhook abandoned", { problem: "it answered 410" });
  receiver.answer = 200;
  const kept = await end();
  server.signal("SIGTERM");
  await server.ended();
  expect(receiver.calls.map(({ data }) => data.id)).toEqual([postponed, refused]);

  await startServer(rig, receiver.env);
  await receiver.accepted(kept, "job.cancelled");
  expect(receiver.calls.map(({ data }) => data.id)).toEqual([postponed, refused, kept]);
});

test("a 429 holds back the other webhooks, and one that has expired is passed over", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const server = await startServer(rig, receiver.env);
  const end = async () => (await (await rig.fleet.add(rig.quick())).cancel()).id;
  Object.assign(receiver, { answer: 429, headers: { "retry-after": "2" } });
  const before = Date.now();
  const refused = await end();
  await until(async () => (await rig.redis.command("zcard", "{ffleet}:webhooks:delayed")) === 1);
  await rig.redis.command("del", `{ffleet}:webhooks:${refused}-1`);
  receiver.answer = 200;
  const held = await end();
  await receiver.accepted(held, "job.cancelled");
  expect(Date.now() - before).toBeGreaterThanOrEqual(2000);
  await expect.poll(() => rig.redis.command("zcard", "{ffleet}:webhooks:delayed")).toBe(0);
  await expect.poll(() => outboxKeys(rig)).toEqual(["{ffleet}:fleet:wants-webhooks"]);
  expect(receiver.calls.map(({ data }) => data.id)).toEqual([refused, held]);
  expect((await server.kill()).stdout).not.toContain("unexpected error");
});

test("webhooks go on after Redis has been away, and a server stops while it is", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const server = await startServer(rig, receiver.env);
  const tell = async () =>
    receiver.accepted((await (await rig.fleet.add(rig.quick())).cancel()).id, "job.cancelled");
  await tell();
  await rig.redis.stop();
  await rig.redis.start();
  await tell();
  await rig.redis.stop();
  server.signal("SIGTERM");
  expect(await server.ended()).toMatchObject({ exitCode: 0 });
});

test("webhooks are delivered from a Redis that is full", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const [job] = await Promise.all([rig.fleet.add(rig.quick()), startServer(rig, receiver.env)]);
  await rig.redis.command("config", "set", "maxmemory", "1");
  await job.cancel();
  await receiver.accepted(job.id, "job.cancelled");
  await expect.poll(() => outboxKeys(rig)).toEqual(["{ffleet}:fleet:wants-webhooks"]);
});

test("a delivery whose server is killed is made again", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  const server = await startServer(rig, receiver.env);
  receiver.answer = 0;
  const { id } = await (await rig.fleet.add(rig.quick())).cancel();
  await until(() => receiver.calls.length > 0);
  await server.kill();
  // In place of waiting out the dead server's hold on it.
  await rig.redis.command("del", `{ffleet}:webhooks:${receiver.calls[0].headers["webhook-id"]}:lock`);
  receiver.answer = 200;
  await startServer(rig, receiver.env);
  expect((await receiver.accepted(id, "job.cancelled")).headers["webhook-id"]).toBe(
    receiver.calls[0].headers["webhook-id"],
  );
});

test("a job whose holder dies right after ending it is told of, with no worker left", async () => {
  const rig = await useFleet();
  const receiver = await startReceiver(rig);
  await startServer(rig, receiver.env);
  const endings = {
    "job.succeeded": (lease) => lease.succeed(someResult),
    "job.failed": (lease) => lease.fail(badInput),
  };
  for (const [type, end] of Object.entries(endings)) {
    const job = await rig.fleet.add(rig.quick());
    const { store, lease } = openQueue(rig);
    await end(await lease());
    await store.close();
    await receiver.accepted(job.id, type);
  }
});

test("nothing is kept without a webhook URL, and with one what is kept expires", async () => {
  const rig = await useFleet();
  await (await rig.fleet.add(rig.quick())).cancel();
  expect(await outboxKeys(rig)).toEqual([]);

  await rig.worker((await startReceiver(rig)).env);
  await (await rig.fleet.add(rig.quick())).wait();
  await expect.poll(() => outboxKeys(rig)).toHaveLength(2);
  for (const key of [...(await outboxKeys(rig)), ...(await rig.redis.command("keys", "*timeline*"))]) {
    expect(await rig.redis.command("ttl", key)).toBeGreaterThan(0);
  }
});

test("each token's webhooks go to its own receiver, and one that hangs or asks for a pause delays no other", async () => {
  const rig = await useFleet();
  const queue = openQueue(rig);
  async function customer(tenant, answer) {
    const receiver = await startReceiver(rig);
    const { id, webhookSecret } = await rig.fleet.tokens.create({
      tenant,
      folders: ["/"],
      webhook: receiver.url,
    });
    receiver.secrets.set("/hook", webhookSecret);
    async function end(count) {
      const spec = { ...validate(jobSpec, rig.quick({ tenant, groups: [tenant] })), token: id };
      await addJobs(queue.store, Array(count).fill({ spec }));
      return rig.fleet.group(tenant).cancel();
    }
    return Object.assign(receiver, { answer, end });
  }
  const [hanging, busy, sound] = [await customer("a", 0), await customer("b", 429), await customer("c", 200)];
  busy.headers = { "retry-after": "60" };
  const operator = await startReceiver(rig);
  await startServer(rig, operator.env);
  const [[unsent]] = await Promise.all([hanging.end(130), busy.end(1)]);
  await until(() => hanging.calls.length === 16 && busy.calls.length === 1);

  const [{ id }] = await sound.end(1);
  await Promise.all([sound.accepted(id, "job.cancelled"), operator.accepted(id, "job.cancelled")]);
  expect([hanging, busy, sound].map(({ calls }) => calls.length)).toEqual([16, 1, 1]);

  const stored = () => rig.redis.command("hget", `{ffleet}:token-webhooks:${unsent.id}-1`, "data");
  expect(await stored()).toContain("job1.wav");
  await rig.fleet.job(unsent.id).delete();
  expect(await stored()).toBe("{}");
});
