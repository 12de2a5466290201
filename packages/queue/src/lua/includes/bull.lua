--[[
  Moves BullMQ's entries. Only this file and entries.lua know BullMQ's keys and scripts, which is why BullMQ is
  pinned to one version.

  ffleet's scripts call BullMQ's own as functions. So a change to a queue entry (a BullMQ job) and the change to
  ffleet's lanes and lists that goes with it are one atomic step, timed by Redis's clock.

  An entry has its job's priority, from 1 for urgent to 5 for background. None has 0, so all that wait are in a sorted
  set, from which any one can be leased or removed at a cost that does not grow with the queue. Which one is next is
  the lanes' to say.
]]
local Scripts = require('bullmq')
local M = {}

M.priorities = { urgent = 1, high = 2, normal = 3, low = 4, background = 5 }

-- What one priority adds to an entry's score among those that wait.
local scoreStep = 2 ^ 32

-- BullMQ's word for acting on an entry without holding it.
local anyToken = '0'

-- Ends the script unless BullMQ's answer is the one wanted, so that no record tells of a move that was not made.
local function check(step, id, answer, wanted)
  if answer == wanted then return end
  local meanings = {
    [-1] = 'the entry is missing',
    [-2] = 'its lock is missing',
    [-3] = 'it is in another state',
    [-4] = 'it has unfinished children',
    [-5] = 'its parent is missing',
    [-6] = 'its lock has another owner',
    [-7] = 'it has another parent',
    [-8] = 'it belongs to a job scheduler',
    [-9] = 'it has failed children',
  }
  error('BullMQ refused to ' .. step .. ' ' .. id .. ': ' .. (meanings[answer] or 'it answered ' .. tostring(answer)))
end

local function keysOf(queue, ...)
  local keys = { ... }
  for index = 1, #keys do keys[index] = queue .. keys[index] end
  return keys
end

-- `entry` is { id, name, data }, and `options` are BullMQ's.
function M.add(queue, entry, options, parentId)
  local args = { queue, entry.id, entry.name, now }
  if parentId then
    args[5], args[6] = queue .. parentId, queue .. parentId .. ':dependencies'
    args[7] = { id = parentId, queueKey = queue:sub(1, -2) }
  end
  local answer = Scripts.addPrioritizedJob(
    keysOf(queue, 'marker', 'meta', 'id', 'prioritized', 'delayed', 'completed', 'active', 'events', 'pc'),
    { cmsgpack.pack(args), entry.data, cmsgpack.pack(options) })
  check('add', entry.id, answer, entry.id)
end

function M.setPriority(queue, id, priority)
  local answer = Scripts.changePriority(
    keysOf(queue, 'wait', 'paused', 'meta', 'prioritized', 'active', 'pc', 'marker'),
    { M.priorities[priority], queue, id, '0' })
  -- One that someone has removed by hand is dealt with when its turn comes.
  if answer ~= -1 then check('promote', id, answer, 0) end
end

function M.countUrgent(queue) return call('ZCOUNT', queue .. 'prioritized', 0, 2 * scoreStep - 1) end

function M.expire(queue, id, seconds) call('EXPIRE', queue .. id, seconds) end

function M.setAttempts(queue, id, attempts) call('HSET', queue .. id, 'atm', attempts, 'stc', 0) end

function M.setProgress(queue, id, progress) call('HSET', queue .. id, 'progress', progress) end

-- Unlike removing an entry, this does not upset a worker that holds it.
function M.empty(queue, id)
  if call('EXISTS', queue .. id) == 1 then call('HSET', queue .. id, 'data', '{}') end
end

function M.log(queue, id, line)
  if call('RPUSH', queue .. id .. ':logs', line) > 100 then call('LPOP', queue .. id .. ':logs') end
end

-- Leases one waiting entry, by putting it where BullMQ looks first.
function M.lease(queue, id, token, ms)
  if call('ZREM', queue .. 'prioritized', id) == 0 then
    call('ZREM', queue .. 'delayed', id)
    call('HSET', queue .. id, 'delay', 0)
  end
  call('RPUSH', queue .. 'wait', id)
  -- The key of the queue's settings is an empty one. The lanes have their own pauses, and BullMQ's would stop a cancel.
  local answer = Scripts.moveToActive(
    keysOf(queue, 'wait', 'active', 'prioritized', 'events', 'stalled', 'limiter', 'delayed', 'paused', 'no-meta', 'pc',
      'marker'),
    { queue, now, cmsgpack.pack({ token = token, lockDuration = ms }) })
  check('lease', id, answer[2], id)
end

function M.renew(queue, id, token, ms)
  check('renew', id, Scripts.extendLock(keysOf(queue, id .. ':lock', 'stalled'), { token, ms, id }), 1)
end

-- Spends no attempt.
function M.handBack(queue, id, token)
  local answer = Scripts.moveJobFromActiveToWait(
    keysOf(queue, 'active', 'wait', 'stalled', 'paused', 'meta', 'limiter', 'prioritized', 'marker', 'events'),
    { id, token, queue .. id })
  -- Above 0, it is what is left of a rate limit.
  check('hand back', id, math.min(answer, 0), 0)
