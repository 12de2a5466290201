-- Ends jobs and reopens them.
local Bull = require('bull')
local Entries = require('entries')
local Lanes = require('lanes')
local Lists = require('lists')
local Record = require('record')
local Waiting = require('waiting')
local Webhooks = require('webhooks')
local M = {}

local function tellFollowers(job)
  if call('EXISTS', key('followers:' .. job.id)) == 1 then job.followerCursor = '0' end
end

function M.releaseKey(job, keys)
  if job.key and call('HGET', key(keys), job.key) == job.id then call('HDEL', key(keys), job.key) end
end

function M.moveToDeadLetters(job)
  if Bull.moveFailed(Entries.jobs, Entries.deadLetters, job.id, job.priority) then job.queue = 'dead-letters' end
end

-- The job's queue entry must already be completed or failed in BullMQ. `at` is for a job that ended in the past.
function M.endJob(job, state, at)
  Lanes.leaveLane(job)
  Lists.relist(job, state, job.priority)
  job.finishedAt, job.endings = at or now, job.endings + 1
  job.isBlocked, job.mayBePublished, job.retryAt, job.runsUntil = nil, nil, nil, nil
  call('DEL', Waiting.waitingKey(job), key('plan:' .. job.id))
  call('ZADD', key(state == 'failed' and 'dead-letters' or 'ended'), job.finishedAt, job.id)
  if job.key then
    M.releaseKey(job, 'keys')
    call('HSET', key('ended-keys'), job.key, job.id)
  end
  tellFollowers(job)
  Waiting.sweepStaging(job)
  if at then return end
  Webhooks.queueWebhook(job)
  -- The producer of a job with no `queue` is of 0.2.0, and looks for it in `jobs`. move-dead-letters moves it later.
  if state == 'failed' and job.queue then M.moveToDeadLetters(job) end
end

-- Has a failed or cancelled job wait again, unless an unfinished job has its key or its entry is gone.
function M.reopen(job, priority)
  if job.key and call('HEXISTS', key('keys'), job.key) == 1 then return false end
  if job.queue == 'dead-letters' then
    if not Bull.returnFailed(Entries.deadLetters, Entries.jobs, job.id) then return false end
    job.queue = 'jobs'
  end
  if not Bull.retry(Entries.jobs, job.id) then return false end
  Bull.setPriority(Entries.jobs, job.id, priority)
  if job.key then call('HSET', key('keys'), job.key, job.id) end
  call('ZREM', key(job.state == 'failed' and 'dead-letters' or 'ended'), job.id)
  Lists.relist(job, 'waiting', priority)
  job.finishedAt, job.cancel, job.split, job.preemptions = nil, nil, nil, 0
  job.position, job.since = Waiting.nextOrder(), now
  Waiting.letWait(job, job.id)
  tellFollowers(job)
  return true
end

function M.leadersOf(job) return job.leaders or { job.after } end

-- An unknown leader is nil.
local function isHopeless(leader) return not leader or leader.state == 'failed' or leader.state == 'cancelled' end

local function otherHopelessLeader(job, id)
  for _, other in ipairs(M.leadersOf(job)) do
    if other ~= id and isHopeless(Record.readVisibleTo(job, other)) then return other end
  end
end

-- One that has succeeded may be forgotten long before the others end.
local function dropLeader(job, id)
  local left = {}
  for _, other in ipairs(job.leaders) do
    if other ~= id then table.insert(left, other) end
  end
  job.leaders = left[1] and left
  call('ZREM', key('followers:' .. id), job.id)
end

-- Unblocks, cancels or reopens a job by the state of one of its leaders, the jobs named in 'after'.
function M.follow(job, id, leader)
  local hasSucceeded = leader and leader.state == 'succeeded'
  if hasSucceeded and job.leaders then dropLeader(job, id) end
  if job.state == 'cancelled' and job.cancel == 'after' and not isHopeless(leader) then
    local other = otherHopelessLeader(job, id)
    job.after, job.isBlocked = other or id, not other and M.reopen(job, job.priority) or nil
  end
  if not job.isBlocked or job.cancel then return end
  if isHopeless(leader) then
    job.after, job.cancel = id, 'after'
  elseif job.leaders then
    job.after = job.leaders[1]
  elseif hasSucceeded then
    job.isBlocked, job.position, job.since = nil, Waiting.nextOrder(), now
  end
end

return M
