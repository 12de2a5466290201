-- A webhook holds the job as it was at its ending, so neither a crash nor a replay can lose or change it.
local Bull = require('bull')
local Entries = require('entries')
local Kept = require('kept')
local M = {}

local maxWebhooks = 100000

-- A full queue drops one that has failed before, so a receiver that is down costs no other its webhooks.
function M.addWebhook(id, endedJob, queue)
  queue = queue or Entries.webhooks
  if Entries.countUnfinished(queue) >= maxWebhooks then Bull.remove(queue, Bull.nextToDrop(queue)) end
  Bull.add(queue, { id = id, name = 'ending', data = cjson.encode(endedJob) }, { priority = 1 })
  Bull.expire(queue, id, Kept.webhookSeconds)
end

function M.queueWebhook(job)
  local token = job.token and call('HGET', key('tokens'), job.token)
  local function addTo(queue)
    M.addWebhook(job.id .. '-' .. job.endings, { record = job, entry = Entries.read(Entries.jobs, job.id) }, queue)
  end
  if call('EXISTS', key('wants-webhooks')) == 1 then addTo(Entries.webhooks) end
  if token and cjson.decode(token).webhookSecret then addTo(Entries.tokenWebhooks) end
end

function M.emptyWebhooks(job)
  for ending = 1, job.endings do
    Bull.empty(Entries.webhooks, job.id .. '-' .. ending)
    Bull.empty(Entries.tokenWebhooks, job.id .. '-' .. ending)
  end
end

return M
