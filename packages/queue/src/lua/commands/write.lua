--[[
  Runs plain commands in one step, even in a Redis that is full.

  KEYS[1]  the fleet's prefix
  ARGV[1]  the commands, each a list of its name and arguments
  Returns  the answer of the first, which is false for none
]]

return function(commands)
  evenWhenFull()
  local answer = call(unpack(commands[1]))
  for index = 2, #commands do call(unpack(commands[index])) end
  return answer
end
