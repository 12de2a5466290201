import { type Priority, type State, searchTerm, states } from "@ffleet/job";
import { defineScript, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import {
  conditionsLua,
  type Listed,
  type ListedPage,
  type Listing,
  type PageRequest,
  scopesOf,
} from "./conditions.ts";
import { upToDate } from "./lifecycle.ts";
import { recordLua } from "./record.ts";
import { searchPage } from "./search.ts";

/** Small enough that reading a page never holds Redis up for long. */
const pageSize = 200;

// It reads the lists of the condition that the fewest jobs meet, and looks those jobs up in the others' lists.
const listPage = defineScript<PageRequest, ListedPage>(
  "listJobs",
  `local lists, narrowest = narrowestLists(input)
  local found, last = {}, nil
  for _, list in ipairs(lists) do
    local flat = range(input, list.key, '(' .. input.after, last, ${pageSize}, 'WITHSCORES')
    for i = 1, #flat, 2 do
      table.insert(found, { id = flat[i], cursor = flat[i + 1], order = tonumber(flat[i + 1]), state = list.state })
    end
    if #flat == 2 * ${pageSize} then last = flat[#flat] end
  end
  table.sort(found, function(a, b) return comesBefore(input, a.order, b.order) end)

  local listed = {}
  for index = 1, math.min(#found, ${pageSize}) do
    local job = found[index]
    if meetsConditions(input, job.id, job.state, narrowest) then
      table.insert(listed, { id = job.id, cursor = job.cursor })
    end
  end
  return { listed = listed, next = found[${pageSize}] and found[${pageSize}].cursor, isBehind = isAnyDue() }`,
  conditionsLua,
);

/** A listing's ids by the order in which they were added, a page at a time. Jobs may come and go meanwhile. */
export async function* listIds(store: Store, listing: Listing, after?: string): AsyncGenerator<Listed[]> {
  const { search = "", isNewestFirst = false } = listing;
  const term = searchTerm(search);
  const asked = { states: listing.states ?? states, conditions: scopesOf(listing), isNewestFirst, term };
  for (let cursor: string | undefined = after ?? (isNewestFirst ? "+inf" : "0"); cursor !== undefined; ) {
    const { listed, next }: ListedPage = await upToDate(store, term ? searchPage : listPage, {
      ...asked,
      after: cursor,
    });
    const ids = toList(listed).map(({ id, cursor }) => ({ id, cursor: String(Number(cursor)) }));
    if (ids.length > 0) yield ids;
    cursor = next;
  }
}

export type Counts = Record<State, number>;

const count = defineScript<
  { states: readonly State[]; scopes: string[] },
  { counts: Counts; isBehind: boolean }
>(
  "countJobs",
  `local counts = {}
  for _, state in ipairs(input.states) do
    counts[state] = 0
    for _, scope in ipairs(input.scopes) do counts[state] = counts[state] + call('ZCARD', listKey(state, scope)) end
  end
  return { counts = counts, isBehind = isAnyDue() }`,
  recordLua,
);

/** How many jobs of a priority, a tenant or a group are in each state; without one, how many of all. */
export async function countJobs(
  store: Store,
  scope: Pick<Listing, "priority" | "tenant" | "group"> = {},
): Promise<Counts> {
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
