-- Adds to a job's usage, and to its tenant's total for today.
local Kept = require('kept')
local M = {}

function M.addUsage(job, usage)
  local totals, today = key('usage:' .. job.tenant), math.floor(now / 86400000)
  if call('HSETNX', totals, today .. ' cpuSeconds', 0) == 1 then
    for _, field in ipairs(call('HKEYS', totals)) do
      if tonumber(field:match('^%d+')) <= today - Kept.usageDays then call('HDEL', totals, field) end
    end
    call('EXPIRE', totals, Kept.usageDays * 86400)
  end
  for name, amount in pairs(usage) do
    job.usage[name] = (job.usage[name] or 0) + amount
    call('HINCRBYFLOAT', totals, today .. ' ' .. name, amount)
  end
end

return M
