-- What the commands that change jobs or tenants have in common.
local Lanes = require('lanes')
local Wake = require('wake')
local M = {}

-- Unless it adds jobs, the command works in a Redis that is full.
function M.command(change, options)
  return function(input)
    if not (options and options.addsJobs) then evenWhenFull() end
    local output = change(input)
    Lanes.saveTenants()
    Wake.sendWakes()
    return output
  end
end

return M
