--[[
  Forgets jobs that have ended, and the copies of them in webhooks that are still to be delivered.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { ids }
  Returns  { seen, changed }
]]
local Action = require('action')
local Record = require('record')
local Update = require('update')
local Webhooks = require('webhooks')

return Action.command(function(job)
  if not Record.hasEnded(job) or not Update.forget(job) then return end
  Webhooks.emptyWebhooks(job)
  return true
end)
