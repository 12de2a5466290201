import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from "node:fs";
import { basename, relative } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cleanEnv, cliPath } from "../support/command.ts";
import { processes } from "../support/processes.ts";
import { useProgram } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { useRig } from "../support/use-rig.ts";

const run = (...args) => ["run", "--preset", "audio", "--out", "out", "--json", ...args];
const redisOf = (rig) =>
  processes().filter(({ args }) => args[0].includes("redis-server") && args.join().includes(rig.folder));
const byOutput = (rig, records) =>
  Object.fromEntries(
    records.map(({ output, result, error }) => [relative(rig.root, output), result?.action ?? error.code]),
  );

test("a folder is mirrored, bad input fails alone, and a second run skips what is there", async () => {
  const rig = useRig();
  for (const name of ["a.wav", "deep/er/b.WAV", ".hidden/c.wav", "._d.wav"]) rig.tone(name);
  rig.write("notes.txt", "not media");
  rig.write("broken.mp3", "not media either");

  const first = await rig.cli(run("."));
  expect(byOutput(rig, first.records)).toEqual({
    "out/a.m4a": "transcode",
    "out/deep/er/b.m4a": "transcode",
    "out/broken.m4a": "INPUT_UNREADABLE",
  });
  expect([first.exitCode, first.records.length]).toEqual([1, 3]);

  rig.tone("a.aiff");
  const second = await rig.cli(run("."));
  expect(byOutput(rig, second.records)).toMatchObject({
    "out/a.m4a": "skip",
    "out/deep/er/b.m4a": "skip",
    "out/a.aiff.m4a": "transcode",
  });
  expect([second.records.length, redisOf(rig), rig.staging()]).toEqual([4, [], []]);
  expect(readdirSync(rig.folder).filter((name) => name.startsWith("ffleet-"))).toEqual([]);
});

test("any file name works, and reaches a terminal as text", async () => {
  const rig = useRig();
  const stems = [
    "Ep1: Pilot",
    "-intro",
    "100% %d",
    `it's "$(x)"`,
    "two\nlines",
    "日本語 é",
    "\x1b[31mred",
    "x".repeat(251),
  ];
  const out = "-o: %d 'x'\n";
  for (const stem of stems) rig.tone(`in/${stem}.wav`);
  const { exitCode, stdout } = await rig.cli(["run", "in", "--preset", "audio", `--out=${out}`]);
  expect([exitCode, stdout.split("\n").length, stdout.includes("\x1b")]).toEqual([0, stems.length, false]);
  expect(new Set(readdirSync(rig.path(out)))).toEqual(
    new Set([".ffleet", ...stems.map((stem) => `${stem}.m4a`)]),
  );
});

test("outputs may stand among the inputs, and are not taken for inputs next time", async () => {
  const rig = useRig();
  const before = readFileSync(rig.tone("a.wav"));
  for (const action of ["transcode", "skip"]) {
    const { records } = await rig.cli([
      "run",
      ".",
      "--preset",
      "audio",
      "--set",
      "format=wav",
      "--out",
      ".",
      "--json",
    ]);
    expect(byOutput(rig, records)).toEqual({ "a.wav.wav": action });
  }
  expect(readFileSync(rig.path("a.wav")).equals(before)).toBe(true);
});

test.each([
  ["SIGINT", 130],
  ["SIGKILL", undefined],
])("after %s nothing runs on, and the same command carries on", async (signal, exitCode) => {
  const rig = useRig();
  const args = [
    "run",
    rig.tone("a.wav", 0.2),
    rig.tone("b.wav", 3),
    "--preset",
    "paced",
    "--out",
    "out",
    "--cores",
    "1",
    "--json",
  ];
  const first = rig.start(args);
  await until(() => rig.encodes("b.wav").some(({ args }) => args.join().includes(rig.root)));
  first.signal(signal);
  expect((await first.ended()).exitCode).toBe(exitCode);
  await until(() => rig.encodes().length + redisOf(rig).length === 0);
  expect([existsSync(rig.path("out/b.wav")), rig.staging().length]).toEqual([false, exitCode ? 0 : 1]);

  const second = await rig.cli(args);
  expect(byOutput(rig, second.records)).toEqual({ "out/a.wav": "skip", "out/b.wav": "transcode" });
  expect([second.exitCode, rig.staging()]).toEqual([0, []]);
});

test("when its Redis dies in the middle of a batch, it ends with the cause", async () => {
  const rig = useRig();
  for (let n = 0; n < 200; n++) rig.tone(`in/${n}.wav`, 0.1);
  const command = rig.start(run("in"));
  await until(() => command.records.length > 0);
  process.kill(redisOf(rig)[0].pid, "SIGKILL");
  expect(await command.ended()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Redis ended"),
  });
  expect([rig.encodes(), rig.staging()]).toEqual([[], []]);
});

