import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { encoding, Rig, reach } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";

// One fleet serves the whole file. Its worker is paused for background jobs, so those wait.
const rig = new Rig();
let api;
let document;

beforeAll(async () => {
  await rig.redis.start();
  await rig.fleet.pause({ priority: "background" });
  [api] = await Promise.all([startServer(rig), rig.worker()]);
  document = (await api.get("/openapi.json")).body;
});
afterAll(() => rig.close());

const waiting = (fields = {}) => rig.quick({ priority: "background", ...fields });
const problem = (status, code, message = /./) => ({
  status,
  body: { error: { code, message: expect.stringMatching(message) } },
});

/** The OpenAPI document's own schema of that name. It refuses fields that it does not list. */
function documented(name) {
  const $defs = JSON.parse(
    JSON.stringify(document.components.schemas).replaceAll("#/components/schemas/", "#/$defs/"),
  );
  return z.fromJSONSchema({ $defs, $ref: `#/$defs/${name}` });
}

test("a job is added, followed by events, and shown as the SDK and the OpenAPI document show it", async () => {
  const request = rig.paced(1, { meta: { episode: 1 } });
  const { status, body: added } = await api.post("/v1/jobs", request);
  expect([status, added.created]).toEqual([201, true]);

  const response = await api.send(`/v1/jobs/${added.id}/events`);
  expect(response.headers.get("content-type")).toMatch("text/event-stream");
  const events = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));
  expect(events.map(({ state }) => state)).toContain("running");
  expect(events.at(-1)).toMatchObject({ state: "succeeded", meta: { episode: 1 } });
  expect(existsSync(request.output)).toBe(true);
  expect((await api.get(`/v1/jobs/${added.id}`)).body).toEqual(await rig.fleet.job(added.id).status());
  for (const event of events) documented("Job").parse(event);
  documented("Worker").parse((await api.get("/v1/workers")).body.items[0]);

  const again = await api.send(`/v1/jobs/${added.id}/events`, { headers: { "last-event-id": "ended" } });
  expect(again.status).toBe(204);
});

test("the OpenAPI document types each preset's options", () => {
  const request = { input: "/a.wav", output: "/a.m4a", preset: "podcast", options: { loudness: -16 } };
  expect(documented("JobRequestInput").safeParse(request).success).toBe(true);
  expect(documented("JobRequestInput").safeParse({ ...request, options: { crf: 20 } }).success).toBe(false);
});

test("force makes an output again, and is in the OpenAPI document", async () => {
  const request = rig.quick();
  const actions = [];
  for (const more of [{}, {}, { force: true }]) {
    const { body } = await api.post("/v1/jobs", { ...request, ...more });
    actions.push((await rig.fleet.job(body.id).wait()).result.action);
  }
  expect(actions).toEqual(["transcode", "skip", "transcode"]);
  expect(documented("JobRequestInput").safeParse({ ...request, force: true }).success).toBe(true);
});

test("a key returns the unfinished job, keeps its priority unless asked, and conflicts on other work", async () => {
  const { priority: _, ...request } = waiting({ key: "k" });
  const first = await api.post("/v1/jobs", { ...request, priority: "background" });
  expect(await api.post("/v1/jobs", request)).toMatchObject({
    status: 200,
    body: {
      id: first.body.id,
      created: false,
      priority: "background",
      waitingReason: "background jobs are paused",
    },
  });
  expect(await api.post("/v1/jobs", waiting({ key: "k" }))).toEqual(problem(409, "KEY_CONFLICT"));
});

test("a job that only a worker's own pause holds up says so", async () => {
  const scope = { worker: (await rig.fleet.workers())[0].name, priority: "low" };
  await api.post("/v1/pause", scope);
  const { body } = await api.post("/v1/jobs", rig.quick({ priority: "low" }));
  expect(body.waitingReason).toBe("low jobs are paused on every ready worker");
  await api.post("/v1/resume", scope);
  await rig.fleet.job(body.id).wait();
});

