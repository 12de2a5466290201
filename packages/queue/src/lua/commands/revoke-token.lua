--[[
  Forgets a token.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { id, version }
  Returns  the token as JSON, or nothing
]]

return function(input)
  evenWhenFull()
  local json = call('HGET', key('tokens'), input.id)
  if not json then return end
  call('HDEL', key('tokens'), input.id)
  call('SET', key('tokens-version'), input.version)
  return json
end
