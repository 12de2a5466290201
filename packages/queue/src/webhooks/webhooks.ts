import type { Job } from "@ffleet/job";
import { bullLua, type Entry, readEntriesLua } from "../engine/bullmq.ts";
import type { StoredJob } from "../jobs/read.ts";
import { toJob } from "../jobs/view.ts";
import { defineScript, type LuaList, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import { webhookSeconds } from "./queue-webhook.ts";

/** A job as it was when it ended. A replayed job ends again, under another `id`. */
export interface Webhook {
  id: string;
  job: Job;
  /** This one included. */
  tries: number;
}

/** A webhook may be delivered twice, so its senders need not be told apart. */
const token = "sender";

const want = defineScript<0>(
  "wantWebhooks",
  `evenWhenFull()
  call('SET', key('wants-webhooks'), 1, 'EX', ${webhookSeconds})`,
);

const take = defineScript<{ count: number; holdMs: number }, LuaList<{ id: string; entry: Entry }>>(
  "takeWebhooks",
  `evenWhenFull()
  bull.recoverAll(webhooks, 2000)
  local taken = {}
  for _ = 1, input.count do
    local id = bull.leaseNext(webhooks, '${token}', input.holdMs)
    if not id then break end
    local entry = bull.read(webhooks, id)
    -- One that has expired leaves only its id.
    if entry then table.insert(taken, { id = id, entry = entry }) else bull.remove(webhooks, id) end
  end
  return taken`,
  bullLua,
);

const release = defineScript<{ id: string; retryInMs?: number; problem: string }>(
  "releaseWebhook",
  `evenWhenFull()
  if not input.retryInMs then return bull.remove(webhooks, input.id) end
  bull.retryLater(webhooks, input.id, '${token}', input.retryInMs, { reason = input.problem })`,
  bullLua,
);

const count = defineScript<0, number>(
  "countWebhooks",
  "return bull.countUnfinished(webhooks)",
  readEntriesLua,
);

/** Webhooks are queued only while some process keeps asking for them. */
export function wantWebhooks(store: Store): Promise<void> {
  return store.run(want, 0);
}

/** Leases the webhooks that are due. One that has not been released after `holdMs` is due again. */
export async function takeWebhooks(store: Store, count: number, holdMs: number): Promise<Webhook[]> {
  return toList(await store.run(take, { count, holdMs })).map(({ id, entry }) => {
    const endedJob: StoredJob = JSON.parse(entry.data);
    return { id, job: toJob(endedJob), tries: entry.attempts + 1 };
  });
}

/** Forgets a webhook, or with `retryInMs` makes it due then. */
export function releaseWebhook(store: Store, id: string, retryInMs?: number, problem = ""): Promise<void> {
  return store.run(release, { id, retryInMs, problem });
}

export function countWebhooks(store: Store): Promise<number> {
  return store.run(count, 0);
}
