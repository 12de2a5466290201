-- Keeps a job in the lists of its state, for its priority, its tenant and its groups.
local Record = require('record')
local M = {}

function M.relist(job, state, priority)
  if job.state == state and job.priority == priority then return end
  local function lists()
    local keys = {
      Record.listKey(job.state, 'priority:' .. job.priority),
      Record.listKey(job.state, 'tenant:' .. job.tenant),
    }
    for _, group in ipairs(job.groups) do table.insert(keys, Record.listKey(job.state, 'group:' .. group)) end
    return keys
  end
  for _, list in ipairs(job.state and lists() or {}) do call('ZREM', list, job.id) end
  job.state, job.priority = state, priority
  for _, list in ipairs(state and lists() or {}) do call('ZADD', list, job.order, job.id) end
end

return M
