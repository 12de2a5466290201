-- A job's place in line, and the passing of its entries between waiting and being held.
local Bull = require('bull')
local Entries = require('entries')
local Lanes = require('lanes')
local M = {}

local betweenLeasesMs = 1000

function M.nextOrder()
  local order = string.format('%.0f', math.max(now * 1000, (call('GET', key('order')) or 0) + 1))
  call('SET', key('order'), order)
  return order
end

-- Work that has begun goes ahead of all new jobs.
function M.toFront(job) job.position = string.format('%.0f', job.order - 2 ^ 52) end

function M.waitingKey(job) return key('waiting:' .. job.id) end

-- The score is the time from which the entry may be leased. A task that is ready now has its rank there instead.
function M.letWait(job, entry, from) call('ZADD', M.waitingKey(job), from or 0, entry) end

function M.sweepStaging(job)
  if call('EXISTS', key('staging:' .. job.id)) == 1 then call('ZADD', key('sweeps'), now, job.id) end
end

function M.letGo(job, entry)
  Lanes.uncountLease(job, entry)
  job.holders[entry] = nil
  M.sweepStaging(job)
end

function M.endTask(job, entry)
  Bull.remove(Entries.jobs, entry, job.id)
  job.split.open = job.split.open - 1
  if job.split.open == 0 then M.letWait(job, job.id) end
end

function M.keepRunning(job) job.runsUntil = now + betweenLeasesMs end

return M
