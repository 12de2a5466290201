import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { hashOutput } from "../hashed-output.ts";
import { localBackend } from "../local/backend.ts";
import { removeOutput } from "../own-outputs.ts";
import { Roots } from "../roots.ts";
import { copyAttributes } from "./attributes.ts";
import { originalsIn, purgeOriginal, restoreOriginal, shelve } from "./originals.ts";

const disk = vi.hoisted(() => ({ stepsLeft: Infinity, isKill: true, hasHardLinks: true, cp: "skipped" }));

// The real file system, which can stop at any step that changes it, or lack hard links. Flushes would only take time.
vi.mock("node:fs/promises", async (importOriginal) => {
  const real = await importOriginal();
  const changes = ["link", "rename", "rm", "mkdir", "writeFile", "copyFile", "chown", "chmod", "utimes"];
  const step =
    (name) =>
    async (...args) => {
      // A killed process changes nothing more, whereas one that has met a full disk may clean up.
      if (--disk.stepsLeft === -1 || (disk.stepsLeft < 0 && disk.isKill))
        throw Object.assign(new Error("stopped"), { code: "ENOSPC" });
      if (name === "link" && !disk.hasHardLinks)
        throw Object.assign(new Error("no links"), { code: "EPERM" });
      return real[name](...args);
    };
  const open = async (...args) => Object.assign(await real.open(...args), { sync: async () => {} });
  return { ...real, open, ...Object.fromEntries(changes.map((name) => [name, step(name)])) };
});

// So would hundreds of starts of `cp`. Any other setting than "skipped" or "real" is its complaint.
vi.mock("node:child_process", async (importOriginal) => {
  const real = await importOriginal();
  const { promisify } = await import("node:util");
  async function run(...args) {
    if (disk.cp === "real") return promisify(real.execFile)(...args);
    if (disk.cp !== "skipped") throw Object.assign(new Error("Command failed"), { stderr: `${disk.cp}\n` });
  }
  return { ...real, execFile: Object.assign(() => {}, { [promisify.custom]: run }) };
});

beforeEach(() => void Object.assign(disk, { stepsLeft: Infinity, hasHardLinks: true, cp: "skipped" }));

/** Runs work that is stopped at a step. Returns whether it got as far as that. */
async function interrupt(how: "kill" | "full disk", step: number, work: () => Promise<unknown>) {
  Object.assign(disk, { stepsLeft: step, isKill: how === "kill" });
  await work().catch((error) => expect(error.message).toBe("stopped"));
  const wasReached = disk.stepsLeft < 0;
  disk.stepsLeft = Infinity;
  return wasReached;
}

const [original, shrunk] = ["the original", "shrunk"];
const date = new Date("2001-02-03T04:05:06.789Z");

function library(name = "film.mkv") {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "ff-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const [input, output] = [join(root, name), join(root, "film.mkv")];
  fs.writeFileSync(input, original, { mode: 0o440 });
  fs.utimesSync(input, date, date);
  const backend = localBackend(new Roots([{ path: root }]));
  let lease = 0;

  /** As an attempt does it. */
  async function replace({
    meanwhile = (): unknown => undefined,
    force = false,
    guard = (commit) => commit(),
  } = {}) {
    const sources = [await backend.openSource(fs.existsSync(input) ? input : output, {})];
    const recipe = { asked: "a", resolved: "a", terms: "a", legacyTerms: "a" };
    const intent = { sources, recipe, force, replaces: true, mayKeep: true, addedAt: 1 };
    const destination = (await backend.resolveOutput(output))(intent);
    const stage = destination.stage({ work: "job", lease: ++lease });
    await stage.fence();
    const found = await destination.check();
    const folder = await stage.open();
    const staged = join(folder, "output");
    const earlier = found.isReceiptDue ? (await destination.adopt(folder)).result : found.result;
    if (earlier) return earlier;
    fs.writeFileSync(staged, shrunk);
    await meanwhile();
    const facts = { action: "transcode", shrink: { crf: 20 }, warnings: [] };
    return stage.publish(await hashOutput(staged, facts), guard);
  }

  const read = (path) => fs.readFileSync(path, "utf8");
  const shown = () =>
    Object.fromEntries(
      fs.readdirSync(root).flatMap((name) => (name === ".ffleet" ? [] : [[name, read(join(root, name))]])),
    );
  const shelved = async () => (await originalsIn(root)).map(({ stored }) => read(stored));
  return { root, input, output, replace, shown, shelved };
}

