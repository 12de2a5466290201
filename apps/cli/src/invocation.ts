import { existsSync } from "node:fs";
import { join } from "node:path";
import { Fleet } from "@ffleet/sdk";
import { readSettings, redisAddress, type Settings } from "@ffleet/settings";
import { type Command, Option } from "commander";
import { Output } from "./terminal/output.ts";

/** The flags that stand for settings. */
interface SettingFlags {
  url?: string;
  redis?: string;
  data?: string;
  prefix?: string;
  root?: string[];
  cores?: string;
  commands?: string;
  hardware?: string;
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

/** Whether a fleet is set up, for a command that can do without one. */
export function hasFleet({ FFLEET_URL, FFLEET_REDIS_URL, FFLEET_DATA }: Settings): boolean {
  return (FFLEET_URL ?? FFLEET_REDIS_URL) !== undefined || existsSync(join(FFLEET_DATA, "redis.sock"));
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, description).argParser<string[] | undefined>((value, earlier) => [
    ...(earlier ?? []),
    value,
  ]);
}

export const commandsFlag = () =>
  new Option(
    "--commands <mode>",
    "offer the ffmpeg preset: off, sandboxed or trusted (FFLEET_COMMANDS; default: off)",
  );

export const hardwareFlag = () =>
  new Option(
    "--hardware <kind>",
    "use hardware encoders: off, auto, nvenc, qsv, vaapi or videotoolbox (FFLEET_HARDWARE; default: off)",
  );

/** For a command that reaches the fleet by its Redis or its server. */
export function withFleetFlags(command: Command): Command {
  const url = new Option(
    "--url <url>",
    "use the fleet's server in place of its Redis (FFLEET_URL, with FFLEET_TOKEN)",
  );
  return withRedisFlags(command.addOption(url.conflicts(["redis", "data", "prefix"])));
}

export function withRedisFlags(command: Command): Command {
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
      FFLEET_URL: flags.url,
      FFLEET_REDIS_URL: flags.redis,
      FFLEET_DATA: flags.data,
      FFLEET_PREFIX: flags.prefix,
      FFLEET_ROOTS: flags.root,
      FFLEET_LIBRARY: flags.library,
      FFLEET_CORES: flags.cores,
      FFLEET_COMMANDS: flags.commands,
      FFLEET_HARDWARE: flags.hardware,
      FFLEET_WORKER_NAME: flags.name,
      FFLEET_HOST: flags.host,
      FFLEET_PORT: flags.port,
      FFLEET_SHARE: flags.share,
    });
    // A flag that names a Redis wins over a server in the environment.
    if ((flags.redis ?? flags.data ?? flags.prefix) || !command.options.some(({ long }) => long === "--url"))
      settings.FFLEET_URL = undefined;
    const { FFLEET_URL: url, FFLEET_PREFIX: prefix } = settings;
    const fleet = new Fleet(url ? { url } : { redis: redisAddress(settings), prefix });
    try {
      const output = new Output(flags.json ?? false);
      process.exitCode =
        (await run({ args: command.args, flags: flags as Flags, settings, output, fleet })) ?? 0;
    } finally {
      await fleet.close();
    }
  });
}
