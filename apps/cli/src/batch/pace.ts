import type { WatchPace } from "@ffleet/folders";
import { positiveSeconds, seconds, validate } from "@ffleet/job";
import type { Command } from "commander";

export interface PaceFlags {
  settle?: string;
  poll?: string;
}

export function withPaceFlags(command: Command): Command {
  return command
    .option("--settle <duration>", "take a watched file once it has not changed for this long (default: 5s)")
    .option(
      "--poll <duration>",
      "check the folder at least this often, as network mounts report no changes (default: 30s)",
    );
}

export function paceOf({ settle, poll }: PaceFlags): WatchPace {
  return {
    settle: validate(seconds.optional(), settle, { at: ["--settle"] }),
    poll: validate(positiveSeconds.optional(), poll, { at: ["--poll"] }),
  };
}
