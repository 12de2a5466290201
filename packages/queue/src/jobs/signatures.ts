import type { Signatures } from "@ffleet/job";
import { defineScript } from "../redis/script.ts";
import type { Store } from "../store.ts";
import { recordLua } from "./record.ts";

// The signatures of a job's URLs are under a key of their own, which nothing but its worker reads.

/** No S3 signature lasts longer. */
const keptForReplaySeconds = 7 * 86_400;

/** Defines `keepSignatures(job, json)`, which also deletes them once the job can no longer run. */
export const signaturesLua = `
local function keepSignatures(job, json)
  local name = key('signatures:' .. job.id)
  if json then call('SET', name, json) end
  if job.state == 'failed' or job.state == 'cancelled' and job.cancel == 'after' then
    call('EXPIRE', name, ${keptForReplaySeconds})
  else
    call((not job.state or hasEnded(job)) and 'DEL' or 'PERSIST', name)
  end
end`;

const renew = defineScript<{ id: string; json: string }>(
  "renewSignatures",
  `evenWhenFull()
  local job = readJob(input.id)
  if not job then return end
  keepSignatures(job, input.json)
  job.isSigned = true
  call('SET', key('job:' .. job.id), cjson.encode(job))`,
  recordLua + signaturesLua,
);

export function renewSignatures(store: Store, id: string, signatures: Signatures): Promise<void> {
  return store.run(renew, { id, json: JSON.stringify(signatures) });
}

export async function readSignatures(store: Store, id: string): Promise<Signatures> {
  return JSON.parse((await store.call((client) => client.get(store.key(`signatures:${id}`)))) ?? "{}");
}
