--[[
  Moves dead letters that are still in the queue `jobs` to `dead-letters`: those that were migrated from format 1, or
  that 0.2.0 added or ended. Each is left for a day after it failed, since 0.2.0 cannot read it afterwards.

  KEYS[1]  the fleet's prefix
  ARGV[1]  nothing
  Returns  whether there may be more
]]
local Budget = require('budget')
local Ending = require('ending')
local Entries = require('entries')
local Record = require('record')

local dayMs = 86400000

return function()
  evenWhenFull()
  local deadLetters, movedUntil = key('dead-letters'), key('dead-letters-moved-until')
  if call('ZCARD', deadLetters) == Entries.countWaiting(Entries.deadLetters) then return false end
  local from = '(' .. (call('GET', movedUntil) or 0)
  local page = call('ZRANGEBYSCORE', deadLetters, from, now - dayMs, 'WITHSCORES', 'LIMIT', 0, Budget.left)
  if #page == 0 then return false end
  -- The page may have ended among those of one millisecond.
  for _, id in ipairs(call('ZRANGEBYSCORE', deadLetters, from, page[#page])) do
    local job = Record.readJob(id)
    if job.queue ~= 'dead-letters' then
      Ending.moveToDeadLetters(job)
      Record.saveJob(job)
    end
  end
  call('SET', movedUntil, page[#page])
  return true
end
