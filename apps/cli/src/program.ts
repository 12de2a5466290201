import { existsSync } from "node:fs";
import { join } from "node:path";
import { Fleet } from "@ffleet/sdk";
import { readSettings, redisAddress, type Settings } from "@ffleet/settings";
import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { redisFlags, settingOfFlag } from "./setting-flags.ts";
import { Output } from "./terminal/output.ts";

/** One run of one command. */
export interface Invocation<Flags = unknown> {
  args: string[];
  flags: Flags;
  settings: Settings;
  output: Output;
  /** Connects when it is first used. */
  fleet: Fleet;
}

/** What a command does. It may return an exit code. */
type Action<Flags> = (invocation: Invocation<Flags>) => Promise<number | void>;

/** Whether a fleet is set up, for a command that can do without one. */
export function hasFleet({ FFLEET_URL, FFLEET_REDIS_URL, FFLEET_DATA }: Settings): boolean {
  return (FFLEET_URL ?? FFLEET_REDIS_URL) !== undefined || existsSync(join(FFLEET_DATA, "redis.sock"));
}

function settingsOf(command: Command): Settings {
  const flags = command.opts();
  const given = Object.entries(settingOfFlag).map(([flag, setting]) => [setting, flags[flag]]);
  const settings = readSettings(Object.fromEntries(given));
  // A flag that names a Redis wins over a server in the environment.
  if ((flags.redis ?? flags.data ?? flags.prefix) || !command.options.some(({ long }) => long === "--url"))
    settings.FFLEET_URL = undefined;
  return settings;
}

/** Commander's command, with the kinds of flag and of action that ffleet's have. */
export class FleetCommand extends Command {
  override createCommand(name: string): FleetCommand {
    return new FleetCommand(name);
  }

  choice(flags: string, help: string, choices: readonly string[], { isRequired = false } = {}): this {
    return this.addOption(new Option(flags, help).choices(choices).makeOptionMandatory(isRequired));
  }

  repeatable(flags: string, help: string, { isRequired = false } = {}): this {
    const collect = (value: string, earlier: string[] = []) => [...earlier, value];
    return this.addOption(new Option(flags, help).argParser(collect).makeOptionMandatory(isRequired));
  }

  /** Adds flags that several commands have. */
  with(...groups: ((command: FleetCommand) => unknown)[]): this {
    for (const addTo of groups) addTo(this);
    return this;
  }

  /** As `run`, for a command that reaches the fleet by its Redis or its server. */
  runOnFleet<Flags>(action: Action<Flags>): this {
    const help = "use the fleet's server in place of its Redis (FFLEET_URL, with FFLEET_TOKEN)";
    const url = new Option("--url <url>", help).conflicts(["redis", "data", "prefix"]);
    return this.addOption(url).with(redisFlags).run(action);
  }

  /** Sets the command's action, with `--json` and the settings seen to. */
  run<Flags>(action: Action<Flags>): this {
    return this.option("--json", "print one JSON object per line").action(async () => {
      const settings = settingsOf(this);
      const { FFLEET_URL: url, FFLEET_PREFIX: prefix } = settings;
      const fleet = new Fleet(url ? { url } : { redis: redisAddress(settings), prefix });
      const flags = this.opts<Flags & { json?: boolean }>();
      const invocation = { args: this.args, flags, settings, output: new Output(flags.json ?? false), fleet };
      process.exitCode = (await action(invocation).finally(() => fleet.close())) ?? 0;
    });
  }
}

/** Each file in `commands` adds its own to this. */
export const program = new FleetCommand("ffleet")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();
