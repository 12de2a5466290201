import { findInstallation, type Installation, proveSandbox } from "@ffleet/ffmpeg";
import {
  builtInPresets,
  messageOf,
  type OperatorPreset,
  type PresetDefinition,
  resolveRecipe,
} from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import * as z from "zod";
import { error, type Finding, ok, warning } from "./finding.ts";
import { checkHardware } from "./hardware.ts";

/** Encoders and filters, and the jobs that use them. Without `when`, all of the preset's do. */
interface Need {
  encoders?: string[];
  filters?: string[];
  when?: string;
}

const fix =
  "install a full build of ffmpeg, such as Debian's, and point FFMPEG_PATH at it if it is not first on PATH";

/** What a preset needs by default, and what more for each value that one of its options can be set to. */
function builtInNeeds(preset: string, definition: PresetDefinition): Need[] {
  const { options, filters, filtersFor = {} } = definition;
  const encodersWith = (chosen: object) =>
    definition.encoders(resolveRecipe({ preset, options: { ...chosen } }).options);
  const usual = encodersWith({});
  const choices = Object.entries(z.toJSONSchema(options, { io: "input" }).properties ?? {}).flatMap(
    ([name, schema]) =>
      ((typeof schema === "object" && schema.enum) || [])
        // Some can be set only beside another option.
        .filter((value) => options.safeParse({ [name]: value }).success)
        .map((value) => ({
          encoders: encodersWith({ [name]: value }).filter((encoder) => !usual.includes(encoder)),
          when: `${name} ${value}`,
        })),
  );
  return [
    { encoders: usual, filters },
    ...choices,
    ...Object.entries(filtersFor).map(([when, filters]) => ({ when, filters })),
  ];
}

function operatorNeeds({ args }: OperatorPreset): Need[] {
  // Before an input, the same flags name decoders.
  const named = args.filter(
    (_, n) => n > args.lastIndexOf("-i") && /^-(c|codec|[avs]codec)(:|$)/.test(args[n - 1] ?? ""),
  );
  return [{ encoders: named.filter((name) => !/^copy$|\{/.test(name)) }];
}

function checkPreset(name: string, list: Need[], installation: Installation): Finding {
  const unmet = list.flatMap(({ encoders = [], filters = [], when }) => {
    const missing = [
      ...encoders.filter((name) => !installation.encoders.has(name)).map((name) => `the ${name} encoder`),
      ...filters.filter((name) => !installation.filters.has(name)).map((name) => `the ${name} filter`),
    ];
    return missing.length > 0
      ? { when, text: `${missing.join(" and ")}${when ? ` (for ${when})` : ""}` }
      : [];
  });
  if (unmet.length === 0) return ok(`preset ${name}`, "ffmpeg has all that it needs");
  const level = unmet.every(({ when }) => when) ? warning : error;
  return level(`preset ${name}`, `ffmpeg lacks ${unmet.map(({ text }) => text).join(", ")}`, fix);
}

function sandboxFix(problem: string): string {
  if (process.platform !== "linux")
    return "the sandbox needs Linux. Run the worker in a Linux container, or set FFLEET_COMMANDS=trusted if every producer may act as this user";
  if (problem.includes("not on PATH")) return "install it: `sudo apt-get install bubblewrap`";
  if (/execvp|shared librar|not found|source path/.test(problem))
    return "list the folders that this ffmpeg needs in order to start, and none that is missing, in FFLEET_SANDBOX_PATHS";
  return "let this user create user namespaces. docs/deployment.md says how for Docker, systemd and Ubuntu";
}

async function checkCommands(settings: Settings, installation: Installation): Promise<Finding> {
  const check = "preset ffmpeg";
  if (settings.FFLEET_COMMANDS === "off") return ok(check, "not offered here, as FFLEET_COMMANDS is off");
  if (settings.FFLEET_COMMANDS === "trusted")
    return ok(check, "commands are trusted: they can read and write whatever this user can");
  return proveSandbox(installation, settings.FFLEET_SANDBOX_PATHS).then(
    () => ok(check, "commands run in a sandbox"),
    (cause: unknown) =>
      error(
        check,
        `not offered, because the sandbox does not work: ${messageOf(cause)}`,
        sandboxFix(messageOf(cause)),
      ),
  );
}

export async function checkFfmpeg(settings: Settings, added: OperatorPreset[]): Promise<Finding[]> {
  try {
    const installation = await findInstallation({
      ffmpeg: settings.FFMPEG_PATH,
      ffprobe: settings.FFPROBE_PATH,
    });
    return [
      ok("ffmpeg", `${installation.version} at ${installation.ffmpeg}`),
      ...Object.entries<PresetDefinition>(builtInPresets).flatMap(([name, preset]) =>
        name === "ffmpeg" ? [] : checkPreset(name, builtInNeeds(name, preset), installation),
      ),
      await checkCommands(settings, installation),
      ...(await checkHardware(settings, installation)),
      ...added.map((preset) => checkPreset(preset.name, operatorNeeds(preset), installation)),
    ];
  } catch (cause) {
    return [
      error(
        "ffmpeg",
        messageOf(cause),
        "install ffmpeg 5.1 or newer (`sudo apt-get install ffmpeg` from Debian 12 or Ubuntu 24.04 on, or `brew install ffmpeg`), or correct FFMPEG_PATH and FFPROBE_PATH",
      ),
    ];
  }
}
