--[[
  Asks whether an output may be published. Nothing follows from that for the job, so it needs no update.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, entry, token, isLast }
  Returns  { output }, which is false if the job was cancelled; nothing if the lease is lost
]]
local Entries = require('entries')
local Record = require('record')

return function(input)
  if not Entries.isHeld(Entries.jobs, input.entry, input.token) then return end
  local job = Record.readJob(input.id)
  if input.isLast and not job.cancel then
    evenWhenFull()
    job.mayBePublished = true
    Record.saveJob(job)
  end
  return { output = not job.cancel }
end
