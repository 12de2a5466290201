-- Reads the routes, and whose turn it is on each.
local Record = require('record')
local M = {}

-- The tenant whose turn it is, and its rank.
function M.nextTenant(route, passedOver)
  local isPassedOver, ranked = {}, call('ZRANGE', key('route:' .. route), 0, #passedOver, 'WITHSCORES')
  for _, name in ipairs(passedOver) do isPassedOver[name] = true end
  for index = 1, #ranked, 2 do
    if not isPassedOver[ranked[index]] then return ranked[index], ranked[index + 1] end
  end
end

local function headOf(route, passedOver)
  local tenant, share = M.nextTenant(route, passedOver or {})
  if not tenant then return nil end
  local id, position = firstOf(key('lane:' .. route .. ':' .. tenant))
  -- A record may be long. Only a job that runs while it has tasks left is not on this list.
  local order = call('ZSCORE', Record.listKey('waiting', 'tenant:' .. tenant), id) or Record.readJob(id).order
  return { job = id, share = share, position = position, addedAt = order }
end

function M.readRoutes(passedOver)
  local routes, needs = {}, readHash(key('routes'))
  for id, size in pairs(next(needs) and readHash(key('route-sizes')) or {}) do
    table.insert(routes, {
      id = id, priority = id:match('^%a+'), needs = needs[id], jobs = tonumber(size), head = headOf(id, passedOver[id]),
    })
  end
  return routes
end

return M
