import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSettings } from "@ffleet/settings";
import { hashOutput, Storage } from "@ffleet/storage";
import { expect, test } from "vitest";
import { isComplete, isPart } from "../support/bucket.ts";
import { until } from "../support/until.ts";
import { useRig } from "../support/use-rig.ts";
import { useBucket } from "./support.ts";

const { signal } = new AbortController();
const transfer = (move) => move(signal);
const unguarded = (commit) => commit();

async function place(context, isFolder = false) {
  const [bucket, rig] = [await useBucket(context), useRig()];
  const env = { ...bucket.env, FFLEET_ROOTS: bucket.url(), FFLEET_DATA: rig.folder };
  const { remote } = await Storage.open(readSettings({}, [env]));
  const backend = remote.within();
  const sources = [await backend.openSource(await bucket.put("secret-name.wav", "input"), { signal })];
  let leases = 0;

  async function stage(text, { key = "out/é + 1", work = "job", isUrgent = false, ...more } = {}) {
    const terms = String(text.slice(0, 9));
    const intent = {
      isFolder,
      sources,
      recipe: { asked: terms, resolved: terms, terms: terms, legacyTerms: terms },
      overwrite: false,
      addedAt: 1,
      ...more,
    };
    const output = (await backend.resolveOutput(bucket.url(key)))(intent);
    const stage = output.stage({ work, lease: ++leases, isTransient: false }, { transfer, isUrgent });
    await stage.fence();
    const path = join(await stage.open(), "output");
    if (isFolder) mkdirSync(path);
    if (isFolder) writeFileSync(join(path, "index.m3u8"), "#EXTM3U\n1.m4s\n");
    writeFileSync(isFolder ? join(path, "1.m4s") : path, text);
    const hashed = await hashOutput(path, { action: "transcode", contentType: "text/plain", warnings: [] });
    const finish = (guard = unguarded) => stage.publish(hashed, guard);
    return { stage, path, finish, remove: () => stage.remove() };
  }
  async function publish(text, more?) {
    const { finish, remove } = await stage(text, more);
    return finish().finally(remove);
  }
  async function read(key = "out/é + 1") {
    if (!isFolder) return (await bucket.get(key))?.toString();
    const segment = (await bucket.get(`${key}/index.m3u8`))?.toString().split("\n")[1];
    return segment && ((await bucket.get(`${key}/${segment}`))?.toString() ?? "a broken stream");
  }
  return { bucket, remote, stage, publish, read };
}

const kinds = [
  { kind: "a file", isFolder: false, objects: 2 },
  { kind: "a stream", isFolder: true, objects: 3 },
];

