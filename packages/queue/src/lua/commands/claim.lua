--[[
  Changes how many of its tenant's cores a lease claims.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, entry, token, cores }
  Returns  { output }, which is whether the claim is within the limit; nothing if the lease is lost
]]
local Claims = require('claims')
local Holder = require('holder')
local Lanes = require('lanes')

return Holder.command(function(job, _, input)
  Claims.claimCores(job, Lanes.tenantOf(job.tenant), input.entry, input.cores)
  return not Claims.overLimit(job, Lanes.tenantOf(job.tenant), input.entry)
end)
