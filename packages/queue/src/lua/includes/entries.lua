-- Reads BullMQ's entries. Each function takes one of the queues first.

local jobs, deadLetters, webhooks = prefix .. 'jobs:', prefix .. 'dead-letters:', prefix .. 'webhooks:'

-- A queue of their own, as a server of 0.2.0 would send them to the operator's receiver.
local tokenWebhooks = prefix .. 'token-webhooks:'

-- The queue that holds a job's own entry. Only that of a failed job can be any but `jobs`.
local function queueOf(job) return job.queue == 'dead-letters' and deadLetters or jobs end

local function countWaiting(queue) return call('ZCARD', queue .. 'prioritized') end

local function read(queue, id)
  local data, progress, result, made, stalled =
    unpack(call('HMGET', queue .. id, 'data', 'progress', 'returnvalue', 'atm', 'stc'))
  return data and {
    data = data, progress = progress or nil, result = result or nil, attempts = (made or 0) + (stalled or 0),
  } or nil
end

local function readLog(queue, id) return call('LRANGE', queue .. id .. ':logs', 0, -1) end

local function isHeld(queue, id, token) return call('GET', queue .. id .. ':lock') == token end

-- Negative once the lease has run out.
local function leaseMs(queue, id) return call('PTTL', queue .. id .. ':lock') end

local function countUnfinished(queue)
  return call('ZCARD', queue .. 'prioritized') + call('ZCARD', queue .. 'delayed') +
    call('LLEN', queue .. 'wait') + call('LLEN', queue .. 'active')
end

return {
  countUnfinished = countUnfinished,
  countWaiting = countWaiting,
  deadLetters = deadLetters,
  isHeld = isHeld,
  jobs = jobs,
  leaseMs = leaseMs,
  queueOf = queueOf,
  read = read,
  readLog = readLog,
  tokenWebhooks = tokenWebhooks,
  webhooks = webhooks,
}
