import { FleetError, failureCodes, hasCode, type Job } from "@ffleet/job";
import type { ConversionOptions, Library, ScanReport } from "@ffleet/library";
import bytes from "bytes";
import { printJobs } from "../batch/enqueue.ts";
import { assertWithinRoots, localPath, rootsSeenFromHere, toLocation } from "../batch/locations.ts";
import { type PaceFlags, paceFlags, paceOf } from "../batch/pace.ts";
import { parseSets } from "../batch/set-options.ts";
import { exitCodes, usageError } from "../exit.ts";
import { type FleetCommand, type Invocation, program } from "../program.ts";
import { exitCodeAfter } from "../serve.ts";
import { interruption } from "../signals.ts";
import { tell } from "../terminal/output.ts";
import { count, table } from "../terminal/text.ts";

interface Flags extends PaceFlags {
  out: string;
  set?: string[];
  exclude?: string[];
  dryRun?: boolean;
  prune?: boolean;
  viewer?: string;
  wait?: boolean;
}

type Run = (library: Library, invocation: Invocation<Flags>, signal: AbortSignal) => Promise<number | void>;

const stopPatienceMs = 3000;

async function pathOf(argument: string, { settings, fleet }: Invocation): Promise<string> {
  const location = toLocation(argument);
  const path =
    localPath(location, settings.FFLEET_ROOTS) ??
    localPath(location, rootsSeenFromHere(await fleet.workers()));
  if (path === undefined)
    throw usageError(`${argument} cannot be found from this machine: add its root to FFLEET_ROOTS`);
  return path;
}

function withLibrary(command: FleetCommand, run: Run): void {
  command.requiredOption(
    "-o, --out <folder>",
    "the folder for the library's converted videos and its catalog",
  );
  command.runOnFleet<Flags>(async (invocation) => {
    const { Library } = await import("@ffleet/library");
    const onError = ({ message }: Error) => tell(`ffleet: ${message}`);
    const library = new Library({
      fleet: invocation.fleet,
      out: await pathOf(invocation.flags.out, invocation),
      onError,
    });
    const signal = interruption();
    // A walk over a NAS can take minutes, and the next scan mends whatever is cut short.
    signal.addEventListener("abort", () =>
      setTimeout(() => process.exit(exitCodes.interrupted), stopPatienceMs).unref(),
    );
    try {
      return await run(library, invocation, signal);
    } catch (error) {
      if (signal.aborted) return exitCodes.interrupted;
      throw error;
    } finally {
      await library.close();
    }
  });
}

/** What `scan` and `watch` share. A folder that no worker can reach is refused before an hour of probing. */
async function scanOptions(invocation: Invocation<Flags>, signal: AbortSignal) {
  const { args, flags, fleet, settings } = invocation;
  const options: ConversionOptions = parseSets("web", flags.set ?? []);
  if (!flags.dryRun) {
    const workers = await fleet.workers();
    const roots = workers.flatMap(({ roots }) => roots);
    const shared = settings.FFLEET_ROOTS.filter(
      ({ name }) => name && roots.some((root) => root.name === name),
    );
    if (workers.length === 0) tell("No worker is running yet, so the jobs will wait.");
    else await assertWithinRoots([...args, flags.out].map(toLocation), [...roots, ...shared]);
  }
  let toldAt = performance.now();
  function onProgress(done: number, total: number): void {
    if (performance.now() - toldAt < 5000) return;
    toldAt = performance.now();
    tell(`Probed ${done} of ${count(total, "new file")}`);
  }
  return { options, exclude: flags.exclude, signal, onProgress };
}

function summary({ counts, estimatedBytes, pruned }: ScanReport): string {
  const { playable, converted, remux, transcode, skipped, failed } = counts;
  const parts = {
    playable,
    converted,
    "to remux": remux,
    "to transcode": transcode,
    skipped,
    failed,
    pruned,
  };
  const list = Object.entries(parts).flatMap(([label, amount]) => (amount > 0 ? `${amount} ${label}` : []));
  const space = estimatedBytes > 0 ? `; needs about ${bytes(estimatedBytes, { decimalPlaces: 1 })} more` : "";
  return `${list.join(", ") || "no videos"}${space}`;
}

