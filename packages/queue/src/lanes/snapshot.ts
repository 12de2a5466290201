import type { Priority } from "@ffleet/job";
import type { Route } from "@ffleet/routing";
import type { PauseDepth } from "../fleet/pauses.ts";
import { upToDate } from "../jobs/catch-up.ts";
import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";

/** A claim over the limit may not start. One that is `displaced` must also stop, while lowering the limit stops nothing. */
export type OverLimit = "waits" | "displaced";

/** What has been asked of a job that a worker holds. */
export interface Requests {
  priority: Priority;
  cancel: boolean;
  wantsTasks: boolean;
  /** Its tenant's. */
  pause?: PauseDepth;
  /** Those of its leases whose claims are over its tenant's `maxCores`, by their `work`. */
  overLimit: Record<string, OverLimit | undefined>;
}

/** All that a worker needs from Redis to decide what to do next. */
export interface QueueSnapshot {
  routes: Route[];
  /** The fleet's pauses and this worker's, whichever is deeper. */
  pauses: Partial<Record<Priority, PauseDepth>>;
  requests: Record<string, Requests | undefined>;
  isDraining: boolean;
  /** As `countWakes`. */
  wakes: number;
  /** On Redis's clock. */
  now: number;
  /** When a lease or a backoff next runs out. */
  dueAt?: number;
}

interface SnapshotRequest {
  instance: string;
  name: string;
  /** The ids of the jobs that it holds. */
  held: string[];
  /** By a route's id, the tenants that are not to be its head. */
  passedOver?: Record<string, string[]>;
}

type StoredRoute = Omit<Route, "needs" | "head"> & {
  needs: string;
  head?: Record<keyof NonNullable<Route["head"]>, string>;
};

type StoredSnapshot = Omit<QueueSnapshot, "routes"> & { routes: LuaList<StoredRoute> };

function toRoute({ needs, head, ...route }: StoredRoute): Route {
  return {
    ...route,
    needs: JSON.parse(needs),
    head: head && {
      job: head.job,
      share: Number(head.share),
      position: Number(head.position),
      addedAt: Number(head.addedAt),
    },
  };
}

/** One round trip. Its cost grows with the number of routes, and not with that of jobs or tenants. */
export async function readSnapshot(store: Store, request: SnapshotRequest): Promise<QueueSnapshot> {
  const snapshot = await upToDate<StoredSnapshot>(store, "look", request);
  return { ...snapshot, routes: toList(snapshot.routes).map(toRoute) };
}

export async function readRoutes(store: Store, passedOver?: SnapshotRequest["passedOver"]): Promise<Route[]> {
  return (await readSnapshot(store, { instance: "", name: "", held: [], passedOver })).routes;
}
