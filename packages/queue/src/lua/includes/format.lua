-- For the scripts that add and lease, so that a process which stays connected through a later migration stops.
local Shared = require('shared')
local M = {}

function M.check()
  local stored = call('GET', prefix .. Shared.formatKey)
  if not stored then call('SET', prefix .. Shared.formatKey, Shared.format) end
  if stored and stored ~= Shared.format then error('OTHER_FORMAT') end
end

return M
