import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { access, constants, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "@ffleet/host/cache-folder";
import { execa } from "execa";
import writeFileAtomic from "write-file-atomic";
import { findPreload } from "./preload.ts";

/** What a program prints for each flag, and the libraries with which it starts soonest. */
interface Interview {
  answers: string[];
  preload: string[];
}

async function ask(file: string, flag: string): Promise<string> {
  const args = flag === "-version" ? [flag] : ["-hide_banner", flag];
  const { stdout, failed } = await execa(file, args, { stdin: "ignore", timeout: 30_000, reject: false });
  return failed ? "" : stdout;
}

/** Changes when any of a program's files is replaced, or a library is installed that might take the place of one. */
function stampOf(files: string[]): string {
  const stats = [...files, "/etc/ld.so.cache"].map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((found) => `${found?.size}:${found?.mtimeMs}`).join();
}

async function isElf(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(4)).finally(() => handle.close());
  return buffer.toString("latin1") === "\x7fELF";
}

/** Where the loader does not tell a program's libraries, only that is kept. */
type Kept = { interview?: Interview; files: string[]; stamp: string };

async function recall(file: string, flags: string[], askAll: () => Promise<string[]>) {
  const folder = cacheFolder();
  const name = createHash("sha256").update([file, flags, process.env.LD_LIBRARY_PATH].join());
  const path = join(folder, `tool-${name.digest("hex").slice(0, 16)}.json`);
  const kept = await readFile(path, "utf8")
    .then((text): Kept => JSON.parse(text))
    .catch(() => undefined);
  if (kept && kept.stamp === stampOf(kept.files)) return kept.interview;

  // Finding the order takes a second or two, which pays only if it can be kept.
  await access(folder, constants.W_OK);
  const [found, answers] = await Promise.all([findPreload(file, folder), askAll()]);
  const interview = found && { answers, preload: found.preload };
  const files = [file, ...(found?.libraries ?? [])];
  if (answers.every(Boolean))
    await writeFileAtomic(path, JSON.stringify({ interview, files, stamp: stampOf(files) } satisfies Kept));
  return interview;
}

/**
 * Asks a program once for each time that it is installed, where glibc's loader tells which files it is made of. A script
 * could start any program, and is asked every time.
 */
export async function interview(file: string, flags: string[]): Promise<Interview> {
  let asked: Promise<string[]> | undefined;
  const askAll = () => (asked ??= Promise.all(flags.map((flag) => ask(file, flag))));
  const isKnowable = process.env.LD_PRELOAD === undefined && (await isElf(file).catch(() => false));
  const recalled = isKnowable && (await recall(file, flags, askAll).catch(() => undefined));
  return recalled || { answers: await askAll(), preload: [] };
}
