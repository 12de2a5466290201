--[[
  Replaces the signatures of a job's URLs.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, json }
]]
local Record = require('record')
local Signatures = require('signatures')

return function(input)
  evenWhenFull()
  local job = Record.readJob(input.id)
  if not job then return end
  Signatures.keepSignatures(job, input.json)
  job.isSigned = true
  Record.saveJob(job)
end
