--[[
  Notes of the staging folders that jobs have made.

    staging:<id>           a hash of a job's notes, by the folder's name
    sweeps                 the jobs whose notes to look at, by when. A job comes here when a lease of it, or it, ends
    checkpoints:<output>   the jobs that have noted checkpoints for an output
]]
local Entries = require('entries')
local Record = require('record')
local M = {}

local function usersKey(output) return key('checkpoints:' .. redis.sha1hex(output)) end

function M.addNote(note)
  note.keepUntil = note.keepMs and now + note.keepMs
  call('HSET', key('staging:' .. note.id), note.name, cjson.encode(note))
  if note.isCheckpoint then call('SADD', usersKey(note.output), note.id) end
  if not Entries.isHeld(Entries.jobs, note.entry, note.token) then call('ZADD', key('sweeps'), now, note.id) end
end

function M.mayRunAgain(id)
  local job = Record.readJob(id)
  return job ~= nil and job.state ~= 'cancelled' and job.state ~= 'succeeded'
end

-- Jobs for one output may share their checkpoints. Only ten are checked at a time, so the answer is yes until
-- the ended ones have been removed from the set.
function M.hasOtherUser(output, id)
  local users = call('SRANDMEMBER', usersKey(output), 10)
  for _, user in ipairs(users) do
    if not M.mayRunAgain(user) then call('SREM', usersKey(output), user) elseif user ~= id then return true end
  end
  return #users == 10
end

return M
