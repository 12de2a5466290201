-- Reads and writes a job's record. jobs/record.ts has its fields and keys.

local function readJob(id) return readJson(key('job:' .. id)) end

local function saveJob(job) call('SET', key('job:' .. job.id), cjson.encode(job)) end

-- For a job that a token added, another tenant's job does not exist.
local function readVisibleTo(job, id)
  local other = readJob(id)
  return other and (not job.token or other.tenant == job.tenant) and other or nil
end

local function hasEnded(job) return job.state == 'succeeded' or job.state == 'failed' or job.state == 'cancelled' end

local function listKey(state, scope) return key('list:' .. state .. ':' .. scope) end

-- Whether a lease, backoff or other deadline of some job has passed. catchUp then updates that job.
local function isAnyDue()
  local _, dueAt = firstOf(key('due'))
  return dueAt ~= nil and tonumber(dueAt) <= now
end

return {
  hasEnded = hasEnded,
  isAnyDue = isAnyDue,
  listKey = listKey,
  readJob = readJob,
  readVisibleTo = readVisibleTo,
  saveJob = saveJob,
}
