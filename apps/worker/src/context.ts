import type { EventEmitter } from "node:events";
import type { Store } from "@ffleet/queue";
import type { Log } from "@ffleet/service";
import type { Hardware } from "./abilities/hardware.ts";
import type { Health } from "./abilities/health.ts";
import type { Router } from "./abilities/router.ts";
import type { Trials } from "./abilities/trials.ts";
import type { WorkEvents } from "./events.ts";
import type { Host } from "./host.ts";

/** What the parts of a running worker share. */
export interface WorkerContext {
  host: Host;
  store: Store;
  health: Health;
  trials: Trials;
  hardware: Hardware;
  router: Router;
  log: Log;
  events: EventEmitter<WorkEvents>;
  /** Its queue ends with this process, as under `ffleet run`. */
  isTransient: boolean;
  /** Told when a job must wait for the host or its storage to recover. */
  onOutage: (problem: string) => void;
}
