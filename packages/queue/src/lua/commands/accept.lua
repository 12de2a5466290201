--[[
  Adds jobs, all or none.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { notAfter, drafts }
  Returns  the id of each, or of the job that has its key; nothing if it came too late
]]
local Change = require('change')
local Create = require('create')
local Format = require('format')
local Record = require('record')
local Signatures = require('signatures')
local Update = require('update')

-- The tenants of tokens each have keys of their own. No tenant's name holds a line break.
local function tenantKey(job) return '\n' .. job.tenant .. '\n' .. job.key end

-- The job in one of the hashes of keys that has this job's key.
local function twinIn(keys, job)
  local own, shared = unpack(call('HMGET', key(keys), tenantKey(job), job.key))
  return own or shared and (not job.token or Record.readVisibleTo(job, shared)) and shared
end

return Change.command(function(input)
  Format.check()
  if now > input.notAfter then return end
  local ids = {}
  for index, draft in ipairs(input.drafts) do
    local job = draft.record
    ids[index] = job.key and twinIn('keys', job) or draft.once and twinIn('ended-keys', job) or job.id
    if ids[index] == job.id then
      job.isBlocked = job.after and true
      if job.key and job.token then job.key = tenantKey(job) end
      Create.create(draft)
      if job.key then call('HSET', key('keys'), job.key, job.id) end
      if draft.signatures then
        job.isSigned = true
        Signatures.keepSignatures(job, draft.signatures)
      end
      Update.update(job)
    end
  end
  return ids
end, { addsJobs = true })
