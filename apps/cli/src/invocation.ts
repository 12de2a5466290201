import { Fleet } from "@ffleet/sdk";
import { readSettings, redisAddress, type Settings } from "@ffleet/settings";
import { type Command, Option } from "commander";
import { Output } from "./terminal/output.ts";

/** The flags that stand for settings. */
interface SettingFlags {
  redis?: string;
  data?: string;
  prefix?: string;
  root?: string[];
  cores?: string;
  name?: string;
  host?: string;
  port?: string;
  share?: string;
  library?: string;
  json?: boolean;
}

/** One run of one command. */
export interface Invocation<Flags = unknown> {
  args: string[];
  flags: Flags;
  settings: Settings;
  output: Output;
  /** Connects when it is first used. */
  fleet: Fleet;
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, description).argParser<string[] | undefined>((value, earlier) => [
    ...(earlier ?? []),
    value,
  ]);
}

export function withFleetFlags(command: Command): Command {
  return command
    .option("--redis <url>", "the fleet's Redis (FFLEET_REDIS_URL; default: the one that `ffleet up` runs)")
    .option(
      "--data <folder>",
      "where `ffleet up` keeps its data (FFLEET_DATA; default on Linux: ~/.local/state/ffleet)",
    )
    .option("--prefix <name>", "the prefix of the fleet's Redis keys (FFLEET_PREFIX; default: ffleet)");
}

/** Makes `run` the command's action, with `--json` and the settings seen to. It may return an exit code. */
export function act<Flags>(
  command: Command,
  run: (invocation: Invocation<Flags>) => Promise<number | void>,
): void {
  command.option("--json", "print one JSON object per line").action(async () => {
    const flags = command.opts<SettingFlags>();
    const settings = readSettings({
      FFLEET_REDIS_URL: flags.redis,
      FFLEET_DATA: flags.data,
      FFLEET_PREFIX: flags.prefix,
      FFLEET_ROOTS: flags.root,
      FFLEET_LIBRARY: flags.library,
      FFLEET_CORES: flags.cores,
      FFLEET_WORKER_NAME: flags.name,
      FFLEET_HOST: flags.host,
      FFLEET_PORT: flags.port,
      FFLEET_SHARE: flags.share,
    });
    const fleet = new Fleet({ redis: redisAddress(settings), prefix: settings.FFLEET_PREFIX });
    try {
      const output = new Output(flags.json ?? false);
      process.exitCode =
        (await run({ args: command.args, flags: flags as Flags, settings, output, fleet })) ?? 0;
    } finally {
      await fleet.close();
    }
  });
}