test.for(kinds)("$kind is published once, and then only replaced with overwrite", async (kind, context) => {
  const { bucket, publish, read } = await place(context, kind.isFolder);
  const first = await publish("one");
  expect(await publish("one")).toEqual({ ...first, action: "skip" });
  await expect(publish("two")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(await read()).toBe("one");

  await publish("three", { overwrite: true, addedAt: 3 });
  await expect(publish("two", { overwrite: true, addedAt: 2 })).rejects.toMatchObject({ code: "SUPERSEDED" });
  await publish("three", { overwrite: true, addedAt: 5 });
  await expect(publish("four", { overwrite: true, addedAt: 4 })).rejects.toMatchObject({
    code: "SUPERSEDED",
  });
  expect(await read()).toBe("three");
  expect(await bucket.keys("out/")).toHaveLength(kind.objects);
  expect(await bucket.litter()).toEqual([]);
  const [receipt] = await bucket.keys("out/.ffleet/");
  expect(`${receipt}${(await bucket.get(receipt)).toString()}`).not.toMatch(/secret|é/);
});

test.for(kinds)(
  "a crash at any request of replacing $kind is settled by the next attempt",
  async (kind, context) => {
    const { bucket, stage, publish, read } = await place(context, kind.isFolder);
    let steps = 0;
    for (let hasCrashed = true; hasCrashed; steps++) {
      const options = { key: `${steps}/out`, overwrite: true };
      await publish("old", options);
      const { finish, remove } = await stage("new", options);
      // The store acts on the last request, but the holder never hears of it, or of anything again.
      let left = steps;
      bucket.fault = () => (left-- > 0 ? undefined : left === -1 ? "lose" : 400);
      hasCrashed = await finish()
        .then(remove)
        .then(
          () => false,
          () => true,
        );
      bucket.fault = () => undefined;

      const found = await read(options.key);
      expect(["old", "new"]).toContain(found);
      expect((await publish("new", options)).action).toBe(found === "new" ? "skip" : "transcode");
      expect(await read(options.key)).toBe("new");
      expect(await bucket.keys(`${steps}/`)).toHaveLength(kind.objects);
      expect(await bucket.litter()).toEqual([]);
    }
    expect(steps).toBeGreaterThan(10);
  },
);

test.for(kinds)(
  "a holder of $kind that froze after confirming its lease publishes nothing",
  async (kind, context) => {
    const { bucket, stage, read } = await place(context, kind.isFolder);
    const stale = await stage("stale");
    let current;
    const frozen = async (commit) => {
      current = await stage("current");
      return commit();
    };
    await expect(stale.finish(frozen)).rejects.toMatchObject({ code: "STORAGE_FAILED" });
    expect(await read()).toBeUndefined();
    await current.finish().finally(current.remove);
    await stale.remove();
    expect(await read()).toBe("current");
    expect(await bucket.keys("out/")).toHaveLength(kind.objects);
  },
);

test("an object that arrives at the last moment is not replaced", async (context) => {
  const { bucket, publish, read } = await place(context);
  bucket.fault = async (call) => {
    if (isComplete(call)) await bucket.put(call.key, "precious");
  };
  await expect(publish("one")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(await read()).toBe("precious");
  expect(await bucket.keys("out/")).toHaveLength(1);
  expect(await bucket.litter()).toEqual([]);
});

test("a lost answer, throttling and a store that is away for a moment all still publish", async (context) => {
  const { bucket, publish } = await place(context);
  const large = randomBytes(17 * 2 ** 20);
  // More than the client itself would try, for each of the three parts.
  const faults = [503, ...Array(14).fill("drop")];
  bucket.fault = (call) => (isPart(call) ? faults.shift() : isComplete(call) ? "lose" : undefined);
  expect(await publish(large, { key: "large" })).toMatchObject({ action: "transcode" });
  expect((await bucket.get("large")).equals(large)).toBe(true);
  expect(bucket.calls.filter(isPart)).toHaveLength(3 + 15);
});

test.for([
  { store: "answers a condition with 501", refusal: ({ condition }) => condition && 501 },
  { store: "answers a condition with 400", refusal: ({ condition }) => condition && [400, "NotImplemented"] },
  {
    store: "wants tags without quotes",
    refusal: ({ condition }) => (condition?.includes('"') ? 412 : undefined),
  },
])("a store that $store publishes, and replaces only with overwrite", async ({ refusal }, context) => {
  const { bucket, publish, read } = await place(context);
  bucket.fault = (call) => (isComplete(call) ? refusal(call) : undefined);
  await publish("one");
  await expect(publish("two")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  await publish("three", { overwrite: true });
  expect([await read(), await bucket.litter()]).toEqual(["three", []]);
});

test("overwrite does not replace an object that arrives at the last moment, however the tag is spelt", async (context) => {
  const { bucket, publish, read } = await place(context);
  await publish("one");
  bucket.fault = async (call) => {
    if (isComplete(call)) await bucket.put(call.key, "newer");
  };
  await expect(publish("two", { overwrite: true })).rejects.toMatchObject({ code: "STORAGE_FAILED" });
  expect(await read()).toBe("newer");
});

test("a stream that has lost a segment is not taken for the output", async (context) => {
  const { bucket, publish, read } = await place(context, true);
  await publish("one");
  await bucket.delete((await bucket.keys("out/")).find((key) => key.endsWith(".m4s")));
  await expect(publish("one")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  await publish("one", { overwrite: true });
  expect(await read()).toBe("one");
});

test("a forbidden output is found before anything is encoded", async (context) => {
  const { bucket, stage } = await place(context);
  bucket.fault = ({ method }) => (method === "PUT" ? 403 : undefined);
  await expect(stage("one")).rejects.toThrow(/out\/é \+ 1 cannot be written: .*AccessDenied/);
});

test("an urgent upload does not wait for others", async (context) => {
  const { bucket, publish } = await place(context);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  bucket.fault = (call) => (isPart(call) && call.key !== "urgent" ? released : undefined);
  const others = ["a", "b", "c", "d", "e"].map((key) => publish("one", { key }));
  await until(() => bucket.calls.filter(isPart).length === 4);
  await publish("one", { key: "urgent", isUrgent: true });
  expect(bucket.calls.filter(isPart)).toHaveLength(5);
  release();
  await Promise.all(others);
});

test("an object is the same input whatever a host calls its root", async (context) => {
  const { bucket, remote } = await place(context);
  const named = await Storage.open(
    readSettings({}, [{ ...bucket.env, FFLEET_ROOTS: `media=${bucket.url()}` }]),
  );
  const { identity } = await named.remote.within().openSource("media://secret-name.wav", { signal });
  expect((await remote.within().openSource(bucket.url("secret-name.wav"), { signal })).identity).toEqual(
    identity,
  );
});

test("overwrite replaces neither the input nor a folder of other files", async (context) => {
  const { bucket, publish } = await place(context, true);
  await bucket.put("out/é + 1/wedding.mp4", "precious");
  for (const key of ["out/é + 1", "secret-name.wav"])
    await expect(publish("one", { key, overwrite: true })).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(await bucket.keys()).toEqual(["out/é + 1/wedding.mp4", "secret-name.wav"]);
});

test("a listing goes on past its first page, with keys as they are", async (context) => {
  const { bucket, remote } = await place(context);
  const odd = ["a b.wav", "a%20b.wav", "a&<b>.wav", "a+b.wav", "日本語.wav"];
  const names = [...Array.from({ length: 1000 }, (_, n) => `${1000 + n}.wav`), ...odd];
  for (let at = 0; at < names.length; at += 16)
    await Promise.all(names.slice(at, at + 16).map((name) => bucket.put(`in/${name}`, "x")));
  const listed = [];
  for await (const { name } of remote.list(bucket.url("in"))) listed.push(name);
  expect(listed).toEqual(names);
  expect(bucket.calls.some(({ query }) => query.has("continuation-token"))).toBe(true);
});

test("a stream is not published when a conflict keeps one of its large segments out", async (context) => {
  const { bucket, publish } = await place(context, true);
  bucket.fault = (call) => (isComplete(call) && call.key.endsWith(".m4s") ? 409 : undefined);
  await expect(publish(randomBytes(9 * 2 ** 20))).rejects.toMatchObject({ code: "STORAGE_FAILED" });
  expect(await bucket.head("out/é + 1/index.m3u8")).toBeUndefined();
});

test("a stream's subfolder is not replaced while it holds someone else's object", async (context) => {
  const { bucket, publish } = await place(context, true);
  await publish("one");
  const segment = (await bucket.keys("out/")).find((key) => key.endsWith(".m4s"));
  await bucket.put(segment.replace("1.m4s", "monday.ts"), "precious");
  await expect(publish("two", { overwrite: true })).rejects.toThrow(/accounts for .*monday\.ts/);
});

test("a folder that is opened by a WebVTT file is published, and then skip", async (context) => {
  const { bucket, stage } = await place(context, true);
  for (const action of ["transcode", "skip"]) {
    const staged = await stage("one", { key: "scrub", index: "index.vtt" });
    rmSync(staged.path, { recursive: true });
    mkdirSync(staged.path);
    writeFileSync(join(staged.path, "index.vtt"), "WEBVTT\n\n00:00.000 --> 00:01.000\n1.jpg#xywh=0,0,8,8\n");
    writeFileSync(join(staged.path, "1.jpg"), "sheet");
    const hashed = await hashOutput(staged.path, {
      action: "transcode",
      contentType: "text/vtt",
      warnings: [],
    });
    expect(await staged.stage.publish(hashed, unguarded).finally(staged.remove)).toMatchObject({ action });
  }
  const [sheet] = /^.*(?=#xywh)/m.exec(String(await bucket.get("scrub/index.vtt")));
  expect(await bucket.keys("scrub/")).toEqual([`scrub/${sheet}`, "scrub/index.vtt"]);
  expect(await bucket.head(`scrub/${sheet}`)).toMatchObject({ ContentType: "image/jpeg" });
});

/** Keeps a chunk, shows a stream that then grows, and publishes it. */
async function publishWhileShown({ stage }, more?) {
  const staged = await stage("one", more);
  const chunk = join(staged.path, "../chunk");
  writeFileSync(chunk, "chunk");
  await staged.stage.checkpoints.keep(chunk, "video-000.mp4");
  const playlist = readFileSync(join(staged.path, "index.m3u8"));
  writeFileSync(join(staged.path, "index.m3u8"), "#EXTM3U\n");
  await staged.stage.show("output/index.m3u8");
  writeFileSync(join(staged.path, "index.m3u8"), playlist);
  await staged.finish().finally(staged.remove);
  await staged.stage.checkpoints.clear();
}

test("a versioned bucket keeps no hidden copy of what was never published, and can restore what was", async (context) => {
  const here = await place(context, true);
  const { bucket, stage, publish } = here;
  await bucket.keepVersions();
  await expect((await stage("dead")).finish(() => Promise.reject(new Error("killed")))).rejects.toThrow(
    "killed",
  );
  await publishWhileShown(here);
  expect([await bucket.history(), await bucket.litter()]).toEqual([[], []]);

  const published = await bucket.keys("out/");
  await publish("two", { overwrite: true });
  expect(new Set(await bucket.history())).toEqual(new Set(published));
});

test.for([
  { store: "lists no versions", fault: ({ query }) => (query.has("versions") ? 501 : undefined) },
  { store: "forbids deleting a version", fault: ({ query }) => (query.has("versionId") ? 403 : undefined) },
])("a store that $store is cleared by name", async ({ fault }, context) => {
  const { bucket, publish, read } = await place(context);
  await bucket.keepVersions();
  bucket.fault = fault;
  await publish("one");
  expect([await read(), await bucket.litter()]).toEqual(["one", []]);
});

test("no key is written twice in a second, and a store that refuses that is waited for", async (context) => {
  const here = await place(context, true);
  const { bucket, publish, read } = here;
  const [writtenAt, refused] = [new Map(), []];
  bucket.fault = (call) => {
    if (!isComplete(call) && (call.method !== "PUT" || isPart(call))) return undefined;
    if (performance.now() - writtenAt.get(call.key) < 1000) return refused.push(call.key) && 429;
    writtenAt.set(call.key, performance.now());
    return undefined;
  };
  await publishWhileShown(here);
  expect(refused).toEqual([]);

  // More refusals than the client itself would wait out.
  const faults = Array(5).fill(429);
  bucket.fault = (call) => (isComplete(call) ? faults.shift() : undefined);
  await publish("two", { overwrite: true });
  expect([await read(), await bucket.litter()]).toEqual(["two", []]);
});

test("an object that is copied to another key is the same input", async (context) => {
  const { bucket, remote, publish } = await place(context);
  const from = async (text) => ({
    sources: [await remote.within().openSource(await bucket.put("moved.wav", text), { signal })],
  });
  await publish("one");
  expect(await publish("one", await from("input"))).toMatchObject({ action: "skip" });
  await expect(publish("one", await from("inPut"))).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
});