test("a hang-up without a terminal, as under nohup, and a full stdout do not stop the work", async () => {
  const rig = useRig();
  const inputs = [rig.tone("a.wav", 1), rig.tone("b.wav", 0.2)];
  const toFullDisk = ["sh", "-c", 'exec "$@" > /dev/full', "sh"];
  const command = rig.start(run(...inputs, "--preset", "paced", "--cores", "1"), {}, toFullDisk);
  await until(() => rig.encodes().length > 0);
  command.signal("SIGHUP");
  expect(await command.ended()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^ffleet: stdout: ENOSPC.*\n2 succeeded/),
  });
});

test("bars show on a terminal that has no size, and a disowned run outlasts that terminal", async (context) => {
  const rig = useRig();
  const line = `${process.execPath} ${cliPath} run ${rig.tone("a.wav", 2)} --preset paced --out out`;
  const terminal = execa(
    useProgram("script", context),
    ["-qc", `trap '' HUP; ${line}; echo $? > code.new; mv code.new code`, "/dev/null"],
    { cwd: rig.root, env: cleanEnv({ ...rig.env, SHELL: "/bin/sh" }), extendEnv: false, reject: false },
  );
  let shown = "";
  terminal.stdout.on("data", (data) => (shown += data));
  await until(() => /0 of 1 done +[█░]{20}/.test(shown));
  terminal.kill("SIGKILL");
  await until(() => existsSync(rig.path("code")));
  // Its last line could not be printed.
  expect([readFileSync(rig.path("code"), "utf8"), existsSync(rig.path("out/a.wav"))]).toEqual(["2\n", true]);
});

test("changed options need --overwrite", async () => {
  const rig = useRig();
  const input = rig.tone("a.wav");
  const actions = [];
  for (const more of [[], ["--set", "bitrate=64k"], ["--set", "bitrate=64k", "--overwrite"]]) {
    actions.push(byOutput(rig, (await rig.cli(run(input, ...more))).records)["out/a.m4a"]);
  }
  expect(actions).toEqual(["transcode", "OUTPUT_EXISTS", "transcode"]);
});

test("a rerun skips inputs that were touched and moved, --force does not, and --dry-run names what goes", async () => {
  const rig = useRig();
  utimesSync(rig.tone("in/a.wav"), 1e9, 1e9);
  const outcome = async (...args) => (await rig.cli(run(...args))).records[0];
  await outcome(rig.path("in"));
  utimesSync(rig.path("in/a.wav"), 2e8, 2e8);
  renameSync(rig.path("in"), rig.path("moved"));
  expect(await outcome(rig.path("moved"))).toMatchObject({ result: { action: "skip" } });
  const removes = [rig.path("out/a.m4a")];
  expect(await outcome(rig.path("moved"), "--force", "--dry-run")).toMatchObject({
    action: "transcode",
    removes,
  });
  expect(await outcome(rig.path("moved"), "--force")).toMatchObject({ result: { action: "transcode" } });
});

test("--dry-run prints the plan and the command, and writes nothing", async () => {
  const rig = useRig();
  const { exitCode, records } = await rig.cli(run(rig.tone("a.wav"), "--dry-run"));
  expect([exitCode, readdirSync(rig.root)]).toEqual([0, ["a.wav"]]);
  expect(records).toMatchObject([{ action: "transcode", plan: [expect.stringContaining("aac")] }]);
  expect(basename(records[0].command[0])).toBe("ffmpeg");
});

test.each([
  [["--preset", "audo"], {}, "did you mean audio?"],
  [["--set", "bitrat=96k"], {}, "did you mean bitrate?"],
  [["--set", "channels=99"], {}, "options.channels: expected number to be <=8, got 99"],
  [["--timeout", "soon"], {}, "timeout: expected a duration"],
  [["--attempts", "many"], {}, 'attempts: expected number, got "many"'],
  [["--overwite"], {}, "Did you mean --overwrite?"],
  [[], { FFLEET_NICE: "kind" }, "FFLEET_NICE: expected a whole number from 0 to 19"],
])("%j %j is refused before anything is done", async (flags, env, message) => {
  const rig = useRig();
  expect(await rig.cli(run(rig.tone("a.wav"), ...flags), env)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(rig.root)).toEqual(["a.wav"]);
});

test("settings are read from .env, as Windows saves it", async () => {
  const rig = useRig();
  rig.write(".env", Buffer.from("\uFEFFFFLEET_PREEMPT=maybe\r\n", "utf16le"));
  expect((await rig.cli(["presets"])).stderr).toContain(
    'FFLEET_PREEMPT: expected one of "suspend"|"evict", got "maybe"',
  );
});
