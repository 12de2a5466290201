import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import { Fleet, type Job, type JobHandle } from "@ffleet/sdk";
import { execa } from "execa";
import { Command } from "./command.ts";
import { madeOnce } from "./made-once.ts";
import { processes } from "./processes.ts";
import { TestRedis } from "./redis.ts";
import { until } from "./until.ts";

/** Real ffmpeg runs that take as long as their input plays and next to no CPU, so a test can act while they run. */
export const pacedPresets = [
  { name: "paced", extension: "wav", args: ["-af", "arealtime"], trial: false },
  { name: "paced-wide", extension: "wav", args: ["-af", "arealtime"], maxCores: 2, trial: false },
];

/** A scratch folder with a root in it, and the Redis, workers and commands that are started there. */
export class Rig {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "ff-")));
  readonly root = join(this.folder, "root");
  readonly redis = new TestRedis(join(this.folder, "redis"));
  readonly fleet = new Fleet({ redis: this.redis.socket, prefix: "ffleet" });
  readonly env: Record<string, string | undefined> = {
    FFLEET_REDIS_URL: this.redis.socket,
    FFLEET_DATA: join(this.folder, "data"),
    FFLEET_PRESETS: join(this.folder, "presets.json"),
    FFLEET_MIN_FREE: "0",
    FFLEET_PORT: "0",
    TMPDIR: this.folder,
  };
  readonly #cleanUps: (() => unknown)[] = [];
  #names = 0;

  constructor() {
    mkdirSync(this.root);
    writeFileSync(join(this.folder, "presets.json"), JSON.stringify(pacedPresets));
  }

  /** Runs when the rig closes, last first. */
  defer(cleanUp: () => unknown) {
    this.#cleanUps.unshift(cleanUp);
  }

  async close() {
    for (const cleanUp of this.#cleanUps) await cleanUp();
    await this.fleet.close();
    await this.redis.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  path(...segments: string[]) {
    return join(this.root, ...segments);
  }

  write(name: string, content: string | Uint8Array, mode?: number) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content, { mode });
    return this.path(name);
  }

  /** A mono 8 kHz tone of a whole number of hertz, as a WAV file. */
  tone(name: string, seconds = 0.5, hertz = 440) {
    const second = Int16Array.from({ length: 8000 }, (_, n) => 6000 * Math.sin((n * hertz * Math.PI) / 4000));
    const samples = Buffer.alloc(2 * Math.floor(seconds * 8000), Buffer.from(second.buffer));
    const header = Buffer.from(
      "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data....",
      "latin1",
    );
    header.writeUInt32LE(36 + samples.byteLength, 4);
    header.writeUInt32LE(samples.byteLength, 40);
    return this.write(name, Buffer.concat([header, samples]));
  }

  /** A silent video that no browser plays, so `web` must encode it. */
  video(name: string, seconds = 1, size = "320x240") {
    const args = `-v error -nostdin -f lavfi -i testsrc2=s=${size}:r=25:d=${seconds} -c:v mpeg4 -q:v 4`;
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    return madeOnce(args + extname(name), path, () => execa("ffmpeg", [...args.split(" "), path]));
  }

  /** A request for a short conversion, with an input and an output of its own. */
  quick(fields = {}) {
    const name = `job${++this.#names}`;
    return {
      input: this.tone(`${name}.wav`),
      output: this.path("out", `${name}.m4a`),
      preset: "audio",
      ...fields,
    };
  }

  /** A request that runs for `seconds`. */
  paced(seconds: number, fields = {}) {
    const name = `job${++this.#names}`;
    return {
      input: this.tone(`${name}.wav`, seconds),
      output: this.path("out", `${name}.wav`),
      preset: "paced",
      ...fields,
    };
  }

  /** Starts an `ffleet` command, optionally through another program such as `taskset`. */
  start(args: string[], env = {}, via: string[] = []) {
    const command = new Command(args, { cwd: this.root, env: { ...this.env, ...env }, via });
    this.defer(() => command.kill());
    return command;
  }

  cli(args: string[], env = {}) {
    return this.start(args, env).ended();
  }

  /** A worker with one core unless told otherwise, once the fleet lists it. */
  async worker(env = {}) {
    const name = `worker${++this.#names}`;
    const command = this.start(["worker"], {
      FFLEET_ROOTS: this.root,
      FFLEET_CORES: "1",
      FFLEET_WORKER_NAME: name,
      ...env,
    });
    const isListed = async () => (await this.fleet.workers()).some(({ pid }) => pid === command.pid);
    await Promise.race([
      until(isListed),
      command.ended().then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    return Object.assign(command, { name });
  }

  /** The ffmpeg processes that work on this rig's files, or on one input. */
  encodes(input = this.folder) {
    return processes(
      (args) => basename(args[0] ?? "") === "ffmpeg" && args.some((arg) => arg.includes(input)),
    );
  }

  /** The staging folders under the rig's folder. */
  staging(folder = ""): string[] {
    let entries = [];
    try {
      entries = readdirSync(join(this.folder, folder), { withFileTypes: true });
    } catch (error) {
      // A worker may remove a folder meanwhile.
      if (error.code !== "ENOENT") throw error;
    }
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (folder.endsWith(".ffleet/staging")) return [path];
      return entry.isDirectory() ? this.staging(path) : [];
    });
  }
}

/** The job at the first moment at which it is in this state, or passes this test. */
export async function reach(job: JobHandle, wanted: Job["state"] | ((job: Job) => boolean)) {
  let last;
  for await (last of job.updates())
    if (typeof wanted === "string" ? last.state === wanted : wanted(last)) return last;
  throw new Error(`the job ended without reaching ${String(wanted)}: ${JSON.stringify(last)}`);
}

export const encoding = (job: Job) => job.state === "running" && job.progress > 0;
