import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { useFleet, useRig } from "../support/use-rig.ts";

async function doctor(rig, env = {}) {
  const { exitCode, records } = await rig.cli(["doctor", "--json"], env);
  for (const { status, fix } of records) expect(Boolean(fix)).toBe(status !== "ok");
  return {
    exitCode,
    lines: records
      .map(({ status, check, message, fix = "" }) => `${status} ${check}: ${message} ${fix}`)
      .join("\n"),
  };
}

test("a machine without a fleet is fine, and is told how to start one", async () => {
  const { exitCode, lines } = await doctor(useRig(), { FFLEET_REDIS_URL: undefined, FFLEET_CORES: "1" });
  expect(lines).toMatch("ok preset podcast");
  expect(lines).toMatch("ok cores: a budget of 1 core, from FFLEET_CORES");
  expect(lines).toMatch("warning redis: no fleet is running");
  expect(exitCode).toBe(0);
});

test("workers that share storage under other paths are told from those that only share a name", async () => {
  const rig = await useFleet();
  const [link, local] = [join(rig.folder, "link"), join(rig.folder, "local")];
  symlinkSync(rig.root, link);
  mkdirSync(local);
  const worker = (name, roots) => rig.worker({ FFLEET_WORKER_NAME: name, FFLEET_ROOTS: roots });
  await Promise.all([worker("a", `media=${rig.root}`), worker("b", `media=${link}`)]);
  expect(await doctor(rig)).toEqual({
    exitCode: 0,
    lines: expect.stringContaining("ok storage: media:// is the same storage on a, b"),
  });

  await worker("c", `media=${local},extra=${rig.root}`);
  const { exitCode, lines } = await doctor(rig);
  expect(lines).toMatch("error storage: media:// on c is other storage than on a");
  expect(lines).not.toMatch("storage: extra://");
  expect(exitCode).toBe(2);
  expect([...readdirSync(rig.root), ...readdirSync(local)]).toEqual([]);
});

test("every fault of a machine and its Redis is found in one run", async () => {
  const rig = await useFleet();
  await rig.redis.command("config", "set", "maxmemory-policy", "allkeys-lru");
  await rig.redis.command("config", "set", "appendonly", "no");
  const ffmpeg = rig.write(
    "lean",
    `#!/bin/sh\n"${which.sync("ffmpeg")}" "$@" | grep -v -e ' libopus ' -e ' libx264 '\n`,
    0o755,
  );
  const { exitCode, lines } = await doctor(rig, {
    FFMPEG_PATH: ffmpeg,
    FFLEET_CONCURRENCY: "999",
    FFLEET_ROOTS: `${rig.root},${rig.path("absent")}`,
    FFLEET_MIN_FREE: "9999TB",
  });
  for (const line of [
    "warning preset audio: ffmpeg lacks the libopus encoder (for format opus)",
    "error preset web: ffmpeg lacks the libx264 encoder",
    "error cores: oversubscribed",
    "on this machine has only",
    "absent on this machine cannot be used",
    "error eviction",
    "warning persistence",
  ]) {
    expect(lines).toContain(line);
  }
  expect(exitCode).toBe(2);
});

test("a Redis that wants a password is not mistaken for one that is down", async () => {
  const rig = await useFleet();
  await rig.redis.command("config", "set", "requirepass", "secret");
  expect((await doctor(rig, { FFMPEG_PATH: "/absent" })).lines).toMatch(
    /error redis: .* put the right credentials/,
  );
});

test("a Redis that does not answer is named, and the rest is still checked", async () => {
  const { exitCode, lines } = await doctor(useRig(), { FFMPEG_PATH: "/absent" });
  expect(lines).toMatch(/error ffmpeg.*ok cores.*error redis: Redis at \S+ is unreachable/s);
  expect(exitCode).toBe(3);
});
