-- The signatures of a job's URLs are under a key of their own, which nothing but its worker reads.
local Record = require('record')
local M = {}

-- No S3 signature lasts longer.
local keptForReplaySeconds = 7 * 86400

-- It also deletes them once the job can no longer run.
function M.keepSignatures(job, json)
  local name = key('signatures:' .. job.id)
  if json then call('SET', name, json) end
  if job.state == 'failed' or job.state == 'cancelled' and job.cancel == 'after' then
    call('EXPIRE', name, keptForReplaySeconds)
  else
    call((not job.state or Record.hasEnded(job)) and 'DEL' or 'PERSIST', name)
  end
end

return M
