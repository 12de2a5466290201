import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findInstallation } from "@ffleet/ffmpeg";
import { execa } from "execa";
import { hollowOut, isIdle } from "./idle-libraries.ts";

/** What every worker and every file of media tests asks first. */
const questions = {
  ffmpeg: ["-version", "-hide_banner -codecs", "-hide_banner -filters"],
  ffprobe: ["-version"],
};

const trials = {
  ffmpeg: "-v error -f lavfi -i testsrc2=d=0.1 -f lavfi -i sine=d=0.1 -c:v libx264 -c:a aac -f null -",
  ffprobe: "-v error -show_frames -f lavfi sine=d=0.1",
};

/**
 * A worker's order of a program's libraries, less those that only idle ones need, and with the idle ones hollow. Another
 * build may call one of those as it starts, so a program that fails its trial that way keeps them all.
 */
async function lighten(program: string, trial: string, libraries: string[], folder: string) {
  const hollow = libraries.filter(isIdle).map((library) => hollowOut(library, folder));
  const env = { LD_TRACE_LOADED_OBJECTS: "1", LD_PRELOAD: hollow.join(":") };
  const { stdout: loaded } = await execa(program, { env, reject: false });
  // The hollow ones come last, or a symbol that two libraries define would be taken from them.
  const light = [...libraries.filter((library) => loaded.includes(`${library} `)), ...hollow];
  const { failed, stderr } = await execa(program, trial.split(" "), {
    env: { LD_PRELOAD: light.join(":") },
    stdin: "ignore",
    timeout: 30_000,
    reject: false,
  });
  if (!failed && !stderr) return light;
  console.warn(`${program} does not run with hollow libraries, so the tests will take longer. ${stderr}`);
  return libraries;
}

/**
 * Fills a folder with scripts that stand for the ffmpeg and ffprobe on PATH. They give the tests' own commands and
 * wrappers a quick start, and repeat what each has said that it can do.
 */
export async function writeLaunchers(folder: string): Promise<void> {
  const hollows = join(folder, "hollow");
  mkdirSync(hollows, { recursive: true });
  const installation = await findInstallation().catch(() => undefined);
  for (const [name, asked] of Object.entries(questions)) {
    const libraries = installation?.preloads[name] ?? [];
    if (libraries.length === 0) continue;
    const light = await lighten(installation[name], trials[name], libraries, hollows);
    const startWith = (preload: string[]) =>
      `LD_PRELOAD='${preload.join(":")}' exec '${installation[name]}' "$@"`;
    // A sandbox hides the hollow libraries.
    const start = `[ -d '${hollows}' ] && ${startWith(light)}\n${startWith(libraries)}`;
    const lines = ["#!/bin/sh"];
    for (const question of asked) {
      const answer = join(folder, `${name} ${question}.txt`);
      await execa("sh", ["-c", start, "sh", ...question.split(" ")], { stdout: { file: answer } });
      lines.push(`[ "$*" = '${question}' ] && exec /bin/cat '${answer}'`);
    }
    writeFileSync(join(folder, name), [...lines, start, ""].join("\n"), { mode: 0o755 });
  }
}
