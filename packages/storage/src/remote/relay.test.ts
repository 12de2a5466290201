import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { blockBytes, Cache } from "./cache.ts";
import { Relay } from "./relay.ts";

const disk = vi.hoisted(() => ({ free: 2 ** 40 }));
vi.mock("../health.ts", () => ({ freeBytes: async () => disk.free }));

const megabyte = 2 ** 20;
/** More than the cache keeps in memory, and no whole number of blocks. */
const data = randomBytes(5 * megabyte + 7);

async function lend({ failures = 0, maxBytes = Infinity, subfolder = "", ...kind } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ff-"));
  const stop = new AbortController();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const server = { requests: 0, bytes: 0, signals: [], isSilent: false };
  const version = { url: "s3://bucket/a.mp4", bytes: data.length, tag: "1", ...kind };
  function* pieces(from: number, to: number) {
    for (let at = from; at < to; at += 50_000) {
      const piece = data.subarray(at, Math.min(at + 50_000, to));
      server.bytes += piece.length;
      yield piece;
    }
  }
  const origin = {
    async read(_version: unknown, from: number, to: number, signal: AbortSignal) {
      if (++server.requests <= failures) throw new Error("the connection was refused");
      server.signals.push(signal);
      return server.isSilent ? new PassThrough() : Readable.from(pieces(from, to));
    },
  };
  disk.free = 2 ** 40;
  const cache = new Cache(subfolder ? `/dev/null/${subfolder}` : folder, {
    maxBytes,
    memoryBytes: 2 * megabyte,
    minFree: megabyte,
  });
  const relay = new Relay(cache);
  await relay.listen();
  function hold(other = {}) {
    const held = new AbortController();
    relay.lend(origin, { ...version, ...other }, held.signal, () => {});
    return () => held.abort();
  }
  const release = hold();
  const path = relay.pathOf(version);
  const reader = relay.reader(stop.signal);
  const { hostname, port, username, password } = new URL(reader.env.http_proxy);

  /** As ffmpeg asks. */
  async function range(from: number, to: number, other = {}) {
    const login = `Basic ${btoa(`${username}:${password}`)}`;
    const headers = { range: `bytes=${from}-${to - 1}`, "proxy-authorization": login };
    const path = relay.pathOf({ ...version, ...other });
    const [answer] = await once(get({ hostname, port, path, headers, agent: false }), "response");
    return buffer(answer);
  }
  const isWhole = async (other = {}) => data.equals(await range(0, data.length, other));
  return {
    server,
    cache,
    folder,
    reader,
    stop,
    hold,
    release,
    range,
    isWhole,
    file: () => reader.file(path),
  };
}

test.each([{}, { ignoresRanges: true }])(
  "any range is the file's bytes, each fetched once: %o",
  async (kind) => {
    const { range, file, server, isWhole } = await lend(kind);
    for (const from of [2 * megabyte + 7, 0, blockBytes - 1, blockBytes, data.length - 1]) {
      for (const length of [1, 5000, 170_000, 2 * megabyte]) {
        const reads = await Promise.all([range(from, from + length), file().read(from, length)]);
        expect(reads.map((read) => data.subarray(from, from + length).equals(read))).toEqual([true, true]);
      }
    }
    expect(await file().read(data.length + 1, 16)).toHaveLength(0);
    expect([...(await Promise.all([isWhole(), isWhole()])), await isWhole()]).toEqual([true, true, true]);
    expect(server.bytes).toBe(data.length);
    expect(server.requests).toBeLessThanOrEqual(kind.ignoresRanges ? 1 : 20);
  },
);

test.each([
  ["the same version", {}, {}, 1],
  ["another version", {}, { tag: "2" }, 2],
  ["another signature", {}, { access: "other" }, 2],
  ["a file that is known only by its start", { isByHead: true }, {}, 2],
])("a later job that reads %s", async (_, kind, other, downloads) => {
  const { server, hold, release, isWhole, folder } = await lend(kind);
  await isWhole();
  release();
  hold(other);
  expect([await isWhole(other), server.bytes / data.length, readdirSync(folder)]).toEqual([
    true,
    downloads,
    [],
  ]);
});

test("the cache keeps to its size, and gives its space back as the disk fills", async () => {
  const { cache, isWhole } = await lend({ maxBytes: 4 * megabyte });
  expect([await isWhole(), await isWhole(), cache.bytes]).toEqual([true, true, 4 * megabyte]);
  disk.free = megabyte;
  await cache.trim();
  expect(cache.bytes).toBe(2 * megabyte);
  disk.free = 2 ** 40;
  expect(await isWhole()).toBe(true);
});

test("a host without a usable scratch folder still reads", async () => {
  const { cache, isWhole, server } = await lend({ subfolder: "scratch" });
  expect([await isWhole(), cache.bytes, server.bytes]).toEqual([true, 0, data.length]);
});

test("a look at a header fetches little, and is counted as progress", async () => {
  const { file, server, reader } = await lend();
  await file().read(3 * megabyte, 16);
  expect([server.bytes, reader.progress]).toEqual([blockBytes, 1]);
});

test("a read outlasts a server that is away for a moment", async () => {
  const { range } = await lend({ failures: 4 });
  expect(data.subarray(0, 9).equals(await range(0, 9))).toBe(true);
});

test("a read ends when its job is stopped, and its download when the last job lets go", async () => {
  const { server, file, reader, stop, hold, release } = await lend();
  server.isSilent = true;
  const releaseOther = hold();
  const reading = file().read(0, 16);
  await expect.poll(() => [reader.isWaiting, server.signals.length]).toEqual([true, 1]);
  stop.abort(new Error("cancelled"));
  await expect(reading).rejects.toThrow("cancelled");
  release();
  expect([reader.isWaiting, server.signals[0].aborted]).toEqual([false, false]);
  releaseOther();
  expect(server.signals[0].aborted).toBe(true);
});
