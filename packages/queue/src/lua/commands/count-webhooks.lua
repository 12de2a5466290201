--[[
  Counts the webhooks that are still to be delivered.

  KEYS[1]  the fleet's prefix
  ARGV[1]  nothing
  Returns  their number
]]
local Entries = require('entries')

return function()
  return Entries.countUnfinished(Entries.webhooks) + Entries.countUnfinished(Entries.tokenWebhooks)
end