describe.each([
  ["film.mkv", true],
  ["film.avi", true],
  ["film.mkv", false],
  ["film.avi", false],
])("%s, hard links: %s", (name, hasHardLinks) => {
  beforeEach(() => void Object.assign(disk, { hasHardLinks }));

  /** Each name holds a whole file, and the original is at its own name or on the shelf. */
  async function expectNothingLost({ shown, shelved }) {
    expect([
      { [name]: original },
      { "film.mkv": shrunk },
      { "film.mkv": shrunk, [name]: original },
    ]).toContainEqual(shown());
    expect([shown()[name], ...(await shelved())]).toContain(original);
  }

  test.each(["kill", "full disk"] as const)(
    "a %s at any step of replacing loses nothing, and the next job ends it",
    async (how) => {
      let step = 0;
      for (let isCut = true; isCut; step++) {
        const films = library(name);
        isCut = await interrupt(how, step, films.replace);
        await expectNothingLost(films);
        await films.replace();
        expect(films.shown()).toEqual({ "film.mkv": shrunk });
        expect(new Set(await films.shelved())).toEqual(new Set([original]));
        expect(fs.statSync(films.output)).toMatchObject({ mode: 0o100440, mtime: date });
      }
      expect(step).toBeGreaterThan(15);
    },
  );

  test.each(["kill", "full disk"] as const)("a %s at any step of restoring loses nothing", async (how) => {
    let step = 0;
    for (let isCut = true; isCut; step++) {
      const films = library(name);
      await films.replace();
      isCut = await interrupt(how, step, () => restoreOriginal(films.output));
      await expectNothingLost(films);
      if ((await films.shelved()).length > 0) await restoreOriginal(films.output);
      // Without hard links the original is moved, and a result under another name may then stay beside it.
      expect(hasHardLinks ? films.shown() : { [name]: films.shown()[name] }).toEqual({ [name]: original });
      expect(fs.statSync(films.input)).toMatchObject({ mode: 0o100440, mtime: date });
    }
    expect(step).toBeGreaterThan(5);
  });

  test("a kill at any step of purging leaves the result, and no original that is not listed", async () => {
    for (let [step, isCut] = [0, true]; isCut; step++) {
      const films = library(name);
      await films.replace();
      const [kept] = await originalsIn(films.root);
      isCut = await interrupt("kill", step, () => purgeOriginal(kept));
      expect(films.shown()).toEqual({ "film.mkv": shrunk });
      expect(await films.shelved()).toEqual(fs.existsSync(kept.stored) ? [original] : []);
      expect(fs.existsSync(kept.stored)).toBe(step === 0);
    }
  });
});

test("a job that gets no further leaves the original that another job has just shelved", async () => {
  const films = library();
  const shelveTwin = async () => {
    const draft = fs.mkdtempSync(join(films.root, ".ffleet/staging/other-"));
    fs.linkSync(films.input, join(draft, "film.mkv"));
    await shelve(draft, films.input, { path: films.output, bytes: 1, sha256: "other" });
  };
  const guard = () => Promise.reject(new Error("cancelled"));
  await expect(films.replace({ meanwhile: shelveTwin, guard })).rejects.toThrow("cancelled");
  expect(await films.shelved()).toEqual([original]);
});

test("a result is never shrunk again or removed as an output, and a restored file stays unless forced", async () => {
  const films = library();
  await films.replace();
  expect(await films.replace({ force: true })).toMatchObject({ action: "skip" });
  expect(await removeOutput(films.output)).toBe(false);
  await restoreOriginal(films.input);
  expect(await films.replace()).toMatchObject({ action: "keep", reason: "its original was restored" });
  expect(await films.replace({ force: true })).toMatchObject({ action: "transcode" });
});

test.runIf(process.getuid?.() === 0)("the result has the original's owner", async () => {
  const films = library();
  fs.chownSync(films.input, 1234, 5678);
  await films.replace();
  expect(fs.statSync(films.output)).toMatchObject({ uid: 1234, gid: 5678 });
});

