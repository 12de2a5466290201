import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { closestName, FleetError, hasCode, messageOf, validate } from "@ffleet/job";
import { parse } from "dotenv";
import { parseRedisUrl } from "./redis-url.ts";
import { type Settings, schema } from "./schema.ts";
import { keptSecret } from "./secrets.ts";
import { readTextFile } from "./text-file.ts";

export type Overrides = { [Name in keyof Settings]?: string | string[] | undefined };

type Source = Record<string, string | string[] | undefined>;

const names = Object.keys(schema.shape);

function readDotenv(): Source {
  try {
    return parse(readTextFile(".env"));
  } catch (error) {
    // Python's virtual environments are often a folder of that name.
    if (hasCode(error, "ENOENT", "EISDIR")) return {};
    throw new FleetError("INVALID_SETTINGS", `.env cannot be read: ${messageOf(error)}`);
  }
}

/** Only near misses are refused: Kubernetes, for one, sets FFLEET_SERVICE_HOST beside a service of that name. */
function refuseSlips(given: string[]): void {
  for (const name of given.filter((name) => /^FFL/i.test(name) && !names.includes(name))) {
    const meant = closestName(name, names) ?? names.find((known) => known.startsWith(`${name}_`));
    if (meant) throw new FleetError("INVALID_SETTINGS", `unknown setting ${name}; expected ${meant}`);
  }
}

/** Flags win over the environment, which wins over `.env`. An empty value counts as unset. */
export function readSettings(
  flags: Overrides = {},
  sources: Source[] = [readDotenv(), process.env],
): Settings {
  const given = [...sources, flags]
    .flatMap((source) => Object.entries(source))
    .map(([name, value]) => [name, typeof value === "string" ? value.trim() : value] as const)
    // Kubernetes sets FFLEET_PORT to the address of a service named ffleet.
    .filter(
      ([name, value]) => value?.length && !(name.endsWith("_PORT") && String(value).startsWith("tcp://")),
    );
  refuseSlips(given.map(([name]) => name));
  return validate(schema, Object.fromEntries(given), { code: "INVALID_SETTINGS" });
}

/** Where the fleet's Redis is: as set, or else at the private socket of `ffleet up`. */
export function redisAddress(settings: Settings): string {
  const socket = join(settings.FFLEET_DATA, "redis.sock");
  const address = settings.FFLEET_REDIS_URL ?? socket;
  // Once that Redis has been shared with other machines, it asks everyone for its password.
  const password = address === socket && keptSecret(settings.FFLEET_DATA, "redis-password");
  return password ? `unix://:${encodeURIComponent(password)}@${pathToFileURL(socket).pathname}` : address;
}

/** The server of the `ffleet up` whose private Redis these settings name, if that is running. */
export function serverOfUp(settings: Settings): { url: string; token: string } | undefined {
  const redis = parseRedisUrl(redisAddress(settings));
  if (redis.kind !== "socket") return undefined;
  const url = keptSecret(dirname(redis.path), "url");
  const token = settings.FFLEET_TOKEN ?? keptSecret(dirname(redis.path), "token");
  return url && token ? { url, token } : undefined;
}
