import { type Priority, priorities, type State, states } from "@ffleet/job";
import { defineScript, type LuaList, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import { upToDate } from "./lifecycle.ts";
import { recordLua } from "./record.ts";

/** Every condition given must hold. */
export interface Listing {
  states?: readonly State[];
  priority?: Priority;
  tenant?: string;
  group?: string;
}

/** An id, with the cursor that continues a listing after it. */
export interface Listed {
  id: string;
  cursor: string;
}

/** Small enough that reading a page never holds Redis up for long. */
const pageSize = 200;

/** For each condition, the scopes that a job may be in. */
function scopesOf({ priority, tenant, group }: Listing): string[][] {
  return [
    (priority ? [priority] : priorities).map((name) => `priority:${name}`),
    ...(tenant === undefined ? [] : [[`tenant:${tenant}`]]),
    ...(group === undefined ? [] : [[`group:${group}`]]),
  ];
}

// It reads the lists of the condition that the fewest jobs meet, and looks those jobs up in the others' lists.
const page = defineScript<
  { states: readonly State[]; conditions: string[][]; after: string },
  { listed: LuaList<Listed>; next?: string; isBehind: boolean }
>(
  "listJobs",
  `local narrowest, fewest
  for _, scopes in ipairs(input.conditions) do
    local count = 0
    for _, scope in ipairs(scopes) do
      for _, state in ipairs(input.states) do count = count + call('ZCARD', listKey(state, scope)) end
    end
    if not fewest or count < fewest then narrowest, fewest = scopes, count end
  end

  local found, last = {}, '+inf'
  for _, scope in ipairs(fewest > 0 and narrowest or {}) do
    for _, state in ipairs(input.states) do
      local flat = call('ZRANGEBYSCORE', listKey(state, scope), '(' .. input.after, last, 'WITHSCORES', 'LIMIT', 0, ${pageSize})
      for i = 1, #flat, 2 do
        table.insert(found, { id = flat[i], cursor = flat[i + 1], order = tonumber(flat[i + 1]), state = state })
      end
      if #flat == 2 * ${pageSize} then last = flat[#flat] end
    end
  end
  table.sort(found, function(a, b) return a.order < b.order end)

  local listed = {}
  for index = 1, math.min(#found, ${pageSize}) do
    local job, meetsAll = found[index], true
    for _, scopes in ipairs(input.conditions) do
      if scopes ~= narrowest and #scopes == 1 and not call('ZSCORE', listKey(job.state, scopes[1]), job.id) then
        meetsAll = false
      end
    end
    if meetsAll then table.insert(listed, { id = job.id, cursor = job.cursor }) end
  end
  return { listed = listed, next = found[${pageSize}] and found[${pageSize}].cursor, isBehind = isAnyDue() }`,
  recordLua,
);

/** A listing's ids in the order in which they were added, a page at a time. Jobs may come and go meanwhile. */
export async function* listIds(store: Store, listing: Listing, after = "0"): AsyncGenerator<Listed[]> {
  const asked = { states: listing.states ?? states, conditions: scopesOf(listing) };
  for (let cursor: string | undefined = after; cursor !== undefined; ) {
    const { listed, next }: { listed: LuaList<Listed>; next?: string } = await upToDate(store, page, {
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
export async function countJobs(store: Store, scope: Omit<Listing, "states"> = {}): Promise<Counts> {
  const { counts } = await upToDate(store, count, { states, scopes: scopesOf(scope).at(-1) ?? [] });
  return Object.fromEntries(states.map((state) => [state, counts[state]])) as Counts;
}

/** A stretch of the jobs of one priority and state, newest first. */
export function newestIds(store: Store, priority: Priority, state: State, start: number, end: number) {
  return store.call((client) =>
    client.zrevrange(store.key(`list:${state}:priority:${priority}`), start, end),
  );
}

/** A stretch of the dead letters, latest failure first. */
export function newestDeadLetters(store: Store, start: number, end: number): Promise<string[]> {
  return store.call((client) => client.zrevrange(store.key("dead-letters"), start, end));
}

export function countDeadLetters(store: Store): Promise<number> {
  return store.call((client) => client.zcard(store.key("dead-letters")));
}
