--[[
  Keeps a token.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, json, version }
]]

return function(input)
  call('HSET', key('tokens'), input.id, input.json)
  if cjson.decode(input.json).webhookSecret then call('SET', key('has-token-webhooks'), 1) end
  -- A new token outdates nothing that a server has read. A Redis that loses its data does, and then has no version.
  call('SET', key('tokens-version'), input.version, 'NX')
end
