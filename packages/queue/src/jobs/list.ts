import { type Priority, type State, searchTerm, states } from "@ffleet/job";
import { defineScript, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import { upToDate } from "./catch-up.ts";
import { type JobQuery, type Listed, type ListedPage, type PageRequest, scopesOf } from "./conditions.ts";

const listPage = defineScript<PageRequest, ListedPage>("list-jobs");
const searchPage = defineScript<PageRequest & { term: string }, ListedPage>("search-jobs");

/** A listing's ids by the order in which they were added, a page at a time. Jobs may come and go meanwhile. */
export async function* listIds(store: Store, query: JobQuery, after?: string): AsyncGenerator<Listed[]> {
  const { search = "", isNewestFirst = false } = query;
  const term = searchTerm(search);
  const asked = { states: query.states ?? states, conditions: scopesOf(query), isNewestFirst, term };
  for (let cursor: string | undefined = after ?? (isNewestFirst ? "+inf" : "0"); cursor !== undefined; ) {
    const { listed, next }: ListedPage = await upToDate(store, term ? searchPage : listPage, {
      ...asked,
      after: cursor,
    });
    const ids = toList(listed).map((job) => ({ ...job, cursor: String(Number(job.cursor)) }));
    if (ids.length > 0) yield ids;
    cursor = next;
  }
}

export type Counts = Record<State, number>;

const count = defineScript<
  { states: readonly State[]; scopes: string[] },
  { counts: Counts; isBehind: boolean }
>("count-jobs");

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
  const { counts } = await upToDate(store, count, { states, scopes: scopesOf(scope).at(-1) ?? [] });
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
