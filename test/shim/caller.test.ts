import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { useProgram } from "../support/programs.ts";
import { reach } from "../support/rig.ts";
import { until } from "../support/until.ts";
import { useShimFleet } from "./support.ts";

const { rig, shim } = useShimFleet();
const ffmpeg = (line: string, options = {}) => shim.run("ffmpeg", line.split(" "), options);

beforeAll(() => {
  rig.tone("a.wav");
  rig.tone("long.wav", 100);
});

/** The id that the shim announces, once ffmpeg's own log has begun to follow it. */
function jobOf(run: ReturnType<typeof ffmpeg>): Promise<string> {
  let text = "";
  run.stderr.on("data", (chunk) => (text += chunk));
  return until(() => /as job (\w+).*Output #0/s.exec(text)?.[1]);
}

test("the caller gets ffmpeg's log with its own file names, its progress, and its priority and tenant", async () => {
  const env = { FFLEET_PRIORITY: "high", FFLEET_TENANT: "acme" };
  const run = ffmpeg("-i a.wav -progress pipe:1 ./b.flac", { env });
  const { stdout, stderr } = await run;
  expect(stderr).toMatch(/ffmpeg version.*from 'a.wav'.*to '.\/b.flac'/s);
  expect(stdout).toMatch(/out_time=00:00:00.*progress=end$/s);
  const job = await rig.fleet.job(run.ways()[0].job).status();
  expect(job).toMatchObject({ state: "succeeded", priority: "high", tenant: "acme", groups: ["shim"] });
});

test("a command that only measures runs on the fleet, and a quiet one prints nothing", async () => {
  const [measuring, quiet] = [
    ffmpeg("-i a.wav -af volumedetect -f null -"),
    ffmpeg("-v error -i a.wav q.wav"),
  ];
  expect((await measuring).stderr).toContain("max_volume: -14");
  expect(await quiet).toMatchObject({ exitCode: 0, stderr: "", stdout: "" });
  expect([...measuring.ways(), ...quiet.ways()]).toMatchObject([{ ran: "fleet" }, { ran: "fleet" }]);
});

test("a failure has ffmpeg's exit code and words", async () => {
  const line = "-v error -i a.wav -ar nonsense c.wav";
  const direct = await execa("ffmpeg", line.split(" "), { cwd: rig.root, reject: false });
  const run = ffmpeg(line);
  const words = (text: string) => text.replace(/ @ 0x\w+/g, "");
  expect(words((await run).stderr)).toBe(words(direct.stderr));
  expect(run.ways()).toMatchObject([{ ran: "fleet", exitCode: direct.exitCode }]);
  expect((await run).exitCode).toBe(direct.exitCode);
});

test("only -y replaces a file, and does so in place", async () => {
  const path = rig.write("old.wav", "old", 0o600);
  const before = statSync(path);
  expect((await ffmpeg("-n -i a.wav old.wav")).stderr).toMatch(/already exists. Exiting/);
  expect((await ffmpeg("-i a.wav old.wav")).stderr).toMatch(/Not overwriting/);
  expect(readFileSync(path, "utf8")).toBe("old");
  await ffmpeg("-y -i a.wav old.wav", { env: { FFLEET_SHIM: "strict" } });
  expect(statSync(path)).toMatchObject({ ino: before.ino, mode: before.mode });
  expect(readFileSync(path, "latin1")).toMatch(/^RIFF/);
});

test("without -y, a file that appears during the job is kept", async () => {
  await rig.fleet.pause();
  const run = ffmpeg("-i a.wav late.wav");
  await once(run.stderr, "data");
  const path = rig.write("late.wav", "theirs");
  await rig.fleet.resume();
  expect(await run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("already exists") });
  expect(readFileSync(path, "utf8")).toBe("theirs");
});

test("a named root may be mounted at another path", async (context) => {
  const mount = join(rig.folder, "mount");
  mkdirSync(mount);
  const args = `--dev-bind / / --bind ${rig.root} ${mount} --chdir ${mount} ffmpeg -i a.wav d.wav`.split(" ");
  const run = shim.run(useProgram("bwrap", context), args, { env: { FFLEET_ROOTS: `media=${mount}` } });
  expect((await run).exitCode).toBe(0);
  expect((await rig.fleet.job(run.ways()[0].job).status()).input).toBe("media://a.wav");
  expect(existsSync(rig.path("d.wav"))).toBe(true);
});

