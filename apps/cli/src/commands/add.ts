import {
  builtInPresets,
  closestName,
  FleetError,
  isBuiltIn,
  type OperatorPreset,
  priorities,
  type Root,
} from "@ffleet/job";
import { readOperatorPresets } from "@ffleet/settings";
import { sha256 } from "@ffleet/storage";
import { type Command, Option } from "commander";
import { watchDropFolders } from "../batch/drop-folder.ts";
import { printDryRun } from "../batch/dry-run.ts";
import { enqueue, printJobs } from "../batch/enqueue.ts";
import { follow } from "../batch/follow.ts";
import { type PaceFlags, withPaceFlags } from "../batch/pace.ts";
import { assertWithinRoots, locationsOf, rootsSeenFromHere, toLocation } from "../batch/places.ts";
import { type BatchFlags, checkFlags, toRequests, withBatchFlags } from "../batch/requests.ts";
import { exitCodes } from "../exit.ts";
import { act, type Invocation, repeatable, withFleetFlags } from "../invocation.ts";
import { exitCodeAfter } from "../serve.ts";
import { interruption } from "../signals.ts";
import { tell } from "../terminal/output.ts";

type Flags = BatchFlags & PaceFlags & { wait?: boolean; watch?: boolean };

async function add(invocation: Invocation<Flags>): Promise<number> {
  const { args, flags, settings, output, fleet } = invocation;
  let presets = readOperatorPresets(settings);
  if (flags.dryRun) {
    return printDryRun(await toRequests(args, flags, { settings, presets }), settings, output);
  }
  if (!flags.preset.every(isBuiltIn))
    presets = await fleet.operatorPresets({ away: true }).catch(unlessMistyped(flags, presets));
  checkFlags(flags, presets);

  const workers = await fleet.workers();
  const roots = [...settings.FFLEET_ROOTS, ...rootsSeenFromHere(workers)];
  const requests = flags.watch ? [] : await toRequests(args, flags, { settings, roots, presets });
  const locations = flags.watch ? [...args, flags.out].map(toLocation) : locationsOf(requests);
  if (workers.length === 0) tell("No worker is running yet, so the jobs will wait.");
  else await assertWithinRoots(locations, await fleet.roots());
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
    const key = flags.key ?? `watch-${sha256(toLocation(flags.out)).slice(0, 16)}`;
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

export function addAddCommand(program: Command): void {
  const command = withBatchFlags(program.command("add"))
    .description("queue jobs for a fleet")
    .addOption(new Option("--priority <priority>", "default: normal").choices(priorities))
    .option("--tenant <name>", "whose jobs they are, for fair shares and usage")
    .addOption(repeatable("--group <name>", "a label by which to follow, promote or cancel them; repeatable"))
    .option("--key <key>", "while a job with this key is unfinished, return that one")
    .option("--once", "with --key, add nothing if a job with that key has ended either")
    .option("--wait", "follow the jobs until they end")
    .addOption(
      new Option("--watch", "go on, and queue each file that arrives").conflicts(["wait", "dryRun"]),
    );
  act(withFleetFlags(withPaceFlags(command)), add);
}
