-- Reads BullMQ's entries. Each function takes one of the queues first.
local M = {}

M.jobs, M.deadLetters, M.webhooks = prefix .. 'jobs:', prefix .. 'dead-letters:', prefix .. 'webhooks:'

-- A queue of their own, as a server of 0.2.0 would send them to the operator's receiver.
M.tokenWebhooks = prefix .. 'token-webhooks:'

-- The queue that holds a job's own entry. Only that of a failed job can be any but `jobs`.
function M.queueOf(job) return job.queue == 'dead-letters' and M.deadLetters or M.jobs end

function M.countWaiting(queue) return call('ZCARD', queue .. 'prioritized') end

function M.read(queue, id)
  local data, progress, result, made, stalled =
    unpack(call('HMGET', queue .. id, 'data', 'progress', 'returnvalue', 'atm', 'stc'))
  return data and {
    data = data, progress = progress or nil, result = result or nil, attempts = (made or 0) + (stalled or 0),
  } or nil
end

function M.readLog(queue, id) return call('LRANGE', queue .. id .. ':logs', 0, -1) end

function M.isHeld(queue, id, token) return call('GET', queue .. id .. ':lock') == token end

-- Negative once the lease has run out.
function M.leaseMs(queue, id) return call('PTTL', queue .. id .. ':lock') end

function M.countUnfinished(queue)
  return call('ZCARD', queue .. 'prioritized') + call('ZCARD', queue .. 'delayed') +
    call('LLEN', queue .. 'wait') + call('LLEN', queue .. 'active')
end

return M