test("a root that is other storage on the worker is noticed, and the command runs here", async () => {
  const other = join(rig.folder, "other");
  mkdirSync(other);
  const copy = `cp '${rig.path("long.wav")}' a.wav; ffmpeg -i a.wav -af volumedetect -f null -`;
  const run = shim.run("sh", ["-c", copy], { cwd: other, env: { FFLEET_ROOTS: `media=${other}` } });
  expect((await run).stderr).toContain("n_samples: 800000");
  expect(run.ways()).toMatchObject([{ ran: "local", reason: expect.stringContaining("INPUT_NOT_FOUND") }]);
});

test.for([
  ["q", (run) => run.stdin.write("q"), 255],
  ["SIGINT", (run) => run.kill("SIGINT"), 255],
  ["SIGTERM", (run) => run.kill("SIGTERM"), 255],
  ["SIGKILL", (run) => run.kill("SIGKILL"), undefined],
  ["SIGKILL to the whole group", (run) => process.kill(-run.pid, "SIGKILL"), undefined],
])("%s ends the job, and leaves nothing", async ([name, end, exitCode]) => {
  const cwd = rig.path(name);
  mkdirSync(cwd);
  // As under a script's `&`, the shim starts with SIGINT ignored.
  const script = "trap '' INT; exec ffmpeg -i ../long.wav -af arealtime b.wav";
  const run = shim.run("sh", ["-c", script], { cwd, stdin: "pipe", detached: true });
  const job = rig.fleet.job(await jobOf(run));
  end(run);
  expect((await run).exitCode).toBe(exitCode);
  await reach(job, "cancelled");
  await until(() => readdirSync(cwd).length === 0);
});

test("a local command is the process that the caller started, with all of its stdin", async () => {
  const input = readFileSync(rig.path("a.wav"));
  const run = ffmpeg("-v error -i - -f s16le -", { stdin: "pipe", encoding: "buffer" });
  await until(() => readFileSync(`/proc/${run.pid}/comm`, "utf8") === "ffmpeg\n" && run.ways().length > 0);
  run.stdin.end(input);
  expect(Buffer.from((await run).stdout)).toEqual(input.subarray(44));
});

test.for<[string, string, object, RegExp]>([
  ["a path outside the roots", "../outside.wav", {}, /outside the fleet's roots/],
  [
    "a fleet that is down",
    "down.wav",
    { FFLEET_REDIS_URL: join(rig.folder, "none.sock") },
    /no fleet answers/,
  ],
  ["a fleet without workers", "none.wav", { FFLEET_PREFIX: "other" }, /has no worker/],
])("with %s a command runs here and says why, or fails if strict", async ([, output, env, reason]) => {
  const refused = await ffmpeg(`-v error -i a.wav ${output}`, { env: { ...env, FFLEET_SHIM: "strict" } });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(reason) });
  expect(existsSync(rig.path(output))).toBe(false);
  const local = await ffmpeg(`-i a.wav ${output}`, { env });
  expect(local).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(reason) });
  expect(existsSync(rig.path(output))).toBe(true);
});

test("even a strict shim answers questions", async () => {
  const { stdout, stderr } = await ffmpeg("-version", { env: { FFLEET_SHIM: "strict" } });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^ffmpeg version/), ""]);
});

test("`ffleet shim` replaces only a shim, and never stands in for itself", async () => {
  const real = rig.write("bin/ffmpeg", "a real program");
  expect((await rig.cli(["shim", "bin"])).stderr).toContain("is not a shim");
  expect(readFileSync(real, "utf8")).toBe("a real program");
  const before = readFileSync(join(shim.bin, "ffmpeg"), "utf8");
  await rig.cli(["shim", shim.bin], { PATH: shim.path });
  expect(readFileSync(join(shim.bin, "ffmpeg"), "utf8")).toBe(before);
});
