import type { Priority } from "@ffleet/job";
import { canTry, fit, type Needs } from "@ffleet/routing";
import type { LiveHost } from "../fleet/workers.ts";
import type { TenantRecord } from "../lanes/tenants.ts";
import type { Activity, JobRecord } from "./record.ts";

/** What it takes to say why a job waits. */
export interface FleetStatus {
  hosts: LiveHost[];
  paused: Priority[];
  tenants: Record<string, TenantRecord | undefined>;
  now: number;
}

/** Why no live host would lease a job with these needs, if none would. */
function whyNoHost(needs: Needs, priority: Priority, hosts: LiveHost[]): string | undefined {
  if (hosts.length === 0) return "no worker is running";
  const fits = hosts.map((host) => ({ ...host, fit: fit(needs, host.abilities, host.troubles) }));
  const lacks = new Set(fits.flatMap(({ fit }) => (fit.verdict === "no" ? fit.why : [])));
  const capable = fits.filter(({ fit }) => fit.verdict !== "no");
  if (capable.length === 0) return `no live worker can do it: it needs ${[...lacks].join(" and ")}`;

  const able = capable.filter(({ info, fit }) => info.state !== "sick" && canTry(fit));
  for (const { info, fit } of able.length === 0 ? capable : []) {
    // The worker's own problem may name a root that is another tenant's.
    if (info.state === "sick")
      return `${info.name} is sick: ${fit.verdict === "later" ? fit.why : info.problem}`;
    if (fit.verdict === "later") return `waiting for ${info.name}: ${fit.why}`;
  }
  const which = able.length < hosts.length ? " that can do it" : "";
  const ready = able.filter(({ info }) => info.state === "ready");
  if (ready.length === 0) return `every worker${which} is paused or stopping`;
  if (ready.some(({ info }) => !info.paused.includes(priority))) return undefined;
  return ready.every(({ info }) => info.isOutsideHours)
    ? `every ready worker${which} is outside its FFLEET_HOURS`
    : `${priority} jobs are paused on every ready worker${which}`;
}

function whyDelayed({ retryAt, split }: JobRecord, { waitingReason, error }: Activity, now: number) {
  if (retryAt === undefined) return undefined;
  const seconds = Math.max(0, Math.ceil((retryAt - now) / 1000));
  const retry = error && `retrying in ${seconds} s after ${error.code}: ${error.message}`;
  return (split?.open ? split.waitingReason : undefined) ?? waitingReason ?? retry;
}

/** Makes the function that says why a job waits, in words. */
export function whyWaiting({ hosts, paused, tenants, now }: FleetStatus) {
  const byRoute = new Map<string, string | undefined>();
  return (job: JobRecord, activity: Activity): string => {
    const { priority, needs } = job;
    const { pauses = {}, maxCores = Infinity, cores = 0, firmCores = cores } = tenants[job.tenant] ?? {};
    if (job.isBlocked) return `waiting for job ${job.after} to succeed`;
    if (paused.includes(priority)) return `${priority} jobs are paused`;
    if (pauses[priority]) return `the ${priority} jobs of tenant ${job.tenant} are paused`;
    if (!byRoute.has(priority + needs))
      byRoute.set(priority + needs, whyNoHost(JSON.parse(needs), priority, hosts));
    const reason = byRoute.get(priority + needs) ?? whyDelayed(job, activity, now);
    if (reason) return reason;
    if ((priority === "urgent" ? firmCores : cores) >= maxCores)
      return `tenant ${job.tenant} is at its limit of ${maxCores} core(s), set by maxCores`;
    return priority === "urgent"
      ? "waiting for a free core: other urgent jobs are using them all"
      : "waiting for a free core";
  };
}
