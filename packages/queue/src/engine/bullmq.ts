import { addPrioritizedJob } from "bullmq/dist/cjs/scripts/addPrioritizedJob-9.js";
import { extendLock } from "bullmq/dist/cjs/scripts/extendLock-2.js";
import { moveJobFromActiveToWait } from "bullmq/dist/cjs/scripts/moveJobFromActiveToWait-9.js";
import { moveStalledJobsToWait } from "bullmq/dist/cjs/scripts/moveStalledJobsToWait-9.js";
import { moveToActive } from "bullmq/dist/cjs/scripts/moveToActive-11.js";
import { moveToDelayed } from "bullmq/dist/cjs/scripts/moveToDelayed-11.js";
import { moveToFinished } from "bullmq/dist/cjs/scripts/moveToFinished-14.js";
import { moveToWaitingChildren } from "bullmq/dist/cjs/scripts/moveToWaitingChildren-7.js";
import { removeJob } from "bullmq/dist/cjs/scripts/removeJob-2.js";
import { reprocessJob } from "bullmq/dist/cjs/scripts/reprocessJob-9.js";

/*
 * The only file that knows BullMQ's keys and scripts, which is why BullMQ is pinned to one version.
 *
 * ffleet's scripts call BullMQ's own as functions. So a change to a queue entry (a BullMQ job) and the change to
 * ffleet's lanes and lists that goes with it are one atomic step, timed by Redis's clock.
 *
 * Every entry has BullMQ priority 1. That keeps waiting entries in a sorted set, from which any one can be leased or
 * removed at a cost that does not grow with the queue. Which one is next is the lanes' to say.
 */

/** `jobs` holds jobs and their tasks, and `webhooks` the deliveries that are still to be made. */
export type QueueName = "jobs" | "webhooks";

/** An entry, as `bull.read` gives it. The texts are JSON. */
export interface Entry {
  data: string;
  progress?: string;
  result?: string;
  /** Those that have ended, with a lost worker or otherwise. */
  attempts: number;
}

/** Defines `bull`'s functions that need none of BullMQ's scripts. Each takes one of the two queues first. */
export const readEntriesLua = `
local jobs, webhooks = prefix .. 'jobs:', prefix .. 'webhooks:'
local bull = {}

function bull.read(queue, id)
  local data, progress, result, made, stalled =
    unpack(call('HMGET', queue .. id, 'data', 'progress', 'returnvalue', 'atm', 'stc'))
  return data and {
    data = data, progress = progress or nil, result = result or nil, attempts = (made or 0) + (stalled or 0),
  } or nil
end

function bull.readLog(queue, id) return call('LRANGE', queue .. id .. ':logs', 0, -1) end

function bull.isHeld(queue, id, token) return call('GET', queue .. id .. ':lock') == token end

-- Negative once the lease has run out.
function bull.leaseMs(queue, id) return call('PTTL', queue .. id .. ':lock') end

function bull.countUnfinished(queue)
  return call('ZCARD', queue .. 'prioritized') + call('ZCARD', queue .. 'delayed') +
    call('LLEN', queue .. 'wait') + call('LLEN', queue .. 'active')
end`;

function asFunctions(...scripts: { name: string; content: string }[]): string {
  return scripts.map(({ name, content }) => `local function ${name}(KEYS, ARGV)\n${content}\nend`).join("\n");
}