test("a batch answers item by item, and lists come in pages", async () => {
  const group = "season 3/é?";
  const jobs = Array.from({ length: 5 }, () => waiting({ groups: [group] }));
  const { body } = await api.post("/v1/jobs/batch", {
    jobs: [jobs[0], { preset: "audio" }, null, ...jobs.slice(1)],
  });
  expect(body.items.map(({ ok, error }) => ok || error.code)).toEqual([
    true,
    "INVALID_JOB",
    "INVALID_JOB",
    true,
    true,
    true,
    true,
  ]);

  const pages = [];
  for (let cursor = "0"; cursor !== null; ) {
    const page = await api.get(`/v1/jobs?${new URLSearchParams({ group, limit: "2", cursor }).toString()}`);
    pages.push(page.body.items.map(({ input }) => input));
    cursor = page.body.nextCursor;
  }
  expect(pages.map(({ length }) => length)).toEqual([2, 2, 1]);
  expect(pages.flat()).toEqual(jobs.map(({ input }) => input));

  const path = `/v1/groups/${encodeURIComponent(group)}`;
  expect((await api.post(`${path}/cancel`)).body.items).toHaveLength(5);
  expect((await api.get(path)).body).toMatchObject({ total: 5, counts: { cancelled: 5 }, progress: 1 });
});

test("jobs and groups are promoted, and a running job is cancelled", async () => {
  const [long, member] = [
    await rig.fleet.add(rig.paced(300, { priority: "background" })),
    await rig.fleet.add(waiting({ groups: ["g"] })),
  ];
  expect((await api.post(`/v1/jobs/${long.id}/promote`, { priority: "high" })).body.priority).toBe("high");
  await reach(long, encoding);
  expect((await api.post(`/v1/jobs/${long.id}/cancel`)).body.state).toBe("cancelled");
  await api.post("/v1/groups/g/promote", { priority: "urgent" });
  expect((await member.wait()).priority).toBe("urgent");
});

test("dead letters are summarised, replayed and purged, but never all of them by a slip", async () => {
  const add = (name) => rig.fleet.add(rig.quick({ input: rig.write(name, "no audio"), groups: ["bad"] }));
  const [mended, hopeless] = [await add("mended.wav"), await add("hopeless.wav")];
  await rig.fleet.group("bad").wait();
  expect((await api.get("/v1/dead-letters/summary")).body.items).toMatchObject([
    { code: "INPUT_UNREADABLE", count: 2 },
  ]);
  expect(await api.post("/v1/dead-letters/purge")).toEqual(problem(400, "INVALID_JOB"));

  rig.tone("mended.wav");
  await api.post("/v1/dead-letters/replay", { ids: [mended.id] });
  await mended.wait();
  expect((await api.get("/v1/dead-letters?since=1h&group=bad")).body.items).toMatchObject([
    { id: hopeless.id },
  ]);
  await api.post("/v1/dead-letters/purge", { code: "INPUT_UNREADABLE" });
  expect(await api.get(`/v1/jobs/${hopeless.id}`)).toEqual(problem(404, "JOB_NOT_FOUND"));
});

test("every error carries a code and names its cause", async () => {
  const raw = async (body, type) => {
    const response = await api.send("/v1/jobs", { method: "POST", headers: { "content-type": type }, body });
    return { status: response.status, body: await response.json() };
  };
  expect(await api.post("/v1/jobs", waiting({ preset: "podcats" }))).toEqual(
    problem(400, "INVALID_JOB", /did you mean podcast/),
  );
  expect(await api.post("/v1/jobs")).toEqual(problem(400, "INVALID_JOB"));
  expect(await api.get("/v1/jobs?stat=failed")).toEqual(problem(400, "INVALID_JOB", /did you mean state/));
  expect(await api.get("/v1/jobs?limit=5000")).toEqual(problem(400, "INVALID_JOB", /limit/));
  expect(await api.get("/v1/jobs?limit=ten")).toEqual(problem(400, "INVALID_JOB", /limit.*"ten"/));
  const emptyForm = { method: "POST", body: new URLSearchParams() };
  expect((await api.send("/v1/groups/none/cancel", emptyForm)).status).toBe(200);
  expect(await api.post("/v1/jobs/x/promote", { priority: "now" })).toEqual(
    problem(400, "INVALID_JOB", /priority/),
  );
  expect(await api.get("/v1/jobs/x/events")).toEqual(problem(404, "JOB_NOT_FOUND"));
  expect(await api.get("/v1/groups/100%")).toEqual(problem(400, "INVALID_JOB"));
  expect(await api.get("/v2")).toEqual(problem(404, "NOT_FOUND"));
  expect(await raw("{", "application/json")).toEqual(problem(400, "INVALID_JOB", /JSON/));
  expect(await raw("{}", "text/plain")).toEqual(problem(415, "INVALID_JOB", /application\/json/));
  expect(await raw(" ".repeat(2 ** 20 + 1), "application/json")).toEqual(problem(413, "TOO_LARGE", /1MB/));

  const tooMany = Array(1001).fill(waiting({ groups: ["too many"] }));
  expect(await api.post("/v1/jobs/batch", tooMany)).toEqual(problem(413, "TOO_LARGE", /1000/));
  expect(await rig.fleet.jobs({ group: "too many" })).toEqual([]);
});

