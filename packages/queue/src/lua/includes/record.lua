-- Reads and writes a job's record. jobs/record.ts has its fields and keys.
local M = {}

function M.readJob(id) return readJson(key('job:' .. id)) end

function M.saveJob(job) call('SET', key('job:' .. job.id), cjson.encode(job)) end

-- For a job that a token added, another tenant's job does not exist.
function M.readVisibleTo(job, id)
  local other = M.readJob(id)
  return other and (not job.token or other.tenant == job.tenant) and other or nil
end

function M.hasEnded(job) return job.state == 'succeeded' or job.state == 'failed' or job.state == 'cancelled' end

function M.listKey(state, scope) return key('list:' .. state .. ':' .. scope) end

-- Whether a lease, backoff or other deadline of some job has passed. catchUp then updates that job.
function M.isAnyDue()
  local _, dueAt = firstOf(key('due'))
  return dueAt ~= nil and tonumber(dueAt) <= now
end

return M
