import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { hashOutput, Roots } from "../index.ts";
import { openSource } from "../source.ts";
import { clearStaleStaging, makeStaging } from "../staging.ts";
import { LocalDestination } from "./destination.ts";

const disk = vi.hoisted(() => ({ callsLeft: Infinity, hasHardLinks: true }));

// The real file system, which can die between any two calls or lack hard links.
vi.mock("node:fs/promises", async (importOriginal) => {
  const guard =
    (name, call) =>
    async (...args) => {
      if (disk.callsLeft-- <= 0) throw new Error("crashed");
      if (name === "link" && !disk.hasHardLinks)
        throw Object.assign(new Error("no links"), { code: "EPERM" });
      return call(...args);
    };
  const entries = Object.entries(await importOriginal());
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === "function" ? guard(name, value) : value]),
  );
});

beforeEach(() => void Object.assign(disk, { callsLeft: Infinity, hasHardLinks: true }));

async function place(isFolder = false) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ff-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "secret-name.wav"), "input");
  const sources = [await openSource(new Roots([{ path: root }]), join(root, "secret-name.wav"))];
  const path = join(root, "out", "episode");
  const file = isFolder ? join(path, "index.m3u8") : path;
  let leases = 0;

  async function stage(text, more = {}) {
    const destination = new LocalDestination({
      location: path,
      path,
      isFolder,
      sources,
      recipe: { asked: text, resolved: text, terms: text, legacyTerms: text },
      overwrite: false,
      addedAt: 1,
      ...more,
    });
    const folder = await makeStaging(path, `job.${++leases}`);
    if (isFolder) mkdirSync(join(folder, "output"));
    writeFileSync(join(folder, "output", isFolder ? "index.m3u8" : ""), text);
    if (more.extra) writeFileSync(join(folder, "output", more.extra), text);
    const hashed = await hashOutput(join(folder, "output"), {
      action: "transcode",
      contentType: "text/plain",
      warnings: [],
    });
    return () => destination.publish(hashed, folder, (commit) => commit());
  }
  const publish = async (text, more) => (await stage(text, more))();
  return {
    root,
    path,
    file,
    stage,
    publish,
    read: () => (existsSync(file) ? readFileSync(file, "utf8") : undefined),
  };
}

test.each([
  ["a file", false, true],
  ["a file without hard links", false, false],
  ["a folder", true, true],
])("%s is published once, and then only replaced with overwrite", async (_, isFolder, hasHardLinks) => {
  disk.hasHardLinks = hasHardLinks;
  const { publish, read } = await place(isFolder);
  const first = await publish("one");
  expect(first).toMatchObject({ action: "transcode", bytes: 3 });
  expect(await publish("one")).toEqual({ ...first, action: "skip" });
  await expect(publish("two")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(read()).toBe("one");

  await publish("three", { overwrite: true, addedAt: 3 });
  await expect(publish("two", { overwrite: true, addedAt: 2 })).rejects.toMatchObject({ code: "SUPERSEDED" });
  expect(read()).toBe("three");
});

test.each([
  ["a new file", false, undefined],
  ["a file over another of its size", false, "old"],
  ["a new folder", true, undefined],
  ["a folder over another", true, "older"],
])("a crash at any step of publishing %s is settled by the next attempt", async (_, isFolder, before) => {
  const options = { overwrite: before !== undefined && "own", addedAt: 2 };
  let steps = 0;
  for (let hasCrashed = true; hasCrashed; steps++) {
    const { stage, publish, read } = await place(isFolder);
    if (before) await publish(before);
    const finish = await stage("new", options);
    disk.callsLeft = steps;
    hasCrashed = await finish().then(
      () => false,
      () => true,
    );
    disk.callsLeft = Infinity;

    const found = read();
    expect(isFolder ? [before, "new", undefined] : [before, "new"]).toContain(found);
    expect((await publish("new", options)).action).toBe(found === "new" ? "skip" : "transcode");
    expect(read()).toBe("new");
  }
  expect(steps).toBeGreaterThan(5);
});

test("a receipt holds no path, survives a copy's new time, and does not vouch for an edited file", async () => {
  const { root, file, publish } = await place();
  await publish("one");
  const receipts = join(root, "out", ".ffleet", "receipts");
  const [name] = readdirSync(receipts);
  expect(name + readFileSync(join(receipts, name), "utf8")).not.toMatch(/secret|episode|ff-/);

  utimesSync(file, 1, 1);
  expect((await publish("one")).action).toBe("skip");
  writeFileSync(file, "won");
  await expect(publish("one")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
});

test("overwrite replaces a folder only if a receipt or a playlist accounts for each of its files", async () => {
  const { path, publish, read } = await place(true);
  const theirs = ["2025/old.ts", "monday.ts", "the definitive cut.mp4"];
  mkdirSync(join(path, "2025"), { recursive: true });
  for (const name of theirs) writeFileSync(join(path, name), "precious");
  await expect(publish("one", { overwrite: true })).rejects.toThrow(
    theirs.map((name) => `"${name}"`).join(", "),
  );
  expect(theirs.filter((name) => existsSync(join(path, name)))).toEqual(theirs);

  writeFileSync(join(path, "out.m3u8"), `#EXTM3U\n#EXT-X-TARGETDURATION:4\n${theirs.join("\n")}`);
  await publish("one", { overwrite: true });
  expect([readdirSync(path), read()]).toEqual([["index.m3u8"], "one"]);

  // It adds nothing to the folder's size, or to its latest time.
  writeFileSync(join(path, "empty.ts"), "");
  utimesSync(join(path, "empty.ts"), 1, 1);
  await expect(publish("two", { overwrite: true })).rejects.toThrow(/empty\.ts/);
});

test("a folder that has lost its index is still accounted for by its receipt", async () => {
  const { root, path, file, publish } = await place(true);
  await publish("one", { extra: "1.jpg" });
  rmSync(file);
  await publish("three", { overwrite: true });
  expect([readdirSync(path), readdirSync(join(root, "out/.ffleet/receipts")).length]).toEqual([
    ["index.m3u8"],
    1,
  ]);
});

test("force replaces this very output, and overwrite's own only what ffleet made", async () => {
  const { file, publish, read } = await place();
  await publish("one");
  expect((await publish("one", { force: true })).action).toBe("transcode");
  await expect(publish("two", { force: true })).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  await publish("two", { overwrite: "own" });
  writeFileSync(file, "the user's");
  await expect(publish("one", { overwrite: "own", force: true })).rejects.toMatchObject({
    code: "OUTPUT_EXISTS",
  });
  expect(read()).toBe("the user's");
});

test("a new holder fences the old one, but the old one cannot fence the new", async () => {
  const { path, stage, read } = await place();
  const [stale, current] = [await stage("stale"), await stage("current")];
  for (const lease of [2, 1]) await clearStaleStaging(path, { work: "job", lease, isTransient: false });
  await expect(stale()).rejects.toMatchObject({ code: "ENOENT" });
  await current();
  expect(read()).toBe("current");
});
