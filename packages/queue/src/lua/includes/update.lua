--[[
  Every change to a job is one script, which changes its record and calls `update`. That works out all that follows:
  its state, its lane, its lists, its followers, and when it next needs looking at. So a crash leaves nothing half done.
]]
local Budget = require('budget')
local Bull = require('bull')
local Ending = require('ending')
local Entries = require('entries')
local Lanes = require('lanes')
local Lists = require('lists')
local Record = require('record')
local Signatures = require('signatures')
local Waiting = require('waiting')
local Wake = require('wake')
local M = {}

local function recoverLostLeases(job)
  for entry, holder in pairs(job.holders) do
    if holder.heldUntil <= now then holder.heldUntil = now + Entries.leaseMs(Entries.jobs, entry) + 1 end
    if holder.heldUntil <= now then
      Bull.recover(Entries.jobs, entry)
      Bull.log(Entries.jobs, job.id, holder.worker .. ' died or lost touch with Redis')
      Waiting.letGo(job, entry)
      Waiting.letWait(job, entry)
      Waiting.toFront(job)
    end
  end
end

-- Returns true if the script's budget ran out before all were done.
local function dropWaitingTasks(job)
  while job.split and job.split.open > 0 and firstOf(Waiting.waitingKey(job)) do
    if Budget.left <= 0 then return true end
    Budget.left = Budget.left - 1
    Waiting.endTask(job, call('ZPOPMIN', Waiting.waitingKey(job))[1])
  end
end

local function stateOf(job)
  local state = (job.runsUntil or 0) > now and 'running' or 'waiting'
  for _, holder in pairs(job.holders) do
    if not holder.isSuspended then return 'running' end
    state = 'suspended'
  end
  return state
end

-- For an unfinished job. Returns when it next needs an update.
local function schedule(job)
  recoverLostLeases(job)
  local isHeld = next(job.holders) ~= nil
  if (job.cancel or job.split and job.split.verdict) and dropWaitingTasks(job) then
    Lanes.leaveLane(job)
    return now
  end
  if job.cancel and not isHeld and not job.mayBePublished then
    Bull.discard(Entries.jobs, job.id, 'CANCELLED')
    return Ending.endJob(job, 'cancelled')
  end

  local entry, from = firstOf(Waiting.waitingKey(job))
  job.retryAt = entry and tonumber(from) > now and tonumber(from) or nil
  -- An urgent job's tasks run one at a time. On every core, they would keep the next urgent job waiting.
  local isReady = entry and not job.retryAt and not job.isBlocked and not (isHeld and job.priority == 'urgent')
  if isReady then Lanes.joinLane(job) else Lanes.leaveLane(job) end
  if isHeld or (job.runsUntil or 0) <= now then job.runsUntil = nil end
  Lists.relist(job, stateOf(job), job.priority)

  local dueAt = math.min(job.retryAt or math.huge, job.runsUntil or math.huge)
  for _, holder in pairs(job.holders) do dueAt = math.min(dueAt, holder.heldUntil) end
  return dueAt < math.huge and dueAt or nil
end

-- Returns true if the script's budget ran out before all were done.
local function updateFollowers(leader)
  while Budget.left > 0 do
    local id, order = unpack(call('ZRANGEBYSCORE', key('followers:' .. leader.id), '(' .. leader.followerCursor, '+inf',
      'WITHSCORES', 'LIMIT', 0, 1))
    leader.followerCursor = order
    if not id then return false end
    local job = Record.readJob(id)
    Ending.follow(job, leader.id, leader)
    M.update(job)
  end
  return true
end

function M.update(job)
  Budget.left = Budget.left - 1
  local dueAt = not Record.hasEnded(job) and schedule(job) or nil
  if job.followerCursor and updateFollowers(job) then dueAt = now end
  if dueAt ~= job.dueAt then
    if dueAt then call('ZADD', key('due'), dueAt, job.id) else call('ZREM', key('due'), job.id) end
    -- Idle hosts sleep until the first time that they know to be due.
    if dueAt and (dueAt == now or dueAt == job.retryAt) then Wake.wakeFor(job.priority, 0) end
    job.dueAt = dueAt
  end
  if job.isSigned then Signatures.keepSignatures(job) end
  Record.saveJob(job)
  announce('changes', job.id)
  announce('tenant-changes', job.id .. ' ' .. job.tenant)
end

-- Deletes an ended job, unless some of the jobs that come after it have yet to be updated.
function M.forget(job)
  if job.followerCursor then return M.update(job) end
  Budget.left = Budget.left - 1
  call('ZREM', key(job.state == 'failed' and 'dead-letters' or 'ended'), job.id)
  Lists.relist(job, nil, job.priority)
  call('ZREMRANGEBYSCORE', key('names'), job.order, job.order)
  Ending.releaseKey(job, 'ended-keys')
  if job.isSigned then Signatures.keepSignatures(job) end
  Bull.remove(Entries.queueOf(job), job.id)
  for _, id in ipairs(Ending.leadersOf(job)) do call('ZREM', key('followers:' .. id), job.id) end
  call('UNLINK', key('job:' .. job.id), key('followers:' .. job.id), key('log:' .. job.id))
  -- It tells a waiter that the job was forgotten on purpose, and not lost with Redis's data.
  call('ZADD', key('forgotten'), now, job.id)
  call('ZREMRANGEBYRANK', key('forgotten'), 0, -50000)
  call('EXPIRE', key('forgotten'), 600)
  Waiting.sweepStaging(job)
  return true
end

return M
