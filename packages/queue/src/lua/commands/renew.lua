--[[
  Extends a lease.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, entry, token, ms }
  Returns  an empty table; nothing if the lease is lost
]]
local Bull = require('bull')
local Entries = require('entries')
local Holder = require('holder')

return Holder.command(function(_, holder, input)
  Bull.renew(Entries.jobs, input.entry, input.token, input.ms)
  holder.heldUntil = now + input.ms + 1
end)
