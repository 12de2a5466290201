import { type Priority, priorities } from "@ffleet/job";
import { defineScript } from "../redis/script.ts";
import type { Store } from "../store.ts";

/*
 * Whatever a host should look at raises a counter, which idle hosts poll, and sends a message on `wake`.
 *
 * The message is empty, for every host, or says that there is work: `<priority> <instance>...`. Each host that looks
 * costs Redis a round trip, so where many are idle the message names a few more than the work needs. They are drawn at
 * random, or a burst of adds would all name the same few. Should those not take it, the others still poll. Urgent work
 * is never left to that.
 */

/** Defines `wakeFor(priority, count)` and `wakeAll()` for a script, which must end with `sendWakes()`. */
export const wakeLua = `
local arrivals, wakesAll = {}, false

local function wakeFor(priority, count) arrivals[priority] = (arrivals[priority] or 0) + (count or 1) end

local function wakeAll() wakesAll = true end

local function sendWakes()
  if wakesAll or next(arrivals) then call('INCR', key('wakes')) end
  if wakesAll then return announce('wake', '') end
  for priority, count in pairs(arrivals) do
    local wanted, idle = count + 3, {}
    local spare = call('ZCARD', key('room:idle')) - wanted
    if priority ~= 'urgent' and spare >= 0 then
      -- Redis 6.0 has no ZRANDMEMBER, and seeds math.random alike for every script.
      local first = time[2] % (spare + 1)
      idle = call('ZRANGE', key('room:idle'), first, first + wanted - 1)
    end
    table.insert(idle, 1, priority)
    announce('wake', table.concat(idle, ' '))
  end
end`;

/** A script that changes what hosts may lease, and then wakes them all. It works in a Redis that is full. */
export function defineWaking<Input>(name: string, body: string) {
  return defineScript<Input>(name, `evenWhenFull()\n${body}\nwakeAll()\nsendWakes()`, wakeLua);
}

/** While this stays the same, nothing has come that an idle host could lease. It costs Redis one command. */
export async function countWakes(store: Store): Promise<number> {
  return Number(await store.call((client) => client.get(store.key("wakes"))));
}

/** Calls `wake` whenever this host should look at the queue: with a priority, if only because work waits there. */
export function listenForWakes(store: Store, instance: string, wake: (work?: Priority) => void): void {
  function hear(message: string): void {
    const [word, ...named] = message.split(" ");
    if (named.length === 0 || named.includes(instance)) wake(priorities.find((known) => known === word));
  }
  store.listen("wake", hear, () => wake());
}
