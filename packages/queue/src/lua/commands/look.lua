--[[
  Reads all that a worker needs in order to decide what to do next.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { instance, name, held, passedOver? }
  Returns  a QueueSnapshot, and isBehind
]]
local Claims = require('claims')
local Record = require('record')
local Routes = require('routes')

return function(input)
  local pauses, requests = readHash(key('pauses')), {}
  for priority, depth in pairs(readHash(key('pauses:' .. input.name))) do
    if pauses[priority] ~= 'now' then pauses[priority] = depth end
  end
  for _, id in ipairs(input.held) do
    local job = Record.readJob(id)
    local tenant = job and readJson(key('tenant:' .. job.tenant))
    requests[id] = job and {
      priority = job.priority,
      cancel = job.cancel ~= nil,
      wantsTasks = not (job.cancel or job.split and job.split.verdict),
      pause = tenant.pauses[job.priority],
      overLimit = {},
    }
    for entry in pairs(job and job.holders or {}) do
      requests[id].overLimit[entry] = Claims.overLimit(job, tenant, entry)
    end
  end
  local wakes, drain = unpack(call('MGET', key('wakes'), key('drain:' .. input.instance)))
  local dueAt = tonumber(select(2, firstOf(key('due'))) or nil)
  return {
    routes = Routes.readRoutes(input.passedOver or {}), pauses = pauses, requests = requests,
    isDraining = drain ~= false, wakes = tonumber(wakes or 0), now = now, dueAt = dueAt,
    isBehind = dueAt ~= nil and dueAt <= now,
  }
end
