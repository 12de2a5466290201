-- Wakes hosts, as fleet/wake.ts describes. A script that uses it must end with `sendWakes()`.
local M = {}

local arrivals, wakesAll = {}, false

function M.wakeFor(priority, count) arrivals[priority] = (arrivals[priority] or 0) + (count or 1) end

function M.wakeAll() wakesAll = true end

function M.sendWakes()
  if wakesAll or next(arrivals) then call('INCR', key('wakes')) end
  if wakesAll then return announce('wake', '') end
  for priority, count in pairs(arrivals) do
    local wanted, idle = count + 3, {}
    local spare = call('ZCARD', key('room:idle')) - wanted
    if priority ~= 'urgent' and spare >= 0 then
      -- Redis 6.0 has no ZRANDMEMBER, and seeds math.random alike for every script.
      local first = time[2] % (spare + 1)
      idle = call('ZRANGE', key('room:idle'), first, first + wanted - 1)
    end
    table.insert(idle, 1, priority)
    announce('wake', table.concat(idle, ' '))
  end
end

return M