/** A tag, and an access control list that lets user 1234 read, in Linux's own form. */
const attributes = {
  "user.xdg.tags": "6b656570",
  "system.posix_acl_access":
    "0200000001000400ffffffff02000400d204000004000000ffffffff10000400ffffffff20000000ffffffff",
};

function python(script: string, ...args: string[]): string {
  return execFileSync("python3", ["-Sc", `import os, sys\n${script}`, ...args], { encoding: "utf8" }).trim();
}

test.for([true, false])(
  "extended attributes and ACLs are kept, hard links: %s",
  async (hasHardLinks, { skip }) => {
    const isPossible = process.platform === "linux" && !spawnSync("python3", ["-V"]).error;
    skip(!isPossible && !process.env.CI, "it needs Linux and python3");
    Object.assign(disk, { hasHardLinks, cp: "real" });
    const films = library();
    const names = Object.keys(attributes);
    fs.chmodSync(films.input, 0o640);
    for (const pair of Object.entries(attributes))
      python("os.setxattr(sys.argv[1], sys.argv[2], bytes.fromhex(sys.argv[3]))", films.input, ...pair);
    const read = () =>
      python("for name in sys.argv[2:]: print(os.getxattr(sys.argv[1], name).hex())", films.input, ...names);

    expect(await films.replace()).toMatchObject({ warnings: [] });
    expect([films.shown(), read().split("\n")]).toEqual([{ "film.mkv": shrunk }, Object.values(attributes)]);
    expect(fs.statSync(films.output)).toMatchObject({ mode: 0o100440, mtime: date });
    await restoreOriginal(films.output);
    expect([films.shown(), read().split("\n")]).toEqual([
      { "film.mkv": original },
      Object.values(attributes),
    ]);
  },
);

test("attributes that cannot be copied keep a file, and a worker without GNU cp says what stays behind", async () => {
  const films = library();
  disk.cp = "cp: setting attribute 'security.x' for 'a': Operation not permitted";
  await expect(films.replace()).rejects.toThrow("cannot give another file its extended attributes");
  expect(films.shown()).toEqual({ "film.mkv": original });
  disk.cp = "cp: illegal option -- -";
  expect(await films.replace()).toMatchObject({ warnings: [{ code: "METADATA_DROPPED" }] });
});

test("a mount that refuses to set any permissions does not keep a file", async () => {
  const films = library();
  disk.cp = "cp: preserving permissions for 'a': Operation not permitted";
  expect(await films.replace()).toMatchObject({ warnings: [] });
});

test("cp takes any name for a name, and is understood whatever that is", async ({ skip }) => {
  skip(process.platform !== "linux", "it needs GNU cp");
  disk.cp = "real";
  const films = library("-t $(a) 'b'\nc.mkv");
  expect(await films.replace()).toMatchObject({ warnings: [] });
  const stats = fs.statSync(films.output);
  await expect(copyAttributes(`${films.input}.gone`, stats, films.output)).rejects.toThrow(
    "(cp: cannot stat",
  );
});

test.each([
  ["is hard-linked", ({ root, input }) => fs.linkSync(input, join(root, "seed"))],
  ["another file is named film.mkv", ({ output }) => fs.writeFileSync(output, "another")],
  ["changed while", ({ input }) => fs.utimesSync(input, 1, 1)],
])("a file stays if, by the end of its job: %s", async (reason, change) => {
  const films = library("film.avi");
  await expect(films.replace({ meanwhile: () => change(films) })).rejects.toThrow(reason);
  expect([films.shown()["film.avi"], await films.shelved()]).toEqual([original, []]);
});

test("a link is not replaced, and restoring replaces no file but the result", async () => {
  const linked = library();
  fs.renameSync(linked.input, join(linked.root, "elsewhere"));
  fs.symlinkSync("elsewhere", linked.input);
  await expect(linked.replace()).rejects.toThrow("it is a symbolic link");

  const films = library();
  await films.replace();
  fs.rmSync(films.output);
  fs.writeFileSync(films.output, "better");
  await expect(restoreOriginal(films.output)).rejects.toThrow("would be lost");
  expect([films.shown(), await films.shelved()]).toEqual([{ "film.mkv": "better" }, [original]]);
});