/** Prints the new jobs, and each file that was left out, unless `told` has it. */
async function printReport(
  invocation: Invocation,
  report: ScanReport,
  told = new Set<string>(),
): Promise<void> {
  await printJobs(invocation, report.queued);
  for (const { status, path, reason } of report.findings) {
    const line = `${status} ${path}: ${reason}`;
    if (reason === undefined || reason === "it is excluded" || told.has(line)) continue;
    told.add(line);
    tell(line);
  }
  tell(`${count(report.queued.length, "job")} queued; ${summary(report)}`);
}

const scan: Run = async (library, invocation, signal) => {
  const { args, flags, output } = invocation;
  const options = { ...(await scanOptions(invocation, signal)), dryRun: flags.dryRun, prune: flags.prune };
  const report = await library.scan(await pathOf(args[0] ?? "", invocation), options);
  if (!flags.dryRun) return printReport(invocation, report);
  const { folder, findings, counts, estimatedBytes, pruned, removals } = report;
  for (const finding of findings) {
    const { status, path, reason } = finding;
    output.print(finding, `${status.padEnd(9)}  ${path}${reason ? `: ${reason}` : ""}`);
  }
  const lines = removals.map(({ path, reason }) => `would remove ${path}: ${reason}`);
  output.print({ folder, counts, estimatedBytes, pruned, removals }, [...lines, summary(report)]);
};

const watch: Run = async (library, invocation, signal) => {
  const folder = await pathOf(invocation.args[0] ?? "", invocation);
  const options = { ...paceOf(invocation.flags), ...(await scanOptions(invocation, signal)) };
  const told = new Set<string>();
  tell(`Watching ${folder}`);
  for await (const report of library.watch(folder, options)) await printReport(invocation, report, told);
  return exitCodeAfter(signal.reason);
};

const printPlayback: Run = async (library, invocation, signal) => {
  const { args, flags, output } = invocation;
  let told = "waiting for a free core: other urgent jobs are using them all";
  function onUpdate({ waitingReason }: Job): void {
    if (waitingReason === undefined || waitingReason === told) return;
    told = waitingReason;
    tell(`Waiting: ${waitingReason}`);
  }
  const playback = await library.play(await pathOf(args[0] ?? "", invocation), {
    viewer: flags.viewer,
    signal,
    onUpdate,
  });
  output.print(playback, playback.path);
  if (playback.type !== "hls" || !flags.wait) return;
  const path = await library.converted(playback.id, { signal });
  output.print({ id: playback.id, type: "mp4", path }, path);
};

const play: Run = (...given) =>
  printPlayback(...given).catch((error: unknown) => {
    if (!(error instanceof FleetError && hasCode(error, ...failureCodes, "CANCELLED"))) throw error;
    tell(`ffleet: ${error.code}: ${error.message}`);
    return exitCodes.jobFailed;
  });

async function parse({ args, output }: Invocation): Promise<void> {
  const names = args.map((await import("@ffleet/library")).parseName);
  const rows = names.map(({ kind, title, year, season, episode, date, path }) =>
    [kind, title, year, season, episode ?? date, path].map((cell) => String(cell ?? "-")),
  );
  output.printTable(names, table([["KIND", "TITLE", "YEAR", "SEASON", "EPISODE", "PATH"], ...rows]));
}

const library = program
  .command("library")
  .description("convert a video library for browsers, starting with what is being watched");
const scanning = (name: string, description: string) =>
  library
    .command(`${name} <folder>`)
    .description(description)
    .repeatable("--set <option=value>", "set an option of the web preset, such as maxHeight=720; repeatable")
    .repeatable("--exclude <glob>", "skip the files and folders that match this pattern; repeatable");

library.command("parse <names...>").description("read titles, years and episodes from file names").run(parse);
withLibrary(
  scanning("scan", "queue a conversion for each video in the folder that browsers cannot play")
    .option("--dry-run", "print counts, the disk space needed and what would be removed, and write nothing")
    .option("--prune", "delete converted videos whose source files no longer exist"),
  scan,
);
withLibrary(
  scanning("watch", "scan the folder, then keep running and queue each new video").with(paceFlags),
  watch,
);
withLibrary(
  library
    .command("play <file>")
    .description("convert a video urgently if it needs it, and print where to play it as soon as possible")
    .option(
      "--viewer <name>",
      "who is watching, so that several viewers' next episodes all keep their priority",
    )
    .option("--wait", "after printing an HLS stream, wait for the MP4 and print that too"),
  play,
);
