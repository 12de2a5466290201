import type { Store } from "@ffleet/queue";
import type { Fleet } from "@ffleet/sdk";
import type { Driver } from "@ffleet/sdk/internal";
import type { Log } from "@ffleet/service";
import type { Settings } from "@ffleet/settings";
import type { Files } from "@ffleet/storage";
import type { Registry } from "prom-client";
import type { Tokens } from "./access/tokens.ts";

export interface ServerOptions {
  settings: Settings;
  token: string;
  log: Log;
  /** The process's metrics, to which the server adds the fleet's. */
  registry: Registry;
}

/** What the parts of a running server share. */
export interface ServerContext extends ServerOptions {
  fleet: Fleet;
  driver: Driver;
  tokens: Tokens;
  files: Files;
  /** For what the SDK has no call for. */
  store: Store;
}