end

-- For an entry whose lease has run out. It spends an attempt.
function M.recover(queue, id)
  call('HINCRBY', queue .. id, 'stc', 1)
  M.handBack(queue, id, anyToken)
end

local function failureFields(failure)
  local stack = cjson.encode({ failure.stack or failure.reason })
  return cmsgpack.pack({ 'failedReason', failure.reason, 'stacktrace', stack })
end

function M.retryLater(queue, id, token, delayMs, failure)
  local answer = Scripts.moveToDelayed(
    keysOf(queue, 'marker', 'active', 'prioritized', 'delayed', id, 'events', 'meta', 'stalled', 'wait', 'limiter',
      'pc'),
    { queue, now, id, token, delayMs, '0', failureFields(failure), '0' })
  check('delay', id, answer, 0)
end

local function finishAs(set, queue, id, token, field, value, fields)
  local options = cmsgpack.pack({ token = token, keepJobs = { count = -1 }, attempts = 0, maxMetricsSize = '' })
  local answer = Scripts.moveToFinished(
    keysOf(queue, 'wait', 'active', 'prioritized', 'events', 'stalled', 'limiter', 'delayed', 'paused', 'meta', 'pc',
      set, id, 'metrics', 'marker'),
    { id, now, field, value, set, '0', queue, options, fields })
  check('end', id, answer, 0)
end

function M.complete(queue, id, token, result) finishAs('completed', queue, id, token, 'returnvalue', result) end

function M.fail(queue, id, token, failure)
  finishAs('failed', queue, id, token, 'failedReason', failure.reason, failureFields(failure))
end

-- Fails a waiting entry, without spending an attempt.
function M.discard(queue, id, reason)
  M.lease(queue, id, anyToken, 0)
  M.fail(queue, id, anyToken, { reason = reason })
  call('HINCRBY', queue .. id, 'atm', -1)
end

-- Has a failed entry wait again, as new. Returns false if someone has removed it by hand.
function M.retry(queue, id)
  local answer = Scripts.reprocessJob(
    keysOf(queue, id, 'events', 'failed', 'wait', 'meta', 'active', 'marker', 'prioritized', 'pc'),
    { id, 'LPUSH', 'failedReason', 'failed', '1', '1' })
  if answer == -1 then return false end
  -- One that someone has retried by hand waits already.
  if answer ~= -3 then check('retry', id, answer, 1) end
  call('HDEL', queue .. id, 'atm', 'stc', 'progress', 'stacktrace')
  return true
end

-- Removes an entry, leased or not. A parent whose last child this was waits again.
function M.remove(queue, id, parentId)
  call('DEL', queue .. id .. ':lock')
  check('remove', id, Scripts.removeJob(keysOf(queue, id, 'repeat'), { id, '0', queue }), 1)
  if parentId and call('LREM', queue .. 'wait', -1, parentId) == 1 then
    call('ZADD', queue .. 'prioritized', (call('HGET', queue .. parentId, 'priority') or 1) * scoreStep, parentId)
  end
end

local function rename(from, to, id)
  call('RENAME', from .. id, to .. id)
  if call('EXISTS', from .. id .. ':logs') == 1 then call('RENAME', from .. id .. ':logs', to .. id .. ':logs') end
end

-- Has a failed entry wait in another queue, with its id, fields and log. Returns false if it is not a failed entry.
function M.moveFailed(from, to, id, priority)
  local name = call('HGET', from .. id, 'name')
  if not name or call('ZREM', from .. 'failed', id) == 0 then return false end
  M.add(to, { id = id, name = name, data = '{}' }, { priority = M.priorities[priority] })
  rename(from, to, id)
  call('HSET', to .. id, 'priority', M.priorities[priority])
  return true
end

-- Undoes that, whatever a BullMQ worker of someone else's has done with the entry. Returns false if it is gone.
function M.returnFailed(from, to, id)
  if call('EXISTS', from .. id) == 0 then return false end
  rename(from, to, id)
  M.remove(from, id)
  call('ZADD', to .. 'failed', now, id)
  return true
end

function M.awaitChildren(queue, id, token)
  local answer = Scripts.moveToWaitingChildren(
    keysOf(queue, 'active', 'waiting-children', id, id .. ':dependencies', id .. ':unsuccessful', 'stalled', 'events'),
    { token, '', now, id, queue })
  check('split', id, answer, 0)
end

-- The ids of the entries that wait, from one rank to another.
function M.waiting(queue, from, to) return call('ZRANGE', queue .. 'prioritized', from, to) end

-- The entry whose retry is furthest off, or else the one that has waited for longest.
function M.nextToDrop(queue)
  return call('ZRANGE', queue .. 'delayed', -1, -1)[1] or (firstOf(queue .. 'prioritized'))
end

return M
