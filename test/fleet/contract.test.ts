import { Readable } from "node:stream";
import { hasEnded } from "@ffleet/job";
import { Fleet } from "@ffleet/sdk";
import { FakeFleet } from "@ffleet/sdk/testing";
import { readSettings } from "@ffleet/settings";
import { pino } from "pino";
import { Registry } from "prom-client";
import { describe, expect, test, vi } from "vitest";
import { startServer } from "../../apps/server/src/index.ts";
import { freePort } from "../support/ports.ts";
import { openQueue, someResult } from "../support/queue.ts";
import { reach } from "../support/rig.ts";
import { token } from "../support/server.ts";
import { useFleet } from "../support/use-rig.ts";

// One suite for the three drivers, so that none can drift.

/** The real queue, with a test in its workers' place. */
async function real(connect = async (rig) => rig.fleet) {
  const rig = await useFleet();
  const { lease } = openQueue(rig);
  const held = new Map();
  async function hold(id) {
    const others = [];
    while (!held.has(id)) {
      const next = await lease();
      if (next.id === id) held.set(id, next);
      else others.push(next);
    }
    for (const other of others) await other.handBack("not its turn");
    return held.get(id);
  }
  const end = (id, how) =>
    hold(id)
      .then(how)
      .finally(() => held.delete(id));
  return {
    fleet: await connect(rig),
    progress: async (id, fraction) => {
      (await hold(id)).report({ progress: fraction * 100 });
      await reach(rig.fleet.job(id), ({ progress }) => progress === fraction);
    },
    succeed: (id, { bytes = 1 } = {}) =>
      end(id, (each) => each.succeed({ ...someResult, bytes }, { outputBytes: bytes })),
    fail: (id, code) => end(id, (each) => each.fail({ code, message: "it failed" })),
  };
}

async function byServer(rig) {
  const settings = readSettings({ FFLEET_ROOTS: `media=${rig.root}` }, [rig.env]);
  const server = await startServer({
    settings,
    token,
    log: pino({ level: "silent" }),
    registry: new Registry(),
  });
  const fleet = new Fleet({ url: server.url, token });
  rig.defer(() => fleet.close().then(() => server.close()));
  return fleet;
}

async function fake() {
  const fleet = new FakeFleet({ presets: [{ name: "paced", extension: "wav" }] });
  return {
    fleet,
    progress: async (id, fraction) => fleet.progress(id, fraction),
    succeed: async (id, result) => fleet.succeed(id, result),
    fail: async (id, code) => fleet.fail(id, code),
  };
}

const request = (name, more = {}) => ({
  input: `/in/${name}.wav`,
  output: `/out/${name}.m4a`,
  preset: "audio",
  ...more,
});
const idsOf = (jobs) => jobs.map(({ id }) => id);

