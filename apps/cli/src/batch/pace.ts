import type { WatchPace } from "@ffleet/folders";
import { positiveSeconds, seconds, validate } from "@ffleet/job";
import { type FleetCommand } from "../program.ts";

export interface PaceFlags {
  settle?: string;
  poll?: string;
}

export const paceFlags = (command: FleetCommand) =>
  command
    .option("--settle <duration>", "take a watched file once it has not changed for this long (default: 5s)")
    .option(
      "--poll <duration>",
      "check the folder at least this often, as network mounts report no changes (default: 30s)",
    );

export function paceOf({ settle, poll }: PaceFlags): WatchPace {
  return {
    settle: validate(seconds.optional(), settle, { at: ["--settle"] }),
    poll: validate(positiveSeconds.optional(), poll, { at: ["--poll"] }),
  };
}
