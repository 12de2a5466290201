import { readOperatorPresets } from "@ffleet/settings";
import { urlOf } from "@ffleet/storage";
import type { Command } from "commander";
import { printDryRun } from "../batch/dry-run.ts";
import { enqueue } from "../batch/enqueue.ts";
import { follow } from "../batch/follow.ts";
import { localPath, locationsOf, rootsFor } from "../batch/places.ts";
import { type BatchFlags, outOf, toRequests, withBatchFlags } from "../batch/requests.ts";
import { usageError } from "../exit.ts";
import { act, commandsFlag, hardwareFlag } from "../invocation.ts";
import { withPrivateFleet } from "../private-fleet.ts";

export function addRunCommand(program: Command): void {
  const command = withBatchFlags(program.command("run"))
    .description("convert files on this machine and exit; needs no running fleet")
    .option("--cores <n>", "use at most this many cores (FFLEET_CORES; default: all physical cores)")
    .addOption(commandsFlag())
    .addOption(hardwareFlag());

  act<BatchFlags>(command, async ({ args, flags, settings, output }) => {
    const roots = settings.FFLEET_ROOTS;
    const requests = await toRequests(args, flags, { settings, presets: readOperatorPresets(settings) });
    if (flags.dryRun) return printDryRun(requests, settings, output);

    const location = outOf(flags);
    const out = location && localPath(location, roots);
    if (location && out === undefined && !urlOf(location, roots))
      throw usageError(`--out: FFLEET_ROOTS names no root for ${flags.out}; add that root, or give a path`);
    return withPrivateFleet(
      { ...settings, FFLEET_ROOTS: rootsFor(locationsOf(requests), roots) },
      out,
      async (fleet, signal) => {
        const { ids, exitCode } = await enqueue(fleet, requests);
        return (await follow(fleet, ids, { output, signal, withId: false })) || exitCode;
      },
    );
  });
}
