--[[
  A job that could be leased now is in a lane: that of its tenant, on the route of its priority and needs.
  Each look at the queue reads every route, so there are only so many of that kind. A job that finds no room for its
  own takes the route of its lacks, the needs that some host does not meet, and the host that leases it checks the rest.

    routes                  a hash from each route that has jobs to its needs
    route-sizes             a hash of how many jobs each has
    route:<route>           its tenants by share, without those that are paused or at their ceilings
    lane:<route>:<tenant>   their jobs by position
    tenant:<name>           a TenantRecord
    active:<priority>       the tenants that have waiting or running work, by what they have used
    floors                  for each priority, where a tenant that has been idle starts from

  A script that changes a lane or a tenant must end with `saveTenants()`.
]]
local Claims = require('claims')
local Shared = require('shared')
local Wake = require('wake')
local M = {}

-- How far a tenant may fall behind while it cannot be served, in CPU seconds. It then catches up by no more.
local maxCreditSeconds = 60

-- A job that needs no ffmpeg still takes a turn.
local leastChargeSeconds = 0.01

-- How many routes there may be before jobs share them, and how long the needs of one may be, as JSON.
local maxRoutes = 8
local maxNeedsLength = 2000

M.tenants = {}

function M.tenantOf(name)
  M.tenants[name] = M.tenants[name] or readJson(key('tenant:' .. name)) or
    { weight = 1, cores = 0, leaseCores = 1, typicalSeconds = 0, pauses = {}, routes = {}, shares = {} }
  return M.tenants[name]
end

local function shareOf(tenant, priority)
  tenant.shares[priority] = tenant.shares[priority] or { used = 0, lanes = 0, leases = 0 }
  return tenant.shares[priority]
end

-- The floor is the usage at which a tenant starts after being idle: the least of any active tenant. It never falls.
-- Each call raises it very slightly, so that tenants who start from it are served in the order of their arrival.
local function raiseFloor(priority, atLeast)
  local _, least = firstOf(key('active:' .. priority))
  local floor = math.max(call('HGET', key('floors'), priority) or 0, least or 0, atLeast or 0) + 1e-5
  call('HSET', key('floors'), priority, floor)
  return floor
end

function M.laneKey(route, tenant) return key('lane:' .. route .. ':' .. tenant) end

function M.leaveLane(job)
  local route = job.route
  if not route then return end
  job.route = nil
  call('ZREM', M.laneKey(route, job.tenant), job.id)
  if call('HINCRBY', key('route-sizes'), route, -1) == 0 then
    call('HDEL', key('route-sizes'), route)
    call('HDEL', key('routes'), route)
  end
  if call('EXISTS', M.laneKey(route, job.tenant)) == 1 then return end
  local tenant = M.tenantOf(job.tenant)
  local share = shareOf(tenant, tenant.routes[route])
  share.lanes, tenant.routes[route] = share.lanes - 1, nil
  call('ZREM', key('route:' .. route), job.tenant)
end

local function openLane(job, needs)
  local tenant = M.tenantOf(job.tenant)
  local share = shareOf(tenant, job.priority)
  -- An idle tenant saves up no credit, but goes just ahead of those who have been served meanwhile.
  if share.lanes == 0 then share.used = math.max(share.used, raiseFloor(job.priority) - 0.001) end
  share.lanes, tenant.routes[job.route] = share.lanes + 1, job.priority
  call('HSET', key('routes'), job.route, needs)
end

local function routeOf(job, needs) return job.priority .. ':' .. redis.sha1hex(needs):sub(1, 16), needs end

local function chooseRoute(job)
  if #job.needs <= maxNeedsLength then
    local own = routeOf(job, job.needs)
    if own == job.route or call('HLEN', key('routes')) < maxRoutes or call('HEXISTS', key('routes'), own) == 1 then
      return own, job.needs
    end
  end
  return routeOf(job, job.lacks or Shared.noNeeds)
end

function M.joinLane(job)
  local route, needs = chooseRoute(job)
  if job.route ~= route then
    M.leaveLane(job)
    job.route = route
    call('HINCRBY', key('route-sizes'), route, 1)
    if call('EXISTS', M.laneKey(route, job.tenant)) == 0 then openLane(job, needs) end
    Wake.wakeFor(job.priority)
  end
  call('ZADD', M.laneKey(route, job.tenant), job.position, job.id)
end

function M.chargeTenant(name, priority, seconds)
  local tenant = M.tenantOf(name)
  local share = shareOf(tenant, priority)
  share.used = share.used + seconds / tenant.weight
end

function M.countLease(job, entry, cores)
  local tenant, holder = M.tenantOf(job.tenant), job.holders[entry]
  local share = shareOf(tenant, holder.priority)
  share.used = math.max(share.used, raiseFloor(holder.priority, share.used) - maxCreditSeconds)
  share.leases = share.leases + 1
  if cores > 0 then tenant.leaseCores = cores end
  Claims.claimCores(job, tenant, entry, cores)
  M.chargeTenant(job.tenant, holder.priority, leastChargeSeconds)
end

function M.uncountLease(job, entry)
  local tenant, holder = M.tenantOf(job.tenant), job.holders[entry]
  local share = shareOf(tenant, holder.priority)
  share.leases = share.leases - 1
  Claims.claimCores(job, tenant, entry, 0)
  tenant.typicalSeconds = 0.8 * tenant.typicalSeconds + 0.2 * holder.cpuSeconds
end

-- Running work counts for what it will probably still use, or one tenant would get every core of a new host.
function M.rankOf(tenant, priority)
  local share = tenant.shares[priority]
  return share.used + share.leases * math.max(1, tenant.typicalSeconds / 2) / tenant.weight
end

local function rankTenant(name, tenant)
  if tenant.maxCores then Claims.dropLostClaims(name, tenant) end
  tenant.firmCores = tenant.maxCores and Claims.firmCores(name, tenant)
  for route, priority in pairs(tenant.routes) do
    local ahead = priority == 'urgent' and tenant.firmCores or tenant.cores
    if Claims.exceedsLimit(tenant, ahead, tenant.leaseCores) or tenant.pauses[priority] then
      call('ZREM', key('route:' .. route), name)
    elseif call('ZADD', key('route:' .. route), M.rankOf(tenant, priority), name) == 1 then
      Wake.wakeFor(priority, 0)
    end
  end
end

function M.saveTenants()
  for name, tenant in pairs(M.tenants) do
    rankTenant(name, tenant)
    for priority, share in pairs(tenant.shares) do
      local wasActive = share.isActive
      share.isActive = share.lanes + share.leases > 0 or nil
      if wasActive or share.isActive then call('ZADD', key('active:' .. priority), share.used, name) end
      if wasActive and not share.isActive then
        raiseFloor(priority)
        call('ZREM', key('active:' .. priority), name)
      end
    end
    call('SET', key('tenant:' .. name), cjson.encode(tenant))
    call('ZADD', key('tenants'), now, name)
  end
end

return M
