// Follows the manual of an installed package: checks its links, type-checks its TypeScript, and runs the shell
// commands of the README and the guides, each page in a home folder of its own.
// Usage: npx tsx test/manual/follow.ts <a project with ffleet and @types/node installed> [page]...

import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { execa } from "execa";
import pMap from "p-map";
import { cleanEnv } from "../support/command.ts";
import { brokenLinks } from "./links.ts";
import { type Page, program, readPages } from "./pages.ts";

const [project, ...only] = process.argv.slice(2);
const installed = resolve(project, "node_modules/ffleet");
const scratch = mkdtempSync(join(tmpdir(), "manual-"));
const samples = join(scratch, "samples");
const script = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");

async function typeCheck(pages: Page[]) {
  const folder = resolve(project, "manual");
  mkdirSync(folder, { recursive: true });
  const files = pages.map((page) => {
    const file = `${basename(page.path, ".md")}.mts`;
    writeFileSync(join(folder, file), program(page, "ts"));
    return file;
  });
  const compilerOptions = { module: "nodenext", strict: true, noEmit: true, types: ["node"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  await execa("tsc", ["-p", folder], { preferLocal: true, stdout: "inherit" });
  console.log(`the TypeScript of ${files.length} pages type-checks`);
}

async function runCommands(page: Page) {
  const home = join(scratch, basename(page.path, ".md"));
  cpSync(samples, home, { recursive: true });
  const env = cleanEnv({
    HOME: home,
    CLI: join(installed, "dist/cli.js"),
    FFLEET_DATA: join(home, "data"),
    FFLEET_PORT: "0",
    FFLEET_MIN_FREE: "0",
  });
  const { failed, all, durationMs } = await execa("bash", ["-c", script("reader.sh") + program(page, "sh")], {
    cwd: home,
    env,
    extendEnv: false,
    stdin: "ignore",
    all: true,
    reject: false,
    timeout: 180_000,
  });
  if (failed || only.length > 0) console.log(all);
  if (failed) process.exitCode = 1;
  console.log(
    `the commands of ${page.path} ${failed ? "FAILED" : "work"} (${Math.round(durationMs / 1000)} s)`,
  );
}

try {
  const manual = readPages(installed);
  const pages = manual.filter(({ path }) => only.length === 0 || only.includes(path));
  const guides = pages.filter((page) => /^README|guides/.test(page.path) && program(page, "sh"));
  mkdirSync(samples);
  await execa("bash", ["-ec", script("samples.sh")], { cwd: samples });
  await pMap(guides, runCommands, { concurrency: 2 });
  await typeCheck(pages.filter((page) => program(page, "ts")));
  assert.deepEqual(brokenLinks(installed, manual), []);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
