import { readEntriesLua } from "../engine/bullmq.ts";
import { recordLua } from "../jobs/record.ts";
import { defineScript, type LuaList, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import type { Fence } from "./holder-script.ts";

/*
 *   staging:<id>           a hash of a job's notes, by the folder's name
 *   sweeps                 the jobs whose notes to look at, by when. A job comes here when a lease of it, or it, ends
 *   checkpoints:<output>   the jobs that have noted checkpoints for an output
 */

/** A staging folder, noted before it is made so that it can be swept once nobody needs it. */
export interface Staging {
  /** The location of the output beside which it is. */
  output: string;
  name: string;
  /** It outlasts its lease for this long from now, for the viewers of a preview. */
  keepMs?: number;
  /** It holds finished tasks, and stays for as long as its job may run again: a dead letter may be replayed. */
  isCheckpoint?: boolean;
}

export interface StagingNote extends Staging, Fence {
  /** How often it could not be removed. */
  misses?: number;
}

/** Tries go on for about two weeks. */
const maxMisses = 30;

/** Defines `addNote(note)` for a script. */
export const addNoteLua = `
local function usersKey(output) return key('checkpoints:' .. redis.sha1hex(output)) end

local function addNote(note)
  note.keepUntil = note.keepMs and now + note.keepMs
  call('HSET', key('staging:' .. note.id), note.name, cjson.encode(note))
  if note.isCheckpoint then call('SADD', usersKey(note.output), note.id) end
  if not bull.isHeld(jobs, note.entry, note.token) then call('ZADD', key('sweeps'), now, note.id) end
end`;

const library = `${readEntriesLua}${recordLua}${addNoteLua}
evenWhenFull()

local function mayRunAgain(id)
  local job = readJob(id)
  return job ~= nil and job.state ~= 'cancelled' and job.state ~= 'succeeded'
end

-- Jobs for one output may share their checkpoints. Only ten are checked at a time, so the answer is yes until
-- the ended ones have been removed from the set.
local function hasOtherUser(output, id)
  local users = call('SRANDMEMBER', usersKey(output), 10)
  for _, user in ipairs(users) do
    if not mayRunAgain(user) then call('SREM', usersKey(output), user) elseif user ~= id then return true end
  end
  return #users == 10
end`;

const note = defineScript<StagingNote>("noteStaging", "addNote(input)", library);

const shared = defineScript<{ output: string; id: string }, boolean>(
  "areCheckpointsShared",
  "return hasOtherUser(input.output, input.id)",
  library,
);

const take = defineScript<number, { notes: LuaList<StagingNote>; hasMore: boolean }>(
  "takeAbandonedStaging",
  `local abandoned = {}
  local ids = call('ZRANGEBYSCORE', key('sweeps'), 0, now, 'LIMIT', 0, 50)
  for _, id in ipairs(ids) do
    local again = math.huge
    for _, json in ipairs(call('HVALS', key('staging:' .. id))) do
      local note = cjson.decode(json)
      local isInUse = note.isCheckpoint and mayRunAgain(id) or
        not note.isCheckpoint and bull.isHeld(jobs, note.entry, note.token)
      if not isInUse then
        local isKept = (note.keepUntil or 0) > now or note.isCheckpoint and hasOtherUser(note.output, id)
        if not isKept then table.insert(abandoned, note) end
        again = math.min(again, math.max(note.keepUntil or 0, now + input))
      end
    end
    if again < math.huge then call('ZADD', key('sweeps'), again, id) else call('ZREM', key('sweeps'), id) end
  end
  return { notes = abandoned, hasMore = #ids == 50 }`,
  library,
);

export function noteStaging(store: Store, staging: StagingNote): Promise<void> {
  return store.run(note, staging);
}

export async function forgetStaging(store: Store, { id, name }: { id: string; name: string }): Promise<void> {
  await store.call((client) => client.hdel(store.key(`staging:${id}`), name));
}

/** Puts off the next try at removing it, for twice as long each time and up to a day. In the end it is given up. */
export function postponeStaging(store: Store, { misses = 0, ...staging }: StagingNote): Promise<void> {
  if (misses >= maxMisses) return forgetStaging(store, staging);
  return noteStaging(store, { ...staging, keepMs: Math.min(2 ** misses, 86_400) * 1000, misses: misses + 1 });
}

/** Whether a job other than this one may yet need the checkpoints for an output. */
export function areCheckpointsShared(store: Store, job: { output: string; id: string }): Promise<boolean> {
  return store.run(shared, job);
}

/** Some of the staging folders that nobody needs. Unless one is forgotten, it is offered again after `againMs`. */
export async function takeAbandonedStaging(store: Store, againMs: number) {
  const { notes, hasMore } = await store.run(take, Math.round(againMs));
  return { notes: toList(notes), hasMore };
}