test("a browser's login holds no token, and acts only from the fleet's own origin", async () => {
  const login = await fetch(`${api.url}/?token=${token}`, { redirect: "manual" });
  const setCookies = login.headers.getSetCookie();
  expect(setCookies[0]).toMatch(/HttpOnly/);
  expect(setCookies.join()).not.toContain(token);
  const halves = setCookies.map((text) => text.split(";")[0]);
  const cookie = halves.join("; ");
  const resume = async (headers) =>
    (
      await fetch(`${api.url}/v1/resume`, {
        method: "POST",
        body: '{"priority":"low"}',
        headers: { cookie, "content-type": "application/json", ...headers },
      })
    ).status;

  expect(await resume({ origin: api.url })).toBe(200);
  expect(await resume({ origin: "https://proxy.example", "sec-fetch-site": "same-origin" })).toBe(200);
  for (const headers of [
    {},
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { "sec-fetch-site": "same-site" },
  ]) {
    expect(await resume(headers)).toBe(403);
  }
  for (const other of [cookie.replace(/=\d/, "=9"), `${cookie}0`, ...halves])
    expect(await resume({ origin: api.url, cookie: other })).toBe(401);
});

test("50 clients that add and poll at once get no error and lose no job", async () => {
  const request = waiting({ groups: ["crowd"] });
  const ids = await Promise.all(
    Array.from({ length: 50 }, async () => {
      const own = [];
      while (own.length < 10) {
        const added = await api.post("/v1/jobs", request);
        expect([added.status, (await api.get(`/v1/jobs/${added.body.id}`)).status]).toEqual([201, 200]);
        own.push(added.body.id);
      }
      return own;
    }),
  );
  expect(new Set((await rig.fleet.jobs({ group: "crowd" })).map(({ id }) => id))).toEqual(
    new Set(ids.flat()),
  );
  expect((await api.get("/v1/queues")).body.items.at(-1)).toMatchObject({ paused: true, waiting: 501 });
});

test("the server says so while Redis is away, recovers, and stops although a stream is open", async () => {
  await rig.redis.stop("SIGTERM");
  const [jobs, health, metrics, board] = await Promise.all([
    api.get("/v1/jobs"),
    api.get("/healthz"),
    api.send("/metrics"),
    api.send("/queues/api/queues"),
  ]);
  expect(jobs).toEqual(problem(503, "REDIS_UNREACHABLE"));
  expect(health).toEqual({ status: 503, body: { status: "unavailable" } });
  expect(await metrics.text()).toMatch(/^ffleet_redis_up 0$/m);
  expect(board.ok).toBe(false);

  await rig.redis.start();
  const { body } = await api.post("/v1/jobs", waiting());
  expect((await api.send("/queues/api/queues")).status).toBe(200);
  const stream = await api.send(`/v1/jobs/${body.id}/events`);
  api.signal("SIGTERM");
  expect(await stream.text()).toContain('"state":"waiting"');
  expect(await api.ended()).toMatchObject({ exitCode: 0, stderr: "" });
});
