-- Reads the lists that the `input` of list-jobs or search-jobs asks for.
local Record = require('record')
local M = {}

-- As ZRANGEBYSCORE, in the listing's direction. Without a bound 'to', it reads on to the end.
function M.range(input, list, from, to, count, ...)
  if input.isNewestFirst then return call('ZREVRANGEBYSCORE', list, from, to or '-inf', 'LIMIT', 0, count, ...) end
  return call('ZRANGEBYSCORE', list, from, to or '+inf', 'LIMIT', 0, count, ...)
end

function M.comesBefore(input, a, b) return input.isNewestFirst and a > b or not input.isNewestFirst and a < b end

-- The lists of the condition that the fewest jobs meet, without the empty ones, and that condition.
function M.narrowestLists(input)
  local narrowest, condition, fewest
  for _, scopes in ipairs(input.conditions) do
    local lists, total = {}, 0
    for _, scope in ipairs(scopes) do
      for _, state in ipairs(input.states) do
        local count = call('ZCARD', Record.listKey(state, scope))
        if count > 0 then table.insert(lists, { key = Record.listKey(state, scope), state = state }) end
        total = total + count
      end
    end
    if not fewest or total < fewest then narrowest, condition, fewest = lists, scopes, total end
  end
  return narrowest, condition
end

-- Every job meets the one condition that has several scopes, which is that of any priority.
function M.meetsConditions(input, id, state, knownToHold)
  for _, scopes in ipairs(input.conditions) do
    if scopes ~= knownToHold and #scopes == 1 and not call('ZSCORE', Record.listKey(state, scopes[1]), id) then
      return false
    end
  end
  return true
end

return M
