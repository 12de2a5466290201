import { FleetError, validate } from "@ffleet/job";
import { readSettings, serverOfUp } from "@ffleet/settings";
import * as z from "zod";
import { Client } from "./client.ts";
import type { Driver } from "./driver.ts";
import type { FileDriver } from "./files.ts";
import { Api } from "./http/api.ts";
import { httpDriver } from "./http/driver.ts";
import { httpFiles } from "./http/files.ts";
import { redisDriver } from "./redis-driver.ts";

/** An error never shows its value. */
const secret = (error: string) =>
  z.custom<string>((value) => typeof value === "string", { error, params: { hideInput: true } }).optional();

const fleetOptions = z.strictObject({
  /** A Redis URL or a socket's path. `FFLEET_REDIS_URL` unless set. */
  redis: secret("expected a URL or a socket's path"),
  /** `FFLEET_PREFIX` unless set. */
  prefix: z.string().optional(),
  /** The fleet's server, to use in place of its Redis. `FFLEET_URL` unless this, `redis` or `prefix` is set. */
  url: secret("expected an http:// or https:// URL"),
  /** For the server. `FFLEET_TOKEN` if it is left out. */
  token: secret("expected a string"),
});

export type FleetOptions = z.input<typeof fleetOptions>;

function driversFor(options: FleetOptions): [Driver, () => FileDriver | undefined] {
  const { redis, prefix, url, token } = validate(fleetOptions, options, { code: "INVALID_SETTINGS" });
  const refuse = (why: string) => new FleetError("INVALID_SETTINGS", why);
  const namesRedis = Boolean(redis || prefix);
  if (namesRedis && url) throw refuse("expected a server's url or a Redis and its prefix, got both");
  const given = { FFLEET_REDIS_URL: redis, FFLEET_PREFIX: prefix, FFLEET_URL: url, FFLEET_TOKEN: token };
  const settings = readSettings(given);
  // A customer's token that is missing must not give way to the operator's in the environment.
  if ("token" in options && !token?.trim()) throw refuse("token: expected a token, got none");
  if (namesRedis || settings.FFLEET_URL === undefined) {
    // Redis would not confine the caller to what the token may do.
    if (token) throw refuse("token: expected a url (FFLEET_URL) too, as only a server checks a token");
    return [
      redisDriver(settings),
      () => {
        const server = serverOfUp(settings);
        return server && httpFiles(new Api(server.url, server.token));
      },
    ];
  }
  if (settings.FFLEET_TOKEN === undefined) throw refuse("a server's url needs a token: set FFLEET_TOKEN");
  const api = new Api(settings.FFLEET_URL, settings.FFLEET_TOKEN);
  return [httpDriver(api), () => httpFiles(api)];
}

/** A producer's way into a fleet, by its Redis or its server. If that is unreachable, calls reject rather than hang. */
export class Fleet extends Client {
  constructor(options: FleetOptions = {}) {
    super(...driversFor(options));
  }
}
