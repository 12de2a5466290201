import { randomBytes } from "node:crypto";
import { FleetError, type JobSpec, leadersOf, type Signatures, searchedNames } from "@ffleet/job";
import { type KnownHost, knownRoots, lacksOf, needsOf } from "@ffleet/routing";
import { knownHosts } from "../fleet/known-hosts.ts";
import { redisTimeoutMs } from "../redis/client.ts";
import { lackOfMemory } from "../redis/facts.ts";
import type { Store } from "../store.ts";
import { entryName, type JobRecord, storedNeeds } from "./record.ts";
import { toData } from "./stored-spec.ts";

/** What a new job's record and entry are made from. */
export interface Draft {
  record: Partial<JobRecord> & Pick<JobRecord, "id" | "priority">;
  name: string;
  /** What a search looks in. */
  names: string;
  data: string;
  attempts: number;
}

/** Makes the function that says what a job needs of these hosts. Most jobs of a batch need the same. */
function needsAmong(hosts: KnownHost[]) {
  const [roots, seen] = [knownRoots(hosts), new Map<string, ReturnType<typeof storedNeeds>>()];
  return (spec: JobSpec) => {
    const needs = needsOf(spec, roots);
    const stored = seen.get(JSON.stringify(needs)) ?? storedNeeds(needs, lacksOf(needs, hosts));
    seen.set(stored.needs, stored);
    return stored;
  };
}

export function toDraft(id: string, spec: JobSpec, needsFor = needsAmong([])): Draft {
  const { priority, tenant, groups, key, attempts, token } = spec;
  const leaders = leadersOf(spec);
  const order = { after: leaders[0], leaders: leaders.length > 1 ? leaders : undefined };
  const blank = { holders: {}, usage: {}, results: {}, leases: 0, preemptions: 0, endings: 0 };
  return {
    record: {
      id,
      queue: "jobs",
      priority,
      tenant,
      groups,
      key,
      ...order,
      token,
      ...needsFor(spec),
      ...blank,
    },
    name: entryName(spec),
    names: searchedNames(spec),
    data: toData(id, spec),
    attempts,
  };
}

const readClock = (store: Store) => store.now();

export interface Added {
  id: string;
  /** False when another job had the key; `id` is then that job's. */
  created: boolean;
}

/** Adds jobs, in order. All are accepted in one step, or none is. */
export async function addJobs(
  store: Store,
  jobs: { spec: JobSpec; signatures?: Signatures }[],
): Promise<Added[]> {
  if (jobs.length === 0) return [];
  const [{ hosts }, lack, now] = await Promise.all([
    knownHosts(store),
    store.share(lackOfMemory),
    store.share(readClock),
  ]);
  const refuse = (why: string) => new FleetError("REDIS_UNREACHABLE", `Redis at ${store.address} ${why}`);
  if (lack) throw refuse(lack);

  const needsFor = needsAmong(hosts);
  const drafts = jobs.map(({ spec, signatures = {} }) => ({
    ...toDraft(randomBytes(8).toString("hex"), spec, needsFor),
    once: spec.once,
    signatures: Object.keys(signatures).length > 0 ? JSON.stringify(signatures) : undefined,
  }));
  // An add that reaches Redis after its caller gave up must not land, or repeating it would make a second job.
  const ids = await store.run<string[] | undefined>("accept", {
    notAfter: now + redisTimeoutMs * 0.9,
    drafts,
  });
  if (!ids) throw refuse("answered too late; nothing was added, so it is safe to try again");
  return ids.map((id, index) => ({ id, created: id === drafts[index]?.record.id }));
}
