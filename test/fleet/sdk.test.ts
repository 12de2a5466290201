import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { Fleet, FleetError, priorities } from "@ffleet/sdk";
import { expect, test } from "vitest";
import { pacedFfmpeg } from "../support/odd-hosts.ts";
import { startProxy } from "../support/proxy.ts";
import { reach } from "../support/rig.ts";
import { until } from "../support/until.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

test("a job goes from add to a verified file", async () => {
  const rig = await useFleet();
  const request = {
    input: rig.tone("ep.wav", 4),
    output: rig.path("ep.m4a"),
    preset: "podcast",
    groups: ["s3"],
    meta: { episode: 1 },
  };
  const job = await rig.fleet.add(request);
  expect(await job.status()).toMatchObject({
    state: "waiting",
    attempts: 0,
    waitingReason: "no worker is running",
  });
  const worker = await rig.worker();

  const done = await job.wait();
  const bytes = readFileSync(request.output);
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z$/);
  expect(done).toEqual({
    ...request,
    id: job.id,
    state: "succeeded",
    priority: "normal",
    options: {},
    progress: 1,
    worker: worker.name,
    attempts: 1,
    preemptions: 0,
    tenant: "default",
    usage: {
      cpuSeconds: expect.toSatisfy((seconds) => seconds > 0),
      inputSeconds: expect.closeTo(4, 0),
      inputBytes: readFileSync(request.input).length,
      outputBytes: bytes.length,
    },
    createdAt: time,
    startedAt: time,
    finishedAt: time,
    result: {
      action: "transcode",
      bytes: bytes.length,
      output: request.output,
      sha256: createHash("sha256").update(bytes).digest("hex"),
      contentType: "audio/mp4",
      durationSeconds: expect.closeTo(4, 0),
      loudness: {
        before: expect.any(Number),
        after: expect.closeTo(-16, 0),
        gain: expect.any(Number),
        limiting: 0,
        range: 0,
        truePeak: expect.any(Number),
      },
      warnings: [],
    },
  });
  expect(await rig.fleet.group("s3").status()).toMatchObject({
    total: 1,
    progress: 1,
    counts: { succeeded: 1 },
  });
});

test("priorities are served in order, first in first out within each, promotions included", async () => {
  const rig = await useFleet();
  const order = priorities.toReversed().flatMap((priority) => [priority, priority]);
  const added = await rig.fleet.addMany(
    order.map((priority, n) => rig.paced(0.1, { priority, groups: ["all", `g${n}`] })),
  );
  await rig.fleet.group("g0").promote("high");
  await rig.fleet.group("g9").promote("low");
  const worker = await rig.worker();
  await rig.fleet.group("all").wait();
  const started = worker.records.filter(({ msg }) => msg === "job started").map(({ job }) => job);
  expect(started).toEqual([8, 6, 7, 0, 4, 5, 2, 3, 9, 1].map((n) => added[n].job.id));
});

test("a key deduplicates unfinished jobs, and then the receipt decides", async () => {
  const rig = await useFleet();
  const request = rig.quick({ key: "k" });
  const first = await rig.fleet.add({ ...request, priority: "low" });
  const again = await Promise.all(
    [1, 2, 3].map(() => rig.fleet.add({ ...request, options: { format: "m4a" } })),
  );
  expect([first.created, ...again]).toMatchObject([
    true,
    ...again.map(() => ({ id: first.id, created: false })),
  ]);
  expect((await first.status()).priority).toBe("low");

  for (const priority of ["high", "background"]) await rig.fleet.add({ ...request, priority });
  expect((await first.status()).priority).toBe("high");
  await expect(rig.fleet.add({ ...request, options: { bitrate: "64k" } })).rejects.toMatchObject({
    code: "KEY_CONFLICT",
  });

  await rig.worker();
  await first.wait();
  const later = await rig.fleet.add(request);
  expect([later.created, (await later.wait()).result.action]).toEqual([true, "skip"]);
});

test("addMany answers item by item, and lists page in order", async () => {
  const rig = await useFleet();
  const requests = Array.from({ length: 450 }, (_, n) => ({
    input: `/${n}.wav`,
    output: `/${n}.m4a`,
    preset: n === 7 ? "nope" : "audio",
  }));
  const added = await rig.fleet.addMany(requests);
  expect(added[7]).toMatchObject({ ok: false, error: { code: "INVALID_JOB" } });
  const ids = added.flatMap(({ job }) => job?.id ?? []);
  expect((await rig.fleet.jobs()).map(({ id }) => id)).toEqual(ids);

  await rig.fleet.job(ids[300]).cancel();
  const first = await rig.fleet.jobs({ state: "waiting" }).page({ limit: 400 });
  const second = await rig.fleet.jobs({ state: "waiting" }).page({ cursor: first.nextCursor, limit: 48 });
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids.toSpliced(300, 1));
  expect(second.nextCursor).toBeNull();
});

