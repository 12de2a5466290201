import { type JobQuery, type Priority, priorities, type State, searchTerm, states } from "@ffleet/job";
import { type LuaList, toList } from "../lua/json.ts";
import type { Store } from "../store.ts";
import { upToDate } from "./catch-up.ts";

/** A job, with the cursor that continues a listing after it. */
export interface Listed {
  id: string;
  state: State;
  cursor: string;
}

type ListedPage = { listed: LuaList<Listed>; next?: string };

/** For each condition, the scopes that a job may be in. */
function scopesOf({ priority, tenant, group }: JobQuery): string[][] {
  return [
    (priority ? [priority] : priorities).map((name) => `priority:${name}`),
    ...(tenant === undefined ? [] : [[`tenant:${tenant}`]]),
    ...(group === undefined ? [] : [[`group:${group}`]]),
  ];
}

/** A listing's ids by the order in which they were added, a page at a time. Jobs may come and go meanwhile. */
export async function* listIds(
  store: Store,
  query: JobQuery & { isNewestFirst?: boolean },
  after?: string,
): AsyncGenerator<Listed[]> {
  const { search = "", isNewestFirst = false } = query;
  const term = searchTerm(search);
  const script = term ? "search-jobs" : "list-jobs";
  const asked = { states: query.states ?? states, conditions: scopesOf(query), isNewestFirst, term };
  for (let cursor: string | undefined = after ?? (isNewestFirst ? "+inf" : "0"); cursor !== undefined; ) {
    const { listed, next }: ListedPage = await upToDate(store, script, { ...asked, after: cursor });
    const ids = toList(listed).map((job) => ({ ...job, cursor: String(Number(job.cursor)) }));
    if (ids.length > 0) yield ids;
    cursor = next;
  }
}

export type Counts = Record<State, number>;

/** No list holds just the jobs that meet two conditions. */
async function countListed(store: Store, query: JobQuery): Promise<Counts> {
  const counts = Object.fromEntries(states.map((state) => [state, 0])) as Counts;
  for await (const page of listIds(store, query)) for (const { state } of page) counts[state] += 1;
  return counts;
}

/** How many jobs of a priority, a tenant, a group or a tenant's group are in each state; without one, how many of all. */
export async function countJobs(
  store: Store,
  scope: Pick<JobQuery, "priority" | "tenant" | "group"> = {},
): Promise<Counts> {
  if (scope.tenant !== undefined && scope.group !== undefined) return countListed(store, scope);
  const { counts } = await upToDate<{ counts: Counts }>(store, "count-jobs", {
    states,
    scopes: scopesOf(scope).at(-1) ?? [],
  });
  return Object.fromEntries(states.map((state) => [state, counts[state]])) as Counts;
}

/** A page of the jobs of one priority and state, newest first. */
export function newestIds(store: Store, priority: Priority, state: State, start: number, end: number) {
  return store.call((client) =>
    client.zrevrange(store.key(`list:${state}:priority:${priority}`), start, end),
  );
}

/** A page of the dead letters, latest failure first. */
export function newestDeadLetters(store: Store, start: number, end: number): Promise<string[]> {
  return store.call((client) => client.zrevrange(store.key("dead-letters"), start, end));
}

export function countDeadLetters(store: Store): Promise<number> {
  return store.call((client) => client.zcard(store.key("dead-letters")));
}
