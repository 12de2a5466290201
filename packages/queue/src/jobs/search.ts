import { defineScript } from "../redis/script.ts";
import { conditionsLua, type ListedPage, type PageRequest } from "./conditions.ts";

/** What one script reads at most, which keeps it to a millisecond or two. */
const most = { names: 1500, matches: 100 };

/**
 * Reads a page of `names`, and looks up the jobs that `matchesSearch` would find there. It starts at the next job
 * that meets the narrowest condition, so a search among a few jobs passes over all the others.
 */
export const searchPage = defineScript<PageRequest & { term: string }, ListedPage>(
  "searchJobs",
  `local start
  for _, list in ipairs((narrowestLists(input))) do
    local first = range(input, list.key, '(' .. input.after, nil, 1, 'WITHSCORES')[2]
    if first and (not start or comesBefore(input, tonumber(first), tonumber(start))) then start = first end
  end
  local lines = start and range(input, key('names'), start, nil, ${most.names}) or {}

  local isWanted, listed, matches, last = {}, {}, 0, lines[${most.names}]
  for _, state in ipairs(input.states) do isWanted[state] = true end
  local find, term = string.find, input.term
  for _, line in ipairs(lines) do
    local slash = find(line, term, 1, true) and find(line, '/', 1, true)
    local id = slash and line:sub(1, slash - 1)
    if id and (id == term or find(line, term, slash + 1, true)) then
      local job = readJob(id)
      if isWanted[job.state] and meetsConditions(input, id, job.state) then
        table.insert(listed, { id = id, cursor = job.order })
      end
      matches = matches + 1
      if matches == ${most.matches} then
        last = line
        break
      end
    end
  end
  return { listed = listed, next = last and call('ZSCORE', key('names'), last), isBehind = isAnyDue() }`,
  conditionsLua,
);
