import { defineChange } from "../jobs/lifecycle.ts";
import type { Script } from "../redis/script.ts";

/** What a script needs in order to refuse a stale holder. */
export interface Fence {
  id: string;
  entry: string;
  token: string;
}

/** What a holder says of its work with every write. */
interface News {
  /** An `Activity`, as JSON. */
  activity: string;
  /** Since the lease began, so that a write which is repeated charges nothing twice. */
  cpuSeconds: number;
  attempt: number;
  log?: string;
}

/** It answers with nothing if the lease is lost. */
export type HolderScript<Input, Output = void> = Script<
  Input & Fence & { news?: News },
  { output: Output } | undefined
>;

const takeNewsLua = `
local function noteTask(split, news, activity)
  split.attempts = math.max(split.attempts, news.attempt)
  split.waitingReason = activity.waitingReason or
    activity.error and 'retrying a task after ' .. activity.error.code .. ': ' .. activity.error.message
  if activity.isSuspended then return end
  -- A running task reports twice a second, so a longer gap was a wait.
  if now - split.busyAt < 1500 then split.busyMs = split.busyMs + now - split.busyAt end
  split.busyAt = now
end

local function takeNews(job, holder, news)
  bull.setProgress(jobs, input.entry, news.activity)
  if news.log then bull.log(jobs, job.id, news.log) end
  local activity = cjson.decode(news.activity)
  holder.progress, holder.speed, holder.isSuspended = activity.progress, activity.speed, activity.isSuspended
  if input.entry ~= job.id then noteTask(job.split, news, activity) end
  local seconds = news.cpuSeconds - holder.cpuSeconds
  if seconds < 0.001 then return end
  holder.cpuSeconds = news.cpuSeconds
  addUsage(job, { cpuSeconds = seconds })
  chargeTenant(job.tenant, holder.priority, seconds)
end`;

/** A write by the holder of a lease. `body` has the `job` and its `holder`, and the job is updated after it. */
export function defineHolderScript<Input, Output = void>(
  name: string,
  body: string,
): HolderScript<Input, Output> {
  return defineChange(
    name,
    `if not bull.isHeld(jobs, input.entry, input.token) then return end
    local job = readJob(input.id)
    local holder = job.holders[input.entry]
    ${takeNewsLua}
    if input.news then takeNews(job, holder, input.news) end
    local function write() ${body} end
    local output = write()
    update(job)
    return { output = output }`,
  );
}
