--[[
  Stores a holder's report, or what else it has to tell of the job.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, entry, token, report?, isPreempted?, plan?, published?, needs?, lacks?, forgetsTasks? }
  Returns  an empty table; nothing if the lease is lost
]]
local Holder = require('holder')

return Holder.command(function(job, _, input)
  if input.isPreempted then job.preemptions = job.preemptions + 1 end
  if input.plan then call('SET', key('plan:' .. job.id), input.plan) end
  if input.published then job.results[input.published.name] = input.published.result end
  if input.needs then job.needs, job.lacks = input.needs, input.lacks end
  local split = input.forgetsTasks and job.split
  if split then split.total, split.done, split.fingerprint, split.verdict = 0, 0, nil, nil end
end)
