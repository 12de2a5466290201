import { existsSync } from "node:fs";
import { findInstallation } from "@ffleet/ffmpeg";
import { readSettings } from "@ffleet/settings";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Hardware } from "../../apps/worker/src/abilities/hardware.ts";
import { Rig, reach } from "../support/rig.ts";
import { qualityOffset, standInDevice } from "../support/stand-in-device.ts";
import { until } from "../support/until.ts";
import { useFleet, useRig } from "../support/use-rig.ts";

const isLinux = process.platform === "linux";

/** Apart from ffleet's own checks: every frame is there, and looks like the input's. */
async function expectRight(input: string, output: string, frames: number) {
  const graph = "[0:v]settb=1,setpts=N[a];[1:v]settb=1,setpts=N[b];[a][b]ssim=stats_file=-:repeatlast=0";
  const { stdout } = await execa("ffmpeg", ["-i", output, "-i", input, "-lavfi", graph, "-f", "null", "-"]);
  const scores = Array.from(stdout.matchAll(/All:(\S+)/g), ([, score]) => Number(score));
  expect(scores).toHaveLength(frames);
  expect(Math.min(...scores)).toBeGreaterThan(0.9);
}

describe.runIf(isLinux)("a worker whose device allows two sessions", () => {
  let rig: Rig;
  let device;
  let worker;
  let jobs = 0;
  const reports = async () => (await rig.fleet.workers()).find(({ name }) => name === worker.name).hardware;

  beforeAll(async () => {
    rig = new Rig();
    await rig.redis.start();
    device = standInDevice(rig.folder, { sessions: 2 });
    worker = await rig.worker({ ...device.env, FFLEET_NO_PROGRESS: "5" });
  });
  afterAll(() => rig.close());

  async function add(options = {}, { name = `in${++jobs}.mkv`, ...fields } = {}) {
    const input = await rig.video(name, 2, "160x120");
    const output = rig.path("out", fields.preset === "hls" ? `${++jobs}` : `${++jobs}.mp4`);
    return rig.fleet.add({ input, output, preset: "web", options, ...fields });
  }

  /** The job's encoder, once it has made a right output in one attempt. */
  async function encoderOf(added, file = "") {
    const { input, output, attempts, result } = await reach(await added, "succeeded");
    expect(attempts).toBe(1);
    await expectRight(input, output + file, 50);
    return result.encoder;
  }

  test("proves the encoder before its first job, finds its quality and sessions, and says so", async () => {
    expect(await encoderOf(add())).toBe("h264_nvenc");
    const [report] = await reports();
    expect(report).toMatchObject({ name: "h264_nvenc", isOffered: true, sessions: 2 });
    // Without B-frames it needs a step or so more or less than x264's own 23.
    expect(Math.abs(report.quality - qualityOffset - 23)).toBeLessThanOrEqual(2);
    expect((await rig.cli(["workers"])).stdout).toMatch(
      /aac.*h264_nvenc\n.*h264_nvenc: \d+ frames a second/s,
    );
  }, 120_000);

  test("makes a ladder on it, and one with more rungs than sessions on the CPU", async () => {
    device.behave("works");
    const ladder = (heights) => encoderOf(add({ heights }, { preset: "hls" }), "/120p.m3u8");
    expect([await ladder([120, 60]), await ladder([120, 90, 60])]).toEqual(["h264_nvenc", "libx264"]);
    expect(device.runs()).toEqual(["works"]);
  });

  test("keeps a job that says so on the CPU, and takes its output for the same one", async () => {
    const job = await add({ hardware: "never" });
    expect(await encoderOf(job)).toBe("libx264");
    const { input, output } = await reach(job, "succeeded");
    const again = await rig.fleet.add({ input, output, preset: "web" });
    expect((await reach(again, "succeeded")).result.action).toBe("skip");
  });

  test("counts a suspended job's sessions, so that an urgent job starts at once on the CPU", async () => {
    device.behave("waits");
    const ladder = await add({ heights: [120, 60] }, { preset: "hls" });
    await until(() => device.runs().length > 0);
    expect(await encoderOf(add({}, { priority: "urgent" }))).toBe("libx264");
    expect(device.runs()).toEqual(["waits"]);
    device.behave("works");
    expect(await encoderOf(ladder, "/120p.m3u8")).toBe("h264_nvenc");
  });

  test.for(["dies", "hangs", "garbles"])("goes on with the CPU when the device %s", async (mode) => {
    device.behave(mode);
    expect(await encoderOf(add({}, { name: "odd.mkv" }))).toBe("libx264");
    expect(device.runs()).toEqual([mode]);
    // It is the same file each time.
    expect(await reports()).toMatchObject([{ isOffered: true }]);
  });

  test("makes all chunks with one encoder, beside a host that has no device", async () => {
    const plain = await rig.worker();
    onTestFinished(() => plain.kill());
    const only = async ({ name }, other) => {
      await rig.fleet.pause({ worker: other.name });
      await rig.fleet.resume({ worker: name });
      await until(async () =>
        (await rig.fleet.workers()).every((one) => (one.state === "ready") === (one.name === name)),
      );
    };
    /** The first of these takes the job, and both may then take its chunks. */
    async function chunked(first, second, mode) {
      device.behave(mode);
      await only(first, second);
      const job = await add({ chunkSeconds: 0.7 });
      await reach(job, ({ state }) => state !== "waiting");
      await rig.fleet.resume({ worker: second.name });
      return [await encoderOf(job), device.runs()];
    }
    expect(await chunked(worker, plain, "works")).toEqual(["h264_nvenc", Array(3).fill("works")]);
    expect(await chunked(plain, worker, "works")).toEqual(["libx264", []]);
    expect(await chunked(worker, plain, "dies-later")).toEqual(["libx264", ["dies-later", "dies"]]);
    expect(await chunked(worker, plain, "garbles")).toEqual(["libx264", Array(3).fill("garbles")]);
  }, 120_000);

  test("withdraws the encoder when a third file in a row fails on it", async () => {
    device.behave("dies");
    expect([await encoderOf(add()), await encoderOf(add())]).toEqual(["libx264", "libx264"]);
    expect(device.runs()).toEqual(["dies"]);
    expect(await reports()).toMatchObject([
      { isOffered: false, message: expect.stringMatching(/^withdrawn .* the device is lost$/) },
    ]);
  });
});

