import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findInstallation } from "@ffleet/ffmpeg";
import { execa } from "execa";

/** What every worker and every file of media tests asks first. */
const questions = {
  ffmpeg: ["-version", "-hide_banner -codecs", "-hide_banner -filters"],
  ffprobe: ["-version"],
};

/**
 * Fills a folder with scripts that stand for the ffmpeg and ffprobe on PATH. They give the tests' own commands and
 * wrappers the quick start that a worker gives its tools, and repeat what each has said that it can do.
 */
export async function writeLaunchers(folder: string): Promise<void> {
  mkdirSync(folder);
  const installation = await findInstallation().catch(() => undefined);
  for (const [name, asked] of Object.entries(questions)) {
    const preload = installation?.preloads[name].join(":");
    if (!preload) continue;
    const start = `LD_PRELOAD='${preload}' exec '${installation[name]}' "$@"`;
    const lines = ["#!/bin/sh"];
    for (const question of asked) {
      const answer = join(folder, `${name} ${question}.txt`);
      await execa("sh", ["-c", start, "sh", ...question.split(" ")], { stdout: { file: answer } });
      lines.push(`[ "$*" = '${question}' ] && exec /bin/cat '${answer}'`);
    }
    writeFileSync(join(folder, name), [...lines, start, ""].join("\n"), { mode: 0o755 });
  }
}
