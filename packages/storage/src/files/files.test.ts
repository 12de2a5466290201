import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { readSettings } from "@ffleet/settings";
import { afterAll, expect, test } from "vitest";
import { Files } from "./files.ts";
import { localFile } from "./local-file.ts";
import { s3File } from "./s3-file.ts";

const home = realpathSync(mkdtempSync(join(tmpdir(), "ffleet-files-")));
afterAll(() => rmSync(home, { recursive: true }));

test("hidden files and the fleet's data are out of reach, unless a root has been put there", async () => {
  for (const folder of [".ssh", ".cache/media", "state/demo"])
    mkdirSync(join(home, folder), { recursive: true });
  symlinkSync(join(home, ".ssh"), join(home, "keys"));
  const FFLEET_ROOTS = `home=${home},${home}/.cache/media,demo=${home}/state/demo,store=s3://bucket/.a`;
  const files = new Files(readSettings({ FFLEET_ROOTS, FFLEET_DATA: join(home, "state") }, []));
  const hidden = [
    ".env",
    ".ssh/id",
    "keys/id",
    "state/token",
    "a/.FFLEET/b",
    "a/.ffleet./b",
    "a/.\ufb04eet/b",
  ];
  const closed = [...hidden.flatMap((path) => [`home://${path}`, join(home, path)]), "store://.env"];
  const open = [
    "home://...And Justice.mp3",
    join(home, ".cache/media/a.mp4"),
    "demo://a.mp4",
    "store://a.mp4",
  ];
  for (const use of ["read", "write"] as const) {
    for (const location of closed)
      await expect(files.at(location, use), location).rejects.toThrow("is hidden");
    for (const location of open) await expect(files.at(location, use)).resolves.toBeDefined();
  }
});

test("an upload stops when its disk has filled since it began", async () => {
  const [path, name] = [join(home, "a.bin"), { id: "a", bytes: 3 }];
  await localFile(path, 0).beginUpload(name);
  const staged = localFile(path, Infinity).upload(name);
  await expect(staged.append(Readable.from([Buffer.from("abc")]), 0)).rejects.toThrow("no room");
  expect(await staged.received()).toBe(0);
});

test("uploads to a bucket hold no memory while they wait for their senders", async () => {
  const [count, chunk, scratch] = [20, Buffer.alloc(2 ** 16, 1), join(home, "scratch")];
  const tails = [];
  const s3 = { put: async (_, body) => void tails.push(body.equals(chunk)) };
  const before = process.memoryUsage().arrayBuffers;
  let [waiting, grown, release] = [0, Infinity, () => {}];
  const allWait = new Promise<void>((resolve) => (release = resolve));
  async function* slowly() {
    yield chunk;
    if (++waiting === count) {
      grown = process.memoryUsage().arrayBuffers - before;
      release();
    }
    await allWait;
  }
  const upload = (n) =>
    s3File(s3, `s3://bucket/${n}`, scratch)
      .upload({ id: "a", bytes: 2 ** 30 })
      .append(slowly(), 0);
  await Promise.all(Array.from({ length: count }, (_, n) => upload(n)));
  expect(grown).toBeLessThan(2 ** 23);
  expect([tails, readdirSync(scratch)]).toEqual([Array(count).fill(true), []]);
});