test.runIf(isLinux)(
  "a device that fails its trial is offered once it passes one, by bitrate if it must",
  async () => {
    const device = standInDevice(useRig().folder);
    const installation = await findInstallation({ ffmpeg: device.env.FFMPEG_PATH });
    const settings = readSettings({}, [{ FFLEET_HARDWARE: "vaapi", FFLEET_HARDWARE_SESSIONS: "1" }]);
    const hardware = new Hardware({ installation, settings, confinement: {} });
    device.behave("garbles");
    await hardware.tryAll();
    expect(hardware.reports).toMatchObject([
      { name: "h264_vaapi", isOffered: false, message: expect.stringContaining("does not look like") },
    ]);
    device.behave("works");
    await hardware.tryAll();
    expect(await hardware.devicesFor("h264", { isUrgent: false })).toMatchObject([{ capping: "bitrate" }]);
  },
  120_000,
);

const hasDevice = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].some((path) => existsSync(path));

test.runIf(isLinux && !hasDevice)("without a device, auto says why and starts no trial", async () => {
  const rig = await useFleet();
  const device = standInDevice(rig.folder);
  const env = { ...device.env, FFLEET_HARDWARE: "auto" };
  await rig.worker(env);
  const job = await rig.fleet.add({
    input: await rig.video("in.mkv", 0.2),
    output: rig.path("a.mp4"),
    preset: "web",
  });
  expect((await reach(job, "succeeded")).result.encoder).toBe("libx264");
  const { stdout } = await rig.cli(["doctor"], env);
  expect(stdout).toMatch(
    /warning +hardware +nvenc is not offered: there is no \/dev\/nvidiactl\n +fix: install/,
  );
  expect(stdout).toMatch(/vaapi on worker1 is not offered: there is no \/dev\/dri/);
  expect(device.runs()).toEqual([]);
});
