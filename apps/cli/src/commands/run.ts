import { readOperatorPresets } from "@ffleet/settings";
import { urlOf } from "@ffleet/storage";
import { printDryRun } from "../batch/dry-run.ts";
import { enqueue } from "../batch/enqueue.ts";
import { follow } from "../batch/follow.ts";
import { localPath, locationsOf, rootsFor } from "../batch/locations.ts";
import { type BatchFlags, batchFlags, outOf, toRequests } from "../batch/requests.ts";
import { usageError } from "../exit.ts";
import { withPrivateFleet } from "../private-fleet.ts";
import { program } from "../program.ts";
import { encodingFlags } from "../setting-flags.ts";

program
  .command("run")
  .with(batchFlags)
  .description("convert files on this machine and exit; needs no running fleet")
  .with(encodingFlags)
  .run<BatchFlags>(async ({ args, flags, settings, output }) => {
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