describe.each([
  ["Fleet", real],
  ["Fleet over HTTP", () => real(byServer)],
  ["FakeFleet", fake],
])("%s", (_, open) => {
  test("refuses bad requests, each by itself", async () => {
    const { fleet } = await open();
    const outcomes = await fleet.addMany([
      request("a", { options: { bitrat: "96k" } }),
      request("b", { input: "b.wav" }),
      request("c", { preset: "nvenc" }),
      request("d", { once: true }),
      request("e", { limits: { maxBytes: "lots" } }),
      request("f", { preset: "paced", output: "/out/f.wav" }),
    ]);
    expect(outcomes.map(({ error }) => error?.code)).toEqual([...Array(5).fill("INVALID_JOB"), undefined]);
    await expect(fleet.probe("b.wav")).rejects.toMatchObject({ code: "INVALID_JOB" });
    await expect(fleet.job("0123456789abcdef").status()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
    await expect(fleet.drain("nobody")).rejects.toThrow("unknown worker");
  });

  test("shows a job as it waits, runs and succeeds, without its signature", async () => {
    const { fleet, progress, succeed } = await open();
    const asked = request("a", { tenant: "acme", groups: ["g"], meta: { n: 1 } });
    const job = await fleet.add({ ...asked, input: "https://a.example/a.wav?sig=SECRET" });
    expect(await job.status()).toEqual({
      ...asked,
      id: expect.stringMatching(/^[\da-f]{16}$/),
      input: "https://a.example/a.wav",
      state: "waiting",
      waitingReason: "no worker is running",
      priority: "normal",
      options: {},
      progress: 0,
      attempts: 0,
      preemptions: 0,
      usage: { cpuSeconds: 0, inputSeconds: 0, inputBytes: 0, outputBytes: 0 },
      createdAt: expect.any(String),
    });
    const done = job.wait();
    await progress(job.id, 0.5);
    expect(await fleet.group("g").status()).toMatchObject({
      total: 1,
      progress: 0.5,
      counts: { running: 1 },
    });
    await succeed(job.id, { bytes: 7 });
    expect(await done).toMatchObject({ state: "succeeded", progress: 1, attempts: 1, result: { bytes: 7 } });
    expect(await job.cancel()).toMatchObject({ state: "succeeded" });
    expect(await fleet.tenants()).toMatchObject([{ name: "acme", waiting: 0, usage: [{ outputBytes: 7 }] }]);
  });

  test("gives an unfinished job back by its key, and with once an ended one", async () => {
    const { fleet, succeed } = await open();
    const keyed = request("a", { key: "k" });
    const { id } = await fleet.add(keyed);
    expect(await fleet.add({ ...keyed, priority: "high" })).toMatchObject({ id, created: false });
    expect((await fleet.job(id).status()).priority).toBe("high");
    await expect(fleet.add({ ...keyed, tenant: "other" })).rejects.toMatchObject({ code: "KEY_CONFLICT" });
    await succeed(id);

    const again = await fleet.add({ ...keyed, once: true });
    expect([again.id, again.created, (await again.wait()).state]).toEqual([id, false, "succeeded"]);
    await expect(fleet.add(request("b", { key: "k", once: true }))).rejects.toMatchObject({
      code: "KEY_CONFLICT",
    });
    expect((await fleet.add(keyed)).created).toBe(true);
  });

  test("keeps dead letters, which take the jobs after them down and bring them back", async () => {
    const { fleet, succeed, fail } = await open();
    const [first, other] = [await fleet.add(request("a")), await fleet.add(request("b", { key: "b" }))];
    const second = await fleet.add(request("c", { after: first.id }));
    await fail(first.id, "INPUT_UNREADABLE");
    await fail(other.id, "INPUT_OVER_LIMIT");
    await expect(first.wait()).rejects.toMatchObject({ name: "FleetError", code: "INPUT_UNREADABLE" });
    await expect(second.wait()).rejects.toMatchObject({ code: "CANCELLED" });
    expect(await fleet.deadLetters.summary({ since: "1h" })).toHaveLength(2);

    expect(idsOf(await fleet.deadLetters.purge({ code: "INPUT_OVER_LIMIT" }))).toEqual([other.id]);
    expect((await fleet.add(request("b", { key: "b", once: true }))).created).toBe(true);
    expect(await fleet.deadLetters.replay({ all: true })).toMatchObject([
      { id: first.id, state: "waiting", attempts: 0 },
    ]);
    expect((await second.status()).waitingReason).toBe(`waiting for job ${first.id} to succeed`);
    for (const { id } of [first, second]) await succeed(id);
    expect((await second.wait()).state).toBe("succeeded");
  });

  test("holds a job until all that it comes after have succeeded, and says where each output is", async () => {
    const { fleet, succeed, fail } = await open();
    const [a, b, c] = [
      await fleet.add(request("a")),
      await fleet.add(request("b")),
      await fleet.add(request("c")),
    ];
    const last = await fleet.add(request("d", { after: [c.id, a.id, b.id] }));
    await succeed(a.id);
    for (const { id } of [b, c]) await fail(id, "INPUT_UNREADABLE");
    await expect(last.wait()).rejects.toMatchObject({
      code: "CANCELLED",
      message: expect.stringContaining(b.id),
    });
    await fleet.deadLetters.replay({ ids: [b.id] });
    expect((await last.status()).state).toBe("cancelled");
    await fleet.deadLetters.replay({ ids: [c.id] });
    await succeed(b.id);
    expect((await last.status()).waitingReason).toBe(`waiting for job ${c.id} to succeed`);
    for (const { id } of [c, last]) await succeed(id);
    expect((await last.wait()).result.output).toBe(request("d").output);
  });

  test("lists, promotes and cancels by filter and by group", async () => {
    const { fleet } = await open();
    const added = await fleet.addMany(
      ["Ep-1", "Ep-2", "trailer"].map((name, n) => request(name, { groups: [`g${n % 2}`] })),
    );
    const ids = added.map(({ job }) => job.id);
    const { items, nextCursor } = await fleet.jobs().page({ limit: 2 });
    expect(idsOf([...items, ...(await fleet.jobs().page({ cursor: nextCursor })).items])).toEqual(ids);
    expect(idsOf(await fleet.jobs({ search: "ep-", group: "g0" }))).toEqual([ids[0]]);

    await fleet.job(ids[0]).focus([90]);
    await expect(fleet.job(ids[0]).focus([-1])).rejects.toMatchObject({ code: "INVALID_JOB" });
    await expect(fleet.job("0".repeat(16)).focus([])).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });

    await fleet.group("g0").promote("low");
    expect(idsOf(await fleet.jobs({ priority: "low" }))).toEqual([ids[0], ids[2]]);
    const waiting = fleet.group("g0").wait();
    await fleet.group("g0").cancel();
    expect((await waiting).map(hasEnded)).toEqual([true, true]);
    expect(idsOf(await fleet.jobs({ state: "waiting" }))).toEqual([ids[1]]);
  });

  test("keeps pauses and tenants' settings", async () => {
    const { fleet } = await open();
    await fleet.pause({ priority: "low" });
    await fleet.pause({ tenant: "acme", priority: "high" });
    await fleet.tenant("acme").set({ weight: 2, maxCores: 4 });
    const counts = { waiting: 0, running: 0, suspended: 0, cores: 0, usage: [] };
    expect(await fleet.tenant("acme").set({ maxCores: null })).toEqual({
      name: "acme",
      weight: 2,
      paused: ["high"],
      ...counts,
    });
    expect(await fleet.paused()).toEqual(["low"]);
    await fleet.resume();
    expect([await fleet.paused(), (await fleet.tenant("acme").status()).paused]).toEqual([[], []]);
  });

  test("a deleted job is gone, however it stood, and its key is free", async () => {
    const { fleet, succeed } = await open();
    const asked = request("a", { key: "k", groups: ["g"] });
    await succeed((await fleet.add(asked)).id);
    const done = await fleet.add(asked);
    await succeed(done.id);
    expect(await done.delete()).toMatchObject({ id: done.id, state: "succeeded", deletedOutputs: [] });
    const waiting = await fleet.add({ ...asked, once: true });
    expect(waiting.created).toBe(true);
    expect(await waiting.delete({ outputs: true })).toMatchObject({ state: "cancelled", deletedOutputs: [] });
    for (const call of [done.status, waiting.delete])
      await expect(call()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
    expect((await fleet.group("g").status()).total).toBe(1);
  });

  test("a delete spares the file that has replaced a job's input, even under another name", async () => {
    const { fleet, succeed } = await open();
    const job = await fleet.add({ input: "/film.avi", preset: "shrink", replace: true });
    await succeed(job.id);
    expect(await job.delete({ outputs: true })).toMatchObject({ output: "/film.mkv", deletedOutputs: [] });
  });

  test("tokens are created, listed without their secrets, and revoked", async () => {
    const { tokens } = (await open()).fleet;
    const rights = { tenant: "acme", folders: ["media://acme"], webhook: "https://acme.example/hook" };
    const { id, token, webhookSecret } = await tokens.create(rights);
    expect([token, webhookSecret]).toEqual([expect.stringContaining(id), expect.stringMatching(/^whsec_/)]);
    const listed = { id, ...rights, maxPriority: "normal", commands: false, createdAt: expect.any(String) };
    expect(await tokens.list()).toEqual([listed]);
    await expect(tokens.revoke(token)).rejects.toThrow(/^id: expected a token's id[^_]*$/);
    expect(await tokens.revoke(id)).toEqual(listed);
    await expect(tokens.revoke(id)).rejects.toMatchObject({ code: "TOKEN_NOT_FOUND" });

    const viewer = await tokens.create({ viewer: true, label: "Den" });
    expect(await tokens.list()).toMatchObject([{ id: viewer.id, viewer: true, label: "Den" }]);
    for (const bad of [
      { folders: [] },
      { folders: ["media://a/../b"] },
      { viewer: true },
      { webhook: "ftp://a" },
    ])
      await expect(tokens.create({ ...rights, ...bad })).rejects.toMatchObject({ code: "INVALID_JOB" });
  });
});

test.for([
  ["Fleet over HTTP", () => real(byServer)],
  ["FakeFleet", fake],
])("%s uploads, links and deletes files", async ([, open]) => {
  const { fleet } = await open();
  const location = "media://in/a b.wav";
  const upload = (text, more = {}) =>
    fleet.upload(Readable.from(Buffer.from(text)), location, { bytes: text.length, ...more });
  await expect(upload("abc", { bytes: 4 })).rejects.toMatchObject({ code: "INPUT_CHANGED" });
  await expect(fleet.link(location)).rejects.toMatchObject({ code: "INPUT_NOT_FOUND" });
  expect(await upload("")).toEqual({ location, bytes: 0 });
  await expect(upload("abc")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(await upload("abc", { overwrite: true })).toEqual({ location, bytes: 3 });
  expect(await fleet.link(location, { expires: "5m" })).toMatch(/\/links\/[\w-]+\/a%20b\.wav$/);
  expect(await fleet.link("media://in/")).toMatch(/\/links\/[\w-]+\/$/);
  await fleet.deleteFile(location);
  await expect(fleet.deleteFile(location)).rejects.toMatchObject({ code: "INPUT_NOT_FOUND" });
  await expect(fleet.upload("/no/such/file", location)).rejects.toMatchObject({ code: "INPUT_NOT_FOUND" });
  await expect(fleet.link("media://")).rejects.toMatchObject({ code: "INVALID_JOB" });
  await expect(fleet.link(location, { expires: "soon" })).rejects.toMatchObject({ code: "INVALID_JOB" });
});

test("a Fleet never falls back to more rights than it was given, and names a server that is away", async () => {
  for (const options of [
    { token },
    { url: "http://127.0.0.1", token: undefined },
    { url: "http://127.0.0.1", token, redis: "/a.sock" },
    { url: "http://127.0.0.1", token, prefix: "other" },
  ])
    expect(() => new Fleet(options)).toThrow(expect.objectContaining({ code: "INVALID_SETTINGS" }));
  const away = new Fleet({ url: `http://127.0.0.1:${await freePort()}`, token });
  await expect(away.add(request("a"))).rejects.toMatchObject({ code: "SERVER_UNREACHABLE" });
});

test("a Fleet that is given a prefix keeps to Redis, whatever server the environment names", async ({
  onTestFinished,
}) => {
  const [rig, url] = [await useFleet(), `http://127.0.0.1:${await freePort()}`];
  const env = { FFLEET_URL: url, FFLEET_TOKEN: token, FFLEET_REDIS_URL: rig.redis.socket };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const fleet = new Fleet({ prefix: "other" });
  vi.unstubAllEnvs();
  onTestFinished(() => fleet.close());
  expect(await fleet.jobs()).toEqual([]);
});

test("the fake starts no timer, and gives each output a result with the facts that its type promises", async ({
  onTestFinished,
}) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const fleet = new FakeFleet();
  const outputs = {
    stream: { preset: "hls", output: "/hls" },
    poster: { preset: "thumbnail", output: "/a.jpg" },
  };
  const job = await fleet.add({ input: "/a.mov", outputs });
  const done = job.wait();
  fleet.succeed(job.id, { results: { poster: { width: 64 } } });
  expect(vi.getTimerCount()).toBe(0);
  expect((await done).results).toMatchObject({
    stream: { contentType: "application/vnd.apple.mpegurl", durationSeconds: 10 },
    poster: { contentType: "image/jpeg", width: 64, height: 720 },
  });
  expect(() => fleet.succeed(job.id)).toThrow("has already ended");
});
