/** How long a webhook is kept, and for how long they are queued after the last process that wants them has gone. */
export const webhookSeconds = 7 * 86_400;

const maxWebhooks = 100_000;

/**
 * Defines `queueWebhook(job)` for the script that ends a job. The webhook holds the job as it is then, so neither a
 * crash nor a replay can lose or change it.
 */
export const queueWebhookLua = `
local function addWebhook(id, endedJob)
  if bull.countUnfinished(webhooks) >= ${maxWebhooks} then bull.remove(webhooks, bull.oldest(webhooks)) end
  bull.add(webhooks, id, 'ending', cjson.encode(endedJob))
  bull.expire(webhooks, id, ${webhookSeconds})
  announce('webhooks', '')
end

local function queueWebhook(job)
  if call('EXISTS', key('wants-webhooks')) == 0 then return end
  addWebhook(job.id .. '-' .. job.endings, { record = job, entry = bull.read(jobs, job.id) })
end`;