test("only an output that is a folder may end in a slash", async () => {
  const rig = await useFleet();
  const added = await rig.fleet.addMany(
    ["audio", "hls"].map((preset) => rig.quick({ preset, output: "/out/" })),
  );
  expect(added).toMatchObject([
    { error: { code: "INVALID_JOB", message: "output: expected a .m4a file, got the folder /out/" } },
    { ok: true },
  ]);
});

test("a key and a group may be cut in the middle of a character", async () => {
  const rig = await useFleet();
  const cut = "Pilot 🎬".slice(0, 7);
  const request = rig.quick({ key: cut, groups: [cut] });
  const { id } = await rig.fleet.add(request);
  expect(await rig.fleet.add(request)).toMatchObject({ id, created: false });
  expect(await rig.fleet.group(cut).cancel()).toMatchObject([{ id, state: "cancelled" }]);
});

test("an unknown id is JOB_NOT_FOUND, and a signal ends a wait but not its job", async () => {
  const rig = await useFleet();
  const stranger = rig.fleet.job("meta");
  for (const call of ["status", "wait", "cancel"])
    await expect(stranger[call]()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  expect(() => rig.fleet.job(undefined)).toThrow("id: expected string, got nothing");
  const job = await rig.fleet.add(rig.quick());
  await expect(job.wait({ signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
  expect((await job.status()).state).toBe("waiting");
});

test("succeeded and cancelled jobs expire without a trace, and dead letters stay", async () => {
  const rig = await useFleet();
  const fields = { groups: ["g"] };
  await (await rig.fleet.add(rig.quick({ ...fields, key: "a" }))).cancel();
  await rig.fleet.add(rig.quick({ ...fields, key: "b" }));
  const dead = await rig.fleet.add(rig.quick({ input: rig.write("empty.wav", "") }));
  await rig.worker({ FFLEET_RETENTION: "1s" });
  await reach(dead, "failed");
  await until(async () => (await rig.fleet.jobs()).length === 1);
  const traces = async () =>
    (await rig.redis.command("keys", "*")).filter(
      (key) =>
        /group|keys|[0-9a-f]{16}/.test(key) && !key.includes(dead.id) && !/:(lock|abilities):/.test(key),
    );
  await expect.poll(traces).toEqual([]);
});

test("fleets with different prefixes share a Redis and nothing else", async () => {
  const rig = await useFleet();
  const other = new Fleet({ redis: rig.redis.socket, prefix: "other" });
  rig.defer(() => other.close());
  const theirs = await other.add(rig.quick());
  await rig.worker();
  await (await rig.fleet.add(rig.quick())).wait();
  expect([(await theirs.status()).state, await other.workers()]).toEqual(["waiting", []]);
});

test("with Redis absent an add is refused, and the same Fleet works once it is there", async () => {
  const rig = useRig();
  const request = rig.quick();
  const error = await rig.fleet.add(request).catch((error) => error);
  expect([error instanceof FleetError, error.code]).toEqual([true, "REDIS_UNREACHABLE"]);
  await rig.redis.start();
  await rig.fleet.add(request);
  expect(await rig.fleet.jobs()).toHaveLength(1);
});

test("an add that was refused while Redis did not answer does not land later", async () => {
  const rig = await useFleet();
  const proxy = await startProxy(rig.redis.socket);
  const fleet = new Fleet({ redis: proxy.url });
  rig.defer(() => fleet.close().then(() => proxy.close()));
  await fleet.workers();
  const request = rig.quick();
  proxy.cut();
  await expect(fleet.add(request)).rejects.toMatchObject({ code: "REDIS_UNREACHABLE" });
  proxy.heal();
  await until(() => fleet.add(request).catch(() => false));
  expect(await rig.fleet.jobs()).toHaveLength(1);
});

test("a Redis that may evict keys is refused, with the fix", async () => {
  const rig = await useFleet();
  await rig.redis.command("config", "set", "maxmemory-policy", "volatile-lru");
  const fix = "config set maxmemory-policy noeviction";
  await expect(rig.fleet.add(rig.quick())).rejects.toThrow(fix);
  expect(await rig.cli(["worker", "--root", "."])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(fix),
  });
});

test("the preview of progressive HLS is there during the encode, and stays whole after it", async () => {
  const rig = await useFleet();
  await rig.worker(pacedFfmpeg(rig, 8));
  const input = await rig.video("a.avi", 30, "64x48");
  const job = await rig.fleet.add({
    input,
    output: rig.path("a"),
    preset: "hls",
    options: { progressive: true },
  });
  const { preview } = await reach(job, ({ preview }) => preview !== undefined);
  expect([existsSync(preview), existsSync(rig.path("a"))]).toEqual([true, false]);

  expect((await job.wait()).preview).toBeUndefined();
  const [media] = readFileSync(preview, "utf8").match(/^[^#\n]+$/m);
  for (const folder of [preview.replace(/[^/]+$/, ""), `${rig.path("a")}/`]) {
    expect(readFileSync(folder + media, "utf8")).toContain("#EXT-X-ENDLIST");
  }
});