/** Defines all of `bull`. */
export const bullLua = `${readEntriesLua}
${asFunctions(addPrioritizedJob, extendLock, moveJobFromActiveToWait, moveStalledJobsToWait, moveToActive)}
${asFunctions(moveToDelayed, moveToFinished, moveToWaitingChildren, removeJob, reprocessJob)}

-- BullMQ's word for acting on an entry without holding it.
local anyToken = '0'

local function keysOf(queue, ...)
  local keys = {}
  for index, name in ipairs({ ... }) do keys[index] = queue .. name end
  return keys
end

function bull.add(queue, id, name, data, attempts, parentId)
  local args = { queue, id, name, now }
  if parentId then
    args[5], args[6] = queue .. parentId, queue .. parentId .. ':dependencies'
    args[7] = { id = parentId, queueKey = queue:sub(1, -2) }
  end
  addPrioritizedJob(
    keysOf(queue, 'marker', 'meta', 'id', 'prioritized', 'delayed', 'completed', 'active', 'events', 'pc'),
    { cmsgpack.pack(args), data, cmsgpack.pack({ priority = 1, attempts = attempts }) })
end

function bull.expire(queue, id, seconds) call('EXPIRE', queue .. id, seconds) end

function bull.setAttempts(queue, id, attempts) call('HSET', queue .. id, 'atm', attempts, 'stc', 0) end

function bull.setProgress(queue, id, progress) call('HSET', queue .. id, 'progress', progress) end

function bull.log(queue, id, line)
  if call('RPUSH', queue .. id .. ':logs', line) > 100 then call('LPOP', queue .. id .. ':logs') end
end

-- Leases the entry that BullMQ itself would, and returns its id.
function bull.leaseNext(queue, token, ms)
  local id = moveToActive(
    keysOf(queue, 'wait', 'active', 'prioritized', 'events', 'stalled', 'limiter', 'delayed', 'paused', 'meta', 'pc',
      'marker'),
    { queue, now, cmsgpack.pack({ token = token, lockDuration = ms }) })[2]
  return id ~= 0 and id or nil
end

-- Leases one waiting entry, by putting it where BullMQ looks first.
function bull.lease(queue, id, token, ms)
  if call('ZREM', queue .. 'prioritized', id) == 0 then
    call('ZREM', queue .. 'delayed', id)
    call('HSET', queue .. id, 'delay', 0)
  end
  call('RPUSH', queue .. 'wait', id)
  bull.leaseNext(queue, token, ms)
end

function bull.renew(queue, id, token, ms)
  return extendLock(keysOf(queue, id .. ':lock', 'stalled'), { token, ms, id }) == 1
end

-- Spends no attempt.
function bull.handBack(queue, id, token)
  moveJobFromActiveToWait(
    keysOf(queue, 'active', 'wait', 'stalled', 'paused', 'meta', 'limiter', 'prioritized', 'marker', 'events'),
    { id, token, queue .. id })
end

-- For an entry whose lease has run out. It spends an attempt.
function bull.recover(queue, id)
  call('HINCRBY', queue .. id, 'stc', 1)
  bull.handBack(queue, id, anyToken)
end

-- As recover, for all such entries. It reads every leased one, at most once in everyMs.
function bull.recoverAll(queue, everyMs)
  moveStalledJobsToWait(
    keysOf(queue, 'stalled', 'wait', 'active', 'stalled-check', 'meta', 'paused', 'marker', 'events', 'repeat'),
    { 2 ^ 31, queue, now, everyMs })
end

local function failureFields(failure)
  return cmsgpack.pack({ 'failedReason', failure.reason, 'stacktrace', cjson.encode({ failure.stack or failure.reason }) })
end

function bull.retryLater(queue, id, token, delayMs, failure)
  moveToDelayed(
    keysOf(queue, 'marker', 'active', 'prioritized', 'delayed', id, 'events', 'meta', 'stalled', 'wait', 'limiter', 'pc'),
    { queue, now, id, token, delayMs, '0', failureFields(failure), '0' })
end

local function finishAs(set, queue, id, token, field, value, fields)
  local options = cmsgpack.pack({ token = token, keepJobs = { count = -1 }, attempts = 0, maxMetricsSize = '' })
  moveToFinished(
    keysOf(queue, 'wait', 'active', 'prioritized', 'events', 'stalled', 'limiter', 'delayed', 'paused', 'meta', 'pc', set,
      id, 'metrics', 'marker'),
    { id, now, field, value, set, '0', queue, options, fields })
end

function bull.complete(queue, id, token, result) finishAs('completed', queue, id, token, 'returnvalue', result) end

function bull.fail(queue, id, token, failure)
  finishAs('failed', queue, id, token, 'failedReason', failure.reason, failureFields(failure))
end

-- Fails a waiting entry, without spending an attempt.
function bull.discard(queue, id, reason)
  bull.lease(queue, id, anyToken, 0)
  bull.fail(queue, id, anyToken, { reason = reason })
  call('HINCRBY', queue .. id, 'atm', -1)
end

-- Has a failed entry wait again, as new.
function bull.retry(queue, id)
  reprocessJob(keysOf(queue, id, 'events', 'failed', 'wait', 'meta', 'active', 'marker', 'prioritized', 'pc'),
    { id, 'LPUSH', 'failedReason', 'failed', '1', '1' })
  call('HDEL', queue .. id, 'stc', 'progress', 'stacktrace')
end

function bull.awaitChildren(queue, id, token)
  moveToWaitingChildren(
    keysOf(queue, 'active', 'waiting-children', id, id .. ':dependencies', id .. ':unsuccessful', 'stalled', 'events'),
    { token, '', now, id, queue })
end

-- Removes an entry, leased or not. A parent whose last child this was waits again.
function bull.remove(queue, id, parentId)
  call('DEL', queue .. id .. ':lock')
  removeJob(keysOf(queue, id, 'repeat'), { id, '0', queue })
  if parentId and call('LREM', queue .. 'wait', -1, parentId) == 1 then
    call('ZADD', queue .. 'prioritized', 2 ^ 32, parentId)
  end
end

-- The entry that has waited for longest, or else the one whose retry is next.
function bull.oldest(queue) return firstOf(queue .. 'prioritized') or (firstOf(queue .. 'delayed')) end`;
