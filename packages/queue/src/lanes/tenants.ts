import { type Priority, priorities, type Tenant, type TenantSettings } from "@ffleet/job";
import type { PauseDepth } from "../fleet/pauses.ts";
import { countJobs } from "../jobs/list.ts";
import type { Store } from "../store.ts";
import { toDailyUsage } from "./usage.ts";

export interface TenantRecord {
  weight: number;
  maxCores?: number;
  /** What its leases claim now, and what its last one began with. */
  cores: number;
  leaseCores: number;
  /** With `maxCores`: the cores that its next urgent job could not take from its other work. */
  firmCores?: number;
  /** A moving average of the CPU seconds that one of its leases takes. */
  typicalSeconds: number;
  pauses: Partial<Record<Priority, PauseDepth>>;
  /** The priority of each route on which it has a lane. */
  routes: Record<string, Priority>;
  /** `used` is in CPU seconds for its weight, and means something only beside other tenants'. */
  shares: Partial<Record<Priority, { used: number; lanes: number; leases: number; isActive?: boolean }>>;
}

export function setTenant(store: Store, name: string, settings: TenantSettings): Promise<void> {
  return store.run("set-tenant", { ...settings, name });
}

/** A tenant that the fleet has never heard of has the defaults, and nothing to count. */
export async function readTenant(store: Store, name: string): Promise<Tenant> {
  const [{ waiting, running, suspended }, record, usage] = await Promise.all([
    countJobs(store, { tenant: name }),
    store.run<Partial<TenantRecord>>("read-tenant", name),
    store.call((client) => client.hgetall(store.key(`usage:${name}`))),
  ]);
  const { weight = 1, maxCores, cores = 0, pauses = {} } = record;
  return {
    name,
    weight,
    ...(maxCores !== undefined && { maxCores }),
    paused: priorities.filter((priority) => pauses[priority]),
    waiting,
    running,
    suspended,
    cores,
    usage: toDailyUsage(usage),
  };
}

/** By name. They are read a few at a time, so that thousands never hold Redis up. */
export async function listTenants(store: Store): Promise<Tenant[]> {
  const names = new Set<string>();
  await store.call(async (client) => {
    for await (const flat of client.zscanStream(store.key("tenants"), { count: 1000 }))
      for (let index = 0; index < flat.length; index += 2) names.add(flat[index]);
  });
  const tenants: Tenant[] = [];
  for (const unread = [...names].sort(); unread.length > 0; )
    tenants.push(...(await Promise.all(unread.splice(0, 50).map((name) => readTenant(store, name)))));
  return tenants;
}
