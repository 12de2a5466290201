--[[
  Reads a page of jobs.
  It reads the lists of the condition that the fewest jobs meet, and looks those jobs up in the others' lists.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { states, conditions, isNewestFirst, after }
  Returns  { listed, next, isBehind }
]]
local Conditions = require('conditions')
local Record = require('record')

-- Small enough that reading a page never holds Redis up for long.
local pageSize = 200

return function(input)
  local lists, narrowest = Conditions.narrowestLists(input)
  local found, last = {}, nil
  for _, list in ipairs(lists) do
    local flat = Conditions.range(input, list.key, '(' .. input.after, last, pageSize, 'WITHSCORES')
    for i = 1, #flat, 2 do
      table.insert(found, { id = flat[i], cursor = flat[i + 1], order = tonumber(flat[i + 1]), state = list.state })
    end
    if #flat == 2 * pageSize then last = flat[#flat] end
  end
  table.sort(found, function(a, b) return Conditions.comesBefore(input, a.order, b.order) end)

  local listed = {}
  for index = 1, math.min(#found, pageSize) do
    local job = found[index]
    if Conditions.meetsConditions(input, job.id, job.state, narrowest) then
      table.insert(listed, { id = job.id, cursor = job.cursor, state = job.state })
    end
  end
  return { listed = listed, next = found[pageSize] and found[pageSize].cursor, isBehind = Record.isAnyDue() }
end
