--[[
  Reads a page of the jobs whose names hold a term.
  It reads a page of `names`, and looks up the jobs that `matchesSearch` would find there. It starts at the next job
  that meets the narrowest condition, so a search among a few jobs passes over all the others.

  KEYS[1]  the fleet's prefix
  ARGV[1]  { states, conditions, isNewestFirst, after, term }
  Returns  { listed, next, isBehind }
]]
local Conditions = require('conditions')
local Record = require('record')

-- What one script reads at most, which keeps it to a millisecond or two.
local maxNames, maxMatches = 1500, 100

return function(input)
  local start
  for _, list in ipairs((Conditions.narrowestLists(input))) do
    local first = Conditions.range(input, list.key, '(' .. input.after, nil, 1, 'WITHSCORES')[2]
    if first and (not start or Conditions.comesBefore(input, tonumber(first), tonumber(start))) then start = first end
  end
  local lines = start and Conditions.range(input, key('names'), start, nil, maxNames) or {}

  local isWanted, listed, matches, last = {}, {}, 0, lines[maxNames]
  for _, state in ipairs(input.states) do isWanted[state] = true end
  local find, term = string.find, input.term
  for _, line in ipairs(lines) do
    local slash = find(line, term, 1, true) and find(line, '/', 1, true)
    local id = slash and line:sub(1, slash - 1)
    if id and (id == term or find(line, term, slash + 1, true)) then
      local job = Record.readJob(id)
      if isWanted[job.state] and Conditions.meetsConditions(input, id, job.state) then
        table.insert(listed, { id = id, cursor = job.order, state = job.state })
      end
      matches = matches + 1
      if matches == maxMatches then
        last = line
        break
      end
    end
  end
  return { listed = listed, next = last and call('ZSCORE', key('names'), last), isBehind = Record.isAnyDue() }
end
