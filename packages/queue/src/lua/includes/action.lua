-- What the commands that act on a list of jobs have in common.
local Budget = require('budget')
local Change = require('change')
local Record = require('record')
local M = {}

-- `act(job, input)` returns true if it changed the job. The command stops where its budget runs out.
function M.command(act)
  return Change.command(function(input)
    local seen, changed = 0, {}
    while seen < #input.ids and Budget.left > 0 do
      seen = seen + 1
      local job = Record.readJob(input.ids[seen])
      if job and act(job, input) then table.insert(changed, job.id) end
    end
    return { seen = seen, changed = changed }
  end)
end

return M
