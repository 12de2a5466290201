import type { Job } from "@ffleet/job";
import { pausedPriorities } from "../fleet/pauses.ts";
import { listHosts } from "../fleet/workers.ts";
import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";
import { upToDate } from "./catch-up.ts";
import type { StoredJob } from "./record.ts";
import { toJob } from "./view.ts";
import { type FleetStatus, whyWaiting } from "./why-waiting.ts";

type Found = Pick<FleetStatus, "tenants" | "now"> & { found: LuaList<StoredJob>; lost: LuaList<string> };

/** The jobs that exist among these ids, in the same order. `lost` are the others, unless they were just forgotten. */
export async function lookUpJobs(store: Store, ids: string[]): Promise<{ jobs: Job[]; lost: string[] }> {
  if (ids.length === 0) return { jobs: [], lost: [] };
  const { found, lost, tenants, now } = await upToDate<Found>(store, "read-jobs", ids);
  const isAnyWaiting = toList(found).some(({ record }) => record.state === "waiting");
  const [hosts, paused] = isAnyWaiting
    ? await Promise.all([store.share(listHosts), store.share(pausedPriorities)])
    : [[], []];
  const why = whyWaiting({ hosts, paused, tenants, now });
  return { jobs: toList(found).map((stored) => toJob(stored, why)), lost: toList(lost) };
}

/** The jobs that exist among these ids, in the same order. */
export async function readJobs(store: Store, ids: string[]): Promise<Job[]> {
  const jobs: Job[] = [];
  for (let done = 0; done < ids.length; done += 200)
    jobs.push(...(await lookUpJobs(store, ids.slice(done, done + 200))).jobs);
  return jobs;
}
