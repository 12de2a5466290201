import { FleetError, type OperatorPreset, priorities } from "@ffleet/job";
import { idOf } from "../fleet/known-hosts.ts";
import type { StoredJob } from "../jobs/record.ts";
import { formatKey, migrationKey } from "../redis/suitability.ts";
import type { Store } from "../store.ts";
import { convert, type OldJob } from "./format-1.ts";
import { disconnectOldClients } from "./old-clients.ts";
import { lackOfRoom } from "./room.ts";

/*
 * From format 1 to format 2, whose keys are apart from format 1's. Each step is one script that any number of
 * processes may repeat, so after a crash the next process to connect carries on. None uses the data before the end.
 *
 * A batch is first taken out of format 1, out of reach of old processes, and lies under one key until it is put in.
 */

const oldQueues = [...priorities, "dead-letters", "cancelled"];

/** Format 2 takes 1.2 to 1.7 KB more for a job, from one with short names to one with long names and eight groups. */
const growthPerJob = 2048;

interface Batch {
  jobs?: OldJob[];
  webhooks?: { id: string; job: string; tries: string | false }[];
}

type Taken = { batch: string; hash: string } | undefined;

/** The presets that old workers offered stay on offer, as those of a host that is away. */
async function oldPresetsAsHost({ client, prefix }: Store) {
  const presets = (await client.hvals(`${prefix}:index:presets`)).map(
    (json): OperatorPreset => JSON.parse(json),
  );
  const abilities = { roots: [], features: [], presets, memory: 0 };
  return { id: idOf(abilities), abilities: JSON.stringify(abilities) };
}

function toWebhooks({ webhooks = [] }: Batch) {
  return webhooks.flatMap(({ id, job, tries }) => {
    const { draft, entry, ending } = convert(JSON.parse(job)) ?? {};
    if (!draft || !entry || !ending) return [];
    const record = { ...draft.record, state: ending.state, finishedAt: ending.at } as StoredJob["record"];
    return { id, endedJob: { record, entry }, tries: Number(tries) };
  });
}

async function removeOldKeys({ client, prefix }: Store): Promise<void> {
  const kept = [formatKey, "index:order"].map((name) => `${prefix}:${name}`);
  // Both formats have a queue of this name, and a faster process may be using ours already. Old ids end in a number.
  const isOurDeadLetter = (key: string) => /:dead-letters:([0-9a-f]{16}(:logs)?|prioritized|pc)$/.test(key);
  const isOld = (key: string) =>
    !isOurDeadLetter(key) &&
    [...oldQueues, "index"].some((name) => key.startsWith(`${prefix}:${name}:`)) &&
    !kept.includes(key);
  for await (const keys of client.scanStream({ match: `${prefix}:*`, count: 1000 })) {
    const old = (keys as string[]).filter(isOld);
    if (old.length > 0) await client.unlink(old);
  }
}

async function assertRoom(store: Store): Promise<void> {
  const { client, prefix } = store;
  const [jobs, webhooks] = await Promise.all([
    client.zcard(`${prefix}:index:jobs`),
    client.zcard(`${prefix}:index:endings`),
  ]);
  const lack = await lackOfRoom(store, (jobs + webhooks) * growthPerJob);
  // A migration that has begun can only go on. This is asked last, as another process may have begun it meanwhile.
  if (lack && (await client.get(`${prefix}:${formatKey}`)) === "1") throw lack;
}

/**
 * Rejects with INVALID_SETTINGS, and changes nothing, if Redis has no room for it, or if old workers are live and this
 * process is no worker.
 */
export function migrate(store: Store, isWorker: boolean): Promise<void> {
  return store.callUnchecked(async (client) => {
    await assertRoom(store);
    const host = await oldPresetsAsHost(store);
    const oldWorkers = await store.runUnchecked<number>("begin-migration", { isWorker, priorities, ...host });
    if (oldWorkers > 0) {
      throw new FleetError(
        "INVALID_SETTINGS",
        `Redis at ${store.address} is in use by ${oldWorkers} worker(s) of ffleet 0.1. Upgrade the workers first`,
      );
    }
    await disconnectOldClients(client);
    for (let taken; (taken = await store.runUnchecked<Taken>("take-old-batch")); ) {
      const batch: Batch = JSON.parse(taken.batch);
      const jobs = (batch.jobs ?? []).flatMap((job) => convert(job) ?? []);
      await store.runUnchecked("put-old-batch", { hash: taken.hash, jobs, webhooks: toWebhooks(batch) });
    }
    for (let cursor = "0"; (cursor = await store.runUnchecked<string>("move-old-notes", cursor)) !== "0"; );
    await removeOldKeys(store);
    await client.del(`${store.prefix}:${migrationKey}`);
  });
}
