-- What the writes of a lease's holder have in common.
local Bull = require('bull')
local Change = require('change')
local Entries = require('entries')
local Lanes = require('lanes')
local Record = require('record')
local Update = require('update')
local Usage = require('usage')
local M = {}

local function noteTask(split, report, activity)
  split.attempts = math.max(split.attempts, report.attempt)
  split.waitingReason = activity.waitingReason or
    activity.error and 'retrying a task after ' .. activity.error.code .. ': ' .. activity.error.message
  if activity.isSuspended then return end
  -- A running task reports twice a second, so a longer gap was a wait.
  if now - split.busyAt < 1500 then split.busyMs = split.busyMs + now - split.busyAt end
  split.busyAt = now
end

local function storeReport(job, holder, input)
  local report = input.report
  Bull.setProgress(Entries.jobs, input.entry, report.activity)
  if report.log then Bull.log(Entries.jobs, job.id, report.log) end
  local activity = cjson.decode(report.activity)
  holder.progress, holder.speed, holder.isSuspended = activity.progress, activity.speed, activity.isSuspended
  if input.entry ~= job.id then noteTask(job.split, report, activity) end
  local seconds = report.cpuSeconds - holder.cpuSeconds
  if seconds < 0.001 then return end
  holder.cpuSeconds = report.cpuSeconds
  Usage.addUsage(job, { cpuSeconds = seconds })
  Lanes.chargeTenant(job.tenant, holder.priority, seconds)
end

-- Makes a command of `write(job, holder, input)`, after which the job is updated. A lost lease gets no answer.
function M.command(write)
  return Change.command(function(input)
    if not Entries.isHeld(Entries.jobs, input.entry, input.token) then return end
    local job = Record.readJob(input.id)
    local holder = job.holders[input.entry]
    if input.report then storeReport(job, holder, input) end
    local output = write(job, holder, input)
    Update.update(job)
    return { output = output }
  end)
end

return M
