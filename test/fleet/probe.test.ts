import { readFileSync, statSync, writeFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { encoding, reach } from "../support/rig.ts";
import { startServer } from "../support/server.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const ffmpeg = (rig, args: string) => execa("ffmpeg", ["-v", "error", ...args.split(" ")], { cwd: rig.root });

test("a busy worker says what a file holds as it will be shown, and no job is added or displaced", async () => {
  const rig = await useFleet();
  await expect(rig.fleet.probe(rig.tone("a.wav"))).rejects.toMatchObject({ code: "WORKER_UNAVAILABLE" });
  const sources = "-f lavfi -i testsrc2=s=96x64:r=10:d=2 -f lavfi -i sine=d=2";
  await ffmpeg(rig, `${sources} -metadata:s:a language=deu upright.mp4`);
  await ffmpeg(rig, `${sources} -c:v libvpx -deadline realtime -c:a libopus -live 1 recording.webm`);
  // The track's matrix, turned by 90 degrees.
  const phone = readFileSync(rig.path("upright.mp4"));
  for (const [n, value] of [0, 1, 0, -1, 0].entries())
    phone.writeInt32BE(value * 2 ** 16, phone.indexOf("tkhd") + 44 + 4 * n);
  writeFileSync(rig.path("phone.mp4"), phone);
  const [server] = await Promise.all([startServer(rig), rig.worker()]);
  const busy = await rig.fleet.add(rig.paced(300, { priority: "urgent" }));
  await reach(busy, encoding);

  expect(await rig.fleet.probe(rig.path("phone.mp4"))).toEqual({
    durationSeconds: expect.closeTo(2, 1),
    bytes: phone.length,
    container: "mov",
    video: { codec: "h264", width: 64, height: 96, frameRate: 10, hdr: false },
    audio: [{ codec: "aac", channels: 1, sampleRate: 44_100, language: "deu", default: true }],
    subtitles: [],
    chapters: [],
  });
  expect(
    (await server.post("/v1/probe", { input: rig.path("recording.webm") })).body.durationSeconds,
  ).toBeCloseTo(2, 0);
  const bad = [
    rig.path("none.mov"),
    rig.write("text.mov", "hello"),
    rig.write("cut.mp4", phone.subarray(0, 3000)),
    "/etc/hostname",
    "typo://a",
  ];
  expect(await Promise.all(bad.map((input) => rig.fleet.probe(input).catch(({ code }) => code)))).toEqual([
    "INPUT_NOT_FOUND",
    "INPUT_UNREADABLE",
    "INPUT_TRUNCATED",
    "OUTSIDE_ROOTS",
    "OUTSIDE_ROOTS",
  ]);
  expect(await rig.fleet.jobs()).toMatchObject([{ id: busy.id, state: "running", preemptions: 0 }]);
});

test("a flood of probes is refused at once past its bound", async () => {
  const rig = await useFleet();
  // Its ffprobe takes as long as the test lets it.
  const slow = rig.write(
    "ffprobe",
    `#!/bin/sh\n[ "$1" = -version ] && exec ffprobe -version\nexec sleep 60\n`,
    0o755,
  );
  await rig.worker({ FFPROBE_PATH: slow });
  const [input, stop, refusals] = [rig.write("a.mp3", "not read"), new AbortController(), []];
  const probes = Array.from({ length: 120 }, () =>
    rig.fleet.probe(input, { signal: stop.signal }).catch(({ code }) => refusals.push(code)),
  );
  await expect.poll(() => refusals).toEqual(Array(19).fill("WORKER_UNAVAILABLE"));
  stop.abort();
  await Promise.all(probes);
});

test("`ffleet probe` needs no fleet", async () => {
  const rig = useRig();
  const { exitCode, records } = await rig.cli(["probe", rig.tone("a.wav", 2), "none.wav", "--json"], {
    FFLEET_REDIS_URL: "",
  });
  expect([exitCode, records]).toMatchObject([
    1,
    [{ durationSeconds: 2, audio: [{ sampleRate: 8000 }] }, { error: { code: "INPUT_NOT_FOUND" } }],
  ]);
});

test("an input over a limit is a dead letter before any encode, whatever its header says", async () => {
  const rig = await useFleet();
  await ffmpeg(rig, "-f lavfi -i sine=d=20:r=8000 -c:a flac long.mka");
  const lie = readFileSync(rig.path("long.mka"));
  // Matroska's Duration, in milliseconds.
  lie.writeDoubleBE(2000, lie.indexOf(Buffer.from([0x44, 0x89, 0x88])) + 3);
  const worker = await rig.worker();
  const convert = async (input, limits) =>
    reach(await rig.fleet.add({ ...rig.quick(), input, limits }), ({ finishedAt }) => Boolean(finishedAt));
  const over = (message) => ({
    attempts: 1,
    error: { code: "INPUT_OVER_LIMIT", message: expect.stringMatching(message) },
  });

  for (const input of [rig.path("long.mka"), rig.write("lie.mka", lie)])
    expect(await convert(input, { maxDuration: "10s" })).toMatchObject(
      over(/lasts 20 s, and limits.maxDuration is 10 s/),
    );
  const input = rig.tone("a.wav", 2);
  expect(await convert(input, { maxBytes: "1KB" })).toMatchObject(
    over(/32044 bytes.*limits.maxBytes is 1KB/),
  );
  expect(worker.records.filter(({ msg }) => msg === "job succeeded")).toEqual([]);
  expect(await convert(input, { maxBytes: statSync(input).size, maxDuration: 2 })).toMatchObject({
    state: "succeeded",
  });

  // An output that is already there lets no input past the limits.
  const request = { ...rig.quick(), input };
  await (await rig.fleet.add(request)).wait();
  const again = await rig.fleet.add({ ...request, limits: { maxDuration: 1 } });
  await expect(again.wait()).rejects.toMatchObject({ code: "INPUT_OVER_LIMIT" });
});
