import {
  builtInPresets,
  closestName,
  FleetError,
  ignoring,
  isBuiltIn,
  type OperatorPreset,
  priorities,
  type Root,
} from "@ffleet/job";
import { readOperatorPresets } from "@ffleet/settings";
import { sha256 } from "@ffleet/storage";
import { Option } from "commander";
import { watchDropFolders } from "../batch/drop-folder.ts";
import { printDryRun } from "../batch/dry-run.ts";
import { enqueue, printJobs } from "../batch/enqueue.ts";
import { follow } from "../batch/follow.ts";
import { assertWithinRoots, locationsOf, rootsSeenFromHere, toLocation } from "../batch/locations.ts";
import { type PaceFlags, paceFlags } from "../batch/pace.ts";
import { type BatchFlags, batchFlags, checkFlags, outOf, toRequests } from "../batch/requests.ts";
import { exitCodes } from "../exit.ts";
import { type Invocation, program } from "../program.ts";
import { exitCodeAfter } from "../serve.ts";
import { interruption } from "../signals.ts";
import { tell } from "../terminal/output.ts";

type Flags = BatchFlags & PaceFlags & { wait?: boolean; watch?: boolean };

async function add(invocation: Invocation<Flags>): Promise<number> {
  const { args, flags, settings, output, fleet } = invocation;
  let presets = readOperatorPresets(settings);
  const isKnown = (name: string) =>
    isBuiltIn(name) || (flags.dryRun && presets.some((own) => own.name === name));
  if (!flags.preset.every(isKnown))
    presets = await fleet.operatorPresets({ away: true }).catch(unlessMistyped(flags, presets));
  if (flags.dryRun)
    return printDryRun(await toRequests(args, flags, { settings, presets }), settings, output, presets);
  checkFlags(flags, presets);

  // A tenant's token does not show the workers, and the server checks its locations.
  const workers = await fleet.workers().catch(ignoring("FORBIDDEN"));
  const roots = [...settings.FFLEET_ROOTS, ...rootsSeenFromHere(workers ?? [])];
  const requests = flags.watch ? [] : await toRequests(args, flags, { settings, roots, presets });
  const locations = flags.watch ? args.concat(flags.out ?? []).map(toLocation) : locationsOf(requests);
  if (workers?.length === 0) tell("No worker is running yet, so the jobs will wait.");
  else if (workers) await assertWithinRoots(locations, await fleet.roots());
  if (flags.watch) return addArrivals(invocation, { roots, presets });

  const { ids, exitCode } = await enqueue(fleet, requests);
  if (flags.wait) return (await follow(fleet, ids, { output, signal: interruption() })) || exitCode;
  await printJobs(invocation, ids);
  return exitCode;
}

async function addArrivals(
  invocation: Invocation<Flags>,
  known: { roots: Root[]; presets: OperatorPreset[] },
) {
  const { args, flags, settings, fleet } = invocation;
  const signal = interruption();
  await watchDropFolders(args, { flags, roots: known.roots, signal }, async (only) => {
    // With a key, a watcher that is started again rejoins the jobs that it had queued.
    const key = flags.key ?? `watch-${sha256(outOf(flags) ?? "replace").slice(0, 16)}`;
    const { ids, exitCode } = await enqueue(
      fleet,
      await toRequests(args, { ...flags, key }, { ...known, settings, only }),
    );
    if (exitCode === exitCodes.redisUnreachable)
      throw new FleetError("REDIS_UNREACHABLE", "some files were not queued");
    await printJobs(invocation, ids);
  });
  return exitCodeAfter(signal.reason);
}

/** Without Redis an unknown preset may be a worker's own, but a near miss of a known one is a slip either way. */
function unlessMistyped(flags: Flags, presets: OperatorPreset[]) {
  return (error: unknown): never => {
    const unknown = flags.preset.filter((name) => !isBuiltIn(name));
    if (unknown.every((name) => closestName(name, Object.keys(builtInPresets)))) checkFlags(flags, presets);
    throw error;
  };
}

program
  .command("add")
  .with(batchFlags)
  .description("queue jobs on a running fleet")
  .choice("--priority <priority>", "the jobs' priority (default: normal)", priorities)
  .option(
    "--tenant <name>",
    "the customer that the jobs belong to, for fair sharing and usage totals (default: default)",
  )
  .repeatable(
    "--group <name>",
    "put the jobs in a group, to wait for, promote or cancel them together; repeatable",
  )
  .repeatable("--after <id>", "start only once this job has succeeded; repeatable")
  .option("--key <key>", "avoid duplicates: if an unfinished job has this key, return it and add nothing")
  .option("--once", "with --key, also return a job that has already ended")
  .option("--wait", "show the jobs' progress, and exit when they have ended")
  .addOption(
    new Option("--watch", "keep running, and queue each new file that appears in the folders").conflicts([
      "wait",
      "dryRun",
    ]),
  )
  .with(paceFlags)
  .runOnFleet(add);
