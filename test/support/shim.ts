import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { cleanEnv } from "./command.ts";
import type { Rig } from "./rig.ts";

/** Writes a shim for a rig's fleet. Returns what runs a program with it first on PATH. */
export async function installShim(rig: Rig) {
  const bin = join(rig.folder, "it's bin");
  const { exitCode, stderr } = await rig.cli(["shim", bin]);
  if (exitCode !== 0) throw new Error(stderr);
  const path = bin + delimiter + process.env.PATH;
  let runs = 0;

  function run(program: string, args: string[], { env = {}, ...options } = {}) {
    const log = join(rig.folder, `shim${++runs}.log`);
    const child = execa(program, args, {
      cwd: rig.root,
      env: cleanEnv({ ...rig.env, PATH: path, FFLEET_SHIM_LOG: log, ...env }),
      extendEnv: false,
      stdin: "ignore",
      reject: false,
      forceKillAfterDelay: false,
      ...options,
    });
    /** Which way each of the program's ffmpeg commands has gone. */
    const ways = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(JSON.parse) : []);
    return Object.assign(child, { ways });
  }
  return { bin, path, run };
}
