import { validate } from "@ffleet/job";
import { readSettings } from "@ffleet/settings";
import * as z from "zod";
import { Client } from "./client.ts";
import { redisDriver } from "./redis-driver.ts";
import type { FleetOptions } from "./types.ts";

const fleetOptions = z.strictObject({
  redis: z
    .custom<string>((value) => typeof value === "string", {
      error: "expected a URL or a socket's path",
      params: { hideInput: true },
    })
    .optional(),
  prefix: z.string().optional(),
});

/** A producer's way into a fleet. Every call rejects with REDIS_UNREACHABLE within 5 s rather than hang. */
export class Fleet extends Client {
  constructor(options: FleetOptions = {}) {
    const { redis, prefix } = validate(fleetOptions, options, { code: "INVALID_SETTINGS" });
    super(redisDriver(readSettings({ FFLEET_REDIS_URL: redis, FFLEET_PREFIX: prefix })));
  }
}
