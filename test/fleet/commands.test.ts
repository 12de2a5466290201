import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Fleet } from "@ffleet/sdk";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { inspect, processes } from "../support/processes.ts";
import { useProgram } from "../support/programs.ts";
import { encoding, Rig, reach } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";
import { startSite } from "../support/tls.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";
import { WebFiles } from "../support/web-files.ts";

let outputs = 0;

/** A request whose arguments are split at spaces. */
const command = (rig: Rig, input: string | undefined, args: string, name = "out.wav", options = {}) => ({
  preset: "ffmpeg",
  input,
  output: rig.path(`out${++outputs}`, name),
  options: { args: args.split(" "), ...options },
});

const run = async (rig: Rig, request) => (await rig.fleet.add(request)).wait();

/** The ffmpeg that has this among its arguments. */
const running = (mark: string) =>
  processes((args) => args[0].endsWith("ffmpeg") && args.join().includes(mark))[0];

describe.runIf(process.platform === "linux")("in the sandbox", () => {
  const rig = new Rig();
  const secret = "a-setting-of-the-worker";
  const tone = rig.tone("it's: 100%, [a].wav");
  const fails = (...order) =>
    run(rig, command(rig, ...order)).then(
      () => undefined,
      (error) => error,
    );
  beforeEach((context) => void useProgram("bwrap", context));
  beforeAll(async () => {
    if (!which.sync("bwrap", { nothrow: true })) return;
    await rig.redis.start();
    await rig.worker({
      FFLEET_COMMANDS: "sandboxed",
      FFLEET_COMMAND_OUTPUT: "2MB",
      FFLEET_WEBHOOK_SECRET: secret,
    });
  });
  afterAll(() => rig.close());

  test("a command writes what it would locally, is skipped as a repeat, and goes stale with a file", async () => {
    const input = await rig.video("a.mp4", 0.4, "64x48").then(() => rig.path("a.mp4"));
    const text = rig.write("it's; a.srt", "1\n00:00:00,000 --> 00:00:01,000\nhello\n");
    const args = "-hwaccel auto -i {input} -vf subtitles={text}:force_style=Fontsize=90 -threads 3 {output}";
    const request = { ...command(rig, input, args, "b.mp4", { files: { text } }), overwrite: true };
    const { result, usage } = await run(rig, request);
    expect(result).toMatchObject({ action: "transcode", width: 64, durationSeconds: 0.4, warnings: [] });
    expect(usage.cpuSeconds).toBeGreaterThan(0);

    rig.write("plain.srt", readFileSync(text));
    const local = args
      .replace("{input}", input)
      .replace("{text}", "plain.srt")
      .replace("{output}", "local.mp4");
    await execa("ffmpeg", local.split(" "), { cwd: rig.root });
    expect(readFileSync(request.output).equals(readFileSync(rig.path("local.mp4")))).toBe(true);

    expect((await run(rig, request)).result.action).toBe("skip");
    writeFileSync(text, "1\n00:00:00,000 --> 00:00:01,000\nbye\n");
    expect((await run(rig, request)).result.sha256).not.toBe(result.sha256);
  });

  test("a list finds its files by name, and several outputs make a folder", async () => {
    const args = "-f concat -i list.txt {output}/a/whole.flac -f segment -segment_time 0.6 {output}/%d.wav";
    const options = {
      texts: { "list.txt": "file in/1.wav\nfile 2.wav\n" },
      files: { "in/1.wav": tone, "2.wav": tone },
    };
    const { output } = await run(rig, command(rig, undefined, args, "parts", options));
    expect(readdirSync(output, { recursive: true, encoding: "utf8" }).sort()).toEqual([
      "0.wav",
      "1.wav",
      "a",
      "a/whole.flac",
    ]);
  });

  test("its log comes while it runs, and one that only measures has no output", async () => {
    const args = "-stats_period 0.1 -f lavfi -i sine=d=1,arealtime,volumedetect -f null -";
    const job = await rig.fleet.add(command(rig, undefined, args, "nothing", { verify: false }));
    const log = { stderr: "", progress: "" };
    const states = new Set();
    for await (const { stream, text } of job.log()) {
      log[stream] += text;
      states.add((await job.status()).state);
    }
    expect(states).toContain("running");
    expect(log.stderr).toMatch(/^ffmpeg version .*\r.*max_volume/s);
    expect(log.progress).toMatch(/progress=continue.*progress=end\n$/s);
    expect((await job.wait()).result.bytes).toBe(0);

    const remote = new Fleet({ url: (await startServer(rig)).url, token });
    rig.defer(() => remote.close());
    let overHttp = "";
    for await (const { stream, text } of remote.job(job.id).log()) if (stream === "stderr") overHttp += text;
    expect(overHttp).toBe(log.stderr);
  });

  test.for([
    ["-i {input} -no_such_flag 1 {output}", /no_such_flag/],
    ["-i {input} -filter_complex color,subtitles={input} {output}.mkv", /exit code/],
    ["-i {input} -c:a no_such {output}", /lacks the no_such encoder/],
    ["-i {input} {output} {output}.flac", /beside its output/],
    ["-f lavfi -i anullsrc {output}", /more than 2MB/],
    ["-i {input} {output}/.ffleet/a.wav", /no ordinary file/],
  ])("%s fails at once", async ([args, message]) => {
    const job = await rig.fleet.add(command(rig, tone, args));
    await expect(job.wait()).rejects.toMatchObject({
      code: "INVALID_COMMAND",
      message: expect.stringMatching(message),
    });
    expect(await job.status()).toMatchObject({ attempts: 1 });
  });

  test("it cannot read an undeclared file by -i, a filter, a list, a playlist or a link", async () => {
    const hidden = rig.tone("hidden.wav");
    symlinkSync(hidden, rig.path("link.wav"));
    const list = rig.write("list.txt", `file input.wav\nfile ${hidden}\n`);
    const playlist = rig.write(
      "a.m3u8",
      `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${hidden}\n#EXT-X-ENDLIST\n`,
    );
    for (const args of [
      `-i ${hidden}`,
      `-filter_complex amovie=${hidden}`,
      "-f concat -safe 0 -i {list}",
      "-i {playlist}",
      `-i ${rig.path("link.wav")}`,
    ]) {
      const error = await fails(tone, `${args} {output}`, "out.wav", { files: { list, playlist } });
      expect(error, args).toMatchObject({
        code: "UNDECLARED_FILE",
        message: expect.stringContaining("Declare"),
      });
    }
    const outside = join(rig.folder, "outside.wav");
    writeFileSync(outside, readFileSync(tone));
    symlinkSync(outside, rig.path("leaves.wav"));
    const files = { link: rig.path("leaves.wav") };
    expect(await fails(tone, "-i {link} {output}", "out.wav", { files })).toMatchObject({
      code: "OUTSIDE_ROOTS",
    });
  });

  test("it cannot write anywhere but to its output", async () => {
    const [stray, before] = [rig.path("stray.wav"), readFileSync(tone)];
    for (const args of [
      stray,
      "stray.wav",
      "{input}.wav",
      `-af ametadata=print:file=${stray}`,
      "-f tee -map 0 input.wav",
    ]) {
      expect(
        await fails(tone, `-y -i {input} ${args.replace("-f tee", "-c copy -f tee")} {output}`),
        args,
      ).toMatchObject({
        code: "UNDECLARED_FILE",
        exitCode: expect.any(Number),
      });
    }
    expect([existsSync(stray), readFileSync(tone).equals(before)]).toEqual([false, true]);
  });

  test("it cannot connect to a listener", async () => {
    let connections = 0;
    const listener = createServer((socket) => {
      connections++;
      socket.destroy();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void listener.close());
    await once(listener, "listening");
    const args = `-i http://127.0.0.1:${listener.address().port}/a.wav {output}`;
    expect(await fails(undefined, args)).toMatchObject({ code: "UNDECLARED_FILE" });
    expect(connections).toBe(0);
  });

  test("it has none of the worker's settings, keeps to one core, and is suspended and cancelled", async () => {
    const input = rig.tone("long.wav", 60);
    const args = "-stats_period 0.1 -i {input} -af arealtime=limit=7.1 -threads 8 {output}";
    const job = await rig.fleet.add({ ...command(rig, input, args), priority: "background" });
    await reach(job, encoding);
    const { pid, cpus } = running("limit=7.1");
    expect(cpus).toMatch(/^\d+$/);
    expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toMatch(new RegExp(`FFLEET|${secret}`));
    const seen = (path: string) => existsSync(`/proc/${pid}/root${path}`);
    expect(["/job/input.wav", "/proc", rig.folder].map(seen)).toEqual([true, false, false]);

    await rig.fleet.pause({ now: true });
    await until(() => inspect(pid).isStopped);
    await rig.fleet.resume();
    await until(() => !inspect(pid).isStopped);
    await job.cancel();
    expect([inspect(pid), rig.staging()]).toEqual([undefined, []]);
  });

  test("it cannot publish a link", async () => {
    // No argument makes ffmpeg write a link, so the test leaves one where a broken ffmpeg could.
    const request = command(
      rig,
      rig.tone("brief.wav", 60),
      "-i {input} -af arealtime=limit=7.2 {output}/a.wav",
      "linked",
    );
    const job = await rig.fleet.add(request);
    const { pid } = await until(() => running("limit=7.2"));
    symlinkSync(tone, `/proc/${pid}/root/job/output/b.wav`);
    await expect(job.wait()).rejects.toThrow('"b.wav", which is no ordinary file');
    expect(existsSync(request.output)).toBe(false);
  });
});

test.runIf(process.platform === "linux")(
  "a sandboxed command reads remote files, and dies with its worker",
  async (context) => {
    useProgram("bwrap", context);
    const rig = await useFleet();
    const web = new WebFiles();
    web.files.set("/a.wav", { data: readFileSync(rig.tone("a.wav")) });
    const roots = `web=${await startSite(rig, context, web.answer)},${rig.root}`;
    const worker = await rig.worker({ FFLEET_COMMANDS: "sandboxed", FFLEET_ROOTS: roots });
    const args = "-i {input} -filter_complex amovie={more}[b];[0][b]concat=2:0:1 {output}";
    const { result } = await run(
      rig,
      command(rig, "web://a.wav", args, "a.wav", { files: { more: "web://a.wav" } }),
    );
    expect(result.durationSeconds).toBe(1);

    await rig.fleet.add(command(rig, undefined, "-f lavfi -i sine=d=60,arealtime=limit=7.3 {output}"));
    const { pid } = await until(() => running("limit=7.3"));
    process.kill(worker.pid, "SIGKILL");
    await until(() => !inspect(pid));
    expect(running("limit=7.3")).toBeUndefined();
  },
);

test("a worker whose sandbox does not work runs no command, and doctor says why", async () => {
  const rig = await useFleet();
  rig.write(
    "bin/bwrap",
    "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n",
    0o755,
  );
  const env = { FFLEET_COMMANDS: "sandboxed", PATH: `${rig.path("bin")}:${process.env.PATH}` };
  const request = { ...command(rig, undefined, "-f lavfi -i sine=d=0.1 {output}"), attempts: 1 };
  await rig.worker(env);
  const [{ abilities, troubles }] = await rig.fleet.workers();
  expect(abilities.presets).not.toContain("ffmpeg");
  expect(troubles).toEqual([expect.stringContaining("No permissions")]);
  await expect(run(rig, request)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  expect((await rig.cli(["doctor"], env)).stdout).toMatch(/preset ffmpeg.*No permissions.*user namespaces/s);
});

test("an operator's preset takes input options, files and values, and other machines know it", async () => {
  const rig = await useFleet();
  const mixed = {
    name: "mixed",
    extension: "flac",
    args: "-t {length} -i {input} -i {bed} -i {sting} -filter_complex amix=3:first -metadata title={title}".split(
      " ",
    ),
    files: { bed: rig.tone("bed.wav"), sting: null },
    options: { length: { type: "number", default: 0.2 }, title: { type: "string" } },
  };
  const second = {
    name: "second",
    extension: "wav",
    args: ["-i", rig.path("bed.wav"), "-filter_complex", "amix"],
  };
  const broken = {
    name: "broken",
    extension: "wav",
    args: ["-i", "{bed}"],
    files: { bed: rig.path("missing.wav") },
  };
  await rig.worker({
    FFLEET_PRESETS: rig.write("own.json", JSON.stringify([mixed, second, broken])),
    FFLEET_COMMANDS: "trusted",
  });
  expect((await rig.fleet.workers())[0].troubles).toEqual([
    expect.stringMatching(/broken.*missing.wav does not exist/),
  ]);

  const input = rig.tone("a.wav");
  const sets = ["--set", "title=1984", "--set", "length=0.3", "--set", "files.sting=a.wav"];
  const add = ["add", input, "--preset", "mixed", "--out", rig.path("out"), ...sets];
  expect((await rig.cli([...add, "--dry-run"])).stdout).toContain("only its workers know");
  expect(JSON.parse((await rig.cli([...add, "--wait", "--json"])).stdout).result).toMatchObject({
    durationSeconds: 0.3,
  });

  const again = (title: string, sting = input) =>
    run(rig, {
      preset: "mixed",
      input,
      output: rig.path("out/a.flac"),
      overwrite: true,
      options: { title, length: 0.3, files: { sting } },
    });
  expect([(await again("1984")).result.action, (await again("1985")).result.action]).toEqual([
    "skip",
    "transcode",
  ]);
  await expect(again("1986", rig.write("list.wav", "ffconcat version 1.0\nfile bed.wav\n"))).rejects.toThrow(
    "playlist",
  );

  await run(rig, { preset: "second", input, output: rig.path("second.wav") });
  const { result } = await run(
    rig,
    command(rig, input, "-i {input} -i {b} -filter_complex concat=2:0:1 {output}", "a.wav", {
      files: { b: input },
    }),
  );
  expect(result.durationSeconds).toBe(1);
});
