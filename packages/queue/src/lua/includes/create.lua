-- Makes a waiting job from a `Draft`. It has yet to be updated.
local Bull = require('bull')
local Ending = require('ending')
local Entries = require('entries')
local Lists = require('lists')
local Record = require('record')
local Waiting = require('waiting')
local M = {}

function M.create(draft)
  local job = draft.record
  job.order = job.order or Waiting.nextOrder()
  job.position, job.since = job.position or job.order, job.since or now
  Bull.add(Entries.jobs, { id = job.id, name = draft.name, data = draft.data },
    { priority = Bull.priorities[job.priority], attempts = draft.attempts })
  Lists.relist(job, 'waiting', job.priority)
  call('ZADD', key('names'), job.order, job.id .. '/' .. draft.names)
  Waiting.letWait(job, job.id)
  for _, id in ipairs(Ending.leadersOf(job)) do
    local leader = Record.readVisibleTo(job, id)
    if leader then call('ZADD', key('followers:' .. id), job.order, job.id) end
    Ending.follow(job, id, leader)
  end
  return job
end

return M
