import { isAbsolute } from "node:path";
import { FleetError, seconds, validate } from "@ffleet/job";
import { findOriginals, isReplaced, type Original, purgeOriginal, restoreOriginal } from "@ffleet/storage";
import { localPath, toLocation } from "../batch/locations.ts";
import { exitCodes, usageError } from "../exit.ts";
import { type Invocation, program } from "../program.ts";
import { size } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";
import { count } from "../terminal/text.ts";

const folders = [
  "[folders...]",
  "where to look (default: the local FFLEET_ROOTS, or else the current folder)",
] as const;

function pathsOf({ args, settings }: Invocation): string[] {
  return args.map((argument) => {
    const path = localPath(toLocation(argument), settings.FFLEET_ROOTS);
    if (path === undefined) throw usageError(`expected a path on this machine, got ${argument}`);
    return path;
  });
}

async function* originalsOf(invocation: Invocation): AsyncGenerator<Original> {
  const roots = invocation.settings.FFLEET_ROOTS.map(({ path }) => path).filter(isAbsolute);
  const [paths = [process.cwd()]] = [pathsOf(invocation), roots].filter(({ length }) => length > 0);
  const seen = new Set<string>();
  for (const path of paths) yield* findOriginals(path, (problem) => tell(`left out: ${problem}`), seen);
}

function print(
  { output }: Invocation,
  { path, stored, stats, replacedAt, result }: Original,
  verb: string,
): void {
  output.print(
    { path, bytes: stats.size, replacedAt, stored, result },
    `${verb}  ${size(stats.size).padStart(8)}  ${path}`,
  );
}

async function list(invocation: Invocation): Promise<void> {
  let [files, bytes] = [0, 0];
  for await (const original of originalsOf(invocation)) {
    print(invocation, original, original.replacedAt.slice(0, 16).replace("T", " "));
    [files, bytes] = [files + 1, bytes + original.stats.size];
  }
  tell(`${count(files, "original")}, ${size(bytes)}`);
}

async function restore(invocation: Invocation): Promise<number> {
  let exitCode: number = exitCodes.done;
  for (const path of pathsOf(invocation)) {
    try {
      print(invocation, await restoreOriginal(path), "restored");
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      tell(`ffleet: ${error.code}: ${error.message}`);
      exitCode = exitCodes.jobFailed;
    }
  }
  return exitCode;
}

async function purge(
  invocation: Invocation<{ olderThan: string; force?: boolean; dryRun?: boolean }>,
): Promise<void> {
  const { olderThan, force, dryRun } = invocation.flags;
  const latest = Date.now() - 1000 * validate(seconds, olderThan, { at: ["--older-than"] });
  let [files, bytes] = [0, 0];
  for await (const original of originalsOf(invocation)) {
    if (Date.parse(original.replacedAt) > latest) continue;
    if (!force && !(await isReplaced(original))) {
      tell(
        `kept: the original of ${original.result.path}, as that has changed or moved; --force deletes it too`,
      );
      continue;
    }
    if (!dryRun) await purgeOriginal(original);
    print(invocation, original, dryRun ? "would delete" : "deleted");
    [files, bytes] = [files + 1, bytes + (original.stats.nlink > 1 ? 0 : original.stats.size)];
  }
  tell(`${dryRun ? "Would free" : "Freed"} ${size(bytes)} of ${count(files, "original")}`);
}

const originals = program
  .command("originals")
  .description("list, restore or delete the originals of files that --replace has replaced; needs no fleet");
originals
  .command("list")
  .description("list the originals, and the space that they take")
  .argument(...folders)
  .run(list);
originals
  .command("restore")
  .description("put originals back, in place of the files that replaced them")
  .argument("<files...>", "the replaced files")
  .run(restore);
originals
  .command("purge")
  .description("delete originals permanently, each after checking that its replacement is intact")
  .argument(...folders)
  .requiredOption(
    "--older-than <duration>",
    "only those replaced at least this long ago, such as 30d; 0 for all",
  )
  .option("--force", "also those whose replacement has changed or moved")
  .option("--dry-run", "say what would be freed, and delete nothing")
  .run(purge);
