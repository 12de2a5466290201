--[[
  A lease claims the cores that it uses, or that it could use now but for its tenant's `maxCores`. The claims stand in
  one line for the whole fleet, and those within the limit may run. Urgent claims go to the front, which pushes the
  newest of the others over the limit. Those keep their places, so they resume before the tenant starts anything new.

    claims:<tenant>   one member for each core, `<entry>/<n>`, by when it was claimed; below 0 for urgent work

  The tenant's `cores` is the sum of its holders' claims. It exceeds the line's length by the leases of 0.2.0's workers,
  which cannot be displaced, and so count as standing at the front.
]]
local Record = require('record')
local Wake = require('wake')
local M = {}

function M.claimsKey(name) return key('claims:' .. name) end

-- The cores that an urgent job cannot take from the tenant's other work.
function M.firmCores(name, tenant) return tenant.cores - call('ZCOUNT', M.claimsKey(name), 0, '+inf') end

function M.exceedsLimit(tenant, ahead, cores)
  return ahead > 0 and ahead + cores > (tenant.maxCores or math.huge)
end

function M.overLimit(job, tenant, entry)
  local holder, claims = job.holders[entry], M.claimsKey(job.tenant)
  if not holder.claimedAt or tenant.cores <= (tenant.maxCores or math.huge) then return nil end
  local ahead = tenant.cores - call('ZCARD', claims) + call('ZRANK', claims, entry .. '/1')
  if not M.exceedsLimit(tenant, ahead, holder.cores) then return nil end
  return job.priority ~= 'urgent' and M.firmCores(job.tenant, tenant) > 0 and 'displaced' or 'waits'
end

function M.holderOfClaim(member)
  local entry, n = member:match('^(.*)/(%d+)$')
  local job = Record.readJob(entry:match('^%w+'))
  local holder = job and job.holders[entry]
  return holder and holder.claimedAt and tonumber(n) <= holder.cores and holder or nil
end

-- Makes a holder's claim so many cores. It keeps its place in line, unless it has become urgent or stopped being so.
function M.claimCores(job, tenant, entry, cores)
  local holder, claims = job.holders[entry], M.claimsKey(job.tenant)
  local isUrgent, wasOver = job.priority == 'urgent', tenant.cores > (tenant.maxCores or math.huge)
  for n = cores + 1, holder.cores do call('ZREM', claims, entry .. '/' .. n) end
  if cores == 0 then
    holder.claimedAt = nil
  elseif not holder.claimedAt or (tonumber(holder.claimedAt) < 0) ~= isUrgent then
    holder.claimedAt = string.format('%.0f', time[1] * 1e6 + time[2] - (isUrgent and 2 ^ 52 or 0))
  end
  for n = 1, cores do call('ZADD', claims, holder.claimedAt, entry .. '/' .. n) end
  tenant.cores, holder.cores = tenant.cores + cores - holder.cores, cores
  if wasOver or isUrgent and tenant.cores > (tenant.maxCores or math.huge) then Wake.wakeAll() end
end

-- A process of 0.2.0 that recovers a lost lease leaves its claim behind.
function M.dropLostClaims(name, tenant)
  if call('ZCARD', M.claimsKey(name)) <= tenant.cores then return end
  for _, member in ipairs(call('ZRANGE', M.claimsKey(name), 0, -1)) do
    if not M.holderOfClaim(member) then call('ZREM', M.claimsKey(name), member) end
  end
end

return M
