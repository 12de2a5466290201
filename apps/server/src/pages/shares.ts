import type { Tenant } from "@ffleet/job";

const maxRows = 20;

export interface Share extends Omit<Tenant, "usage"> {
  /** Its weight's part of those of all tenants that have unfinished jobs, from 0 to 1. */
  share: number;
  cpuSecondsToday: number;
}

/** The tenants that are busiest, and how many there are. */
export interface Shares {
  tenants: Share[];
  count: number;
}

const unfinished = ({ waiting, running, suspended }: Omit<Tenant, "usage">) => waiting + running + suspended;

export function toShares(tenants: Tenant[], now: number): Shares {
  const today = new Date(now).toISOString().slice(0, 10);
  const weights = tenants.filter(unfinished).reduce((sum, { weight }) => sum + weight, 0);
  const shares = tenants.map(({ usage, ...tenant }) => ({
    ...tenant,
    share: unfinished(tenant) > 0 ? tenant.weight / weights : 0,
    cpuSecondsToday: usage.find(({ day }) => day === today)?.cpuSeconds ?? 0,
  }));
  const busiest = shares.toSorted(
    (a, b) => unfinished(b) - unfinished(a) || b.cpuSecondsToday - a.cpuSecondsToday,
  );
  // They stay in the order of their names, so that no row moves from under the pointer.
  const shown = new Set(busiest.slice(0, maxRows));
  return { tenants: shares.filter((share) => shown.has(share)), count: tenants.length };
}
