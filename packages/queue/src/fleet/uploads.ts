import type { Store } from "../store.ts";

/** An upload, as every server knows it. Its bytes are in its root. */
export interface UploadRecord {
  location: string;
  bytes: number;
  overwrite: boolean;
  /** The token that began it, unless that was the operator's. */
  token?: { id: string; folders?: string[] };
  /** Where storage has its bytes. */
  staged: { id: string; handle?: string };
  isPublished?: boolean;
  /** In milliseconds. */
  expiresAt: number;
}

/** How long after its expiry an upload is remembered, while no server can remove its bytes. */
const lingerMs = 30 * 86_400_000;

/** A server that takes up an expired upload has this long before another does. */
const turnMs = 600_000;

export async function saveUpload(store: Store, id: string, record: UploadRecord): Promise<void> {
  const ms = Math.ceil(record.expiresAt - Date.now() + lingerMs);
  const index = store.key("uploads");
  await store.call((client) =>
    Promise.all([
      client.zadd(index, record.expiresAt, id),
      client.pexpire(index, ms),
      client.set(store.key(`upload:${id}`), JSON.stringify(record), "PX", ms),
    ]),
  );
}

export function readUpload(store: Store, id: string): Promise<UploadRecord | undefined> {
  return store.readJson(`upload:${id}`);
}

export function forgetUpload(store: Store, id: string): Promise<void> {
  return store.write(["DEL", store.key(`upload:${id}`)], ["ZREM", store.key("uploads"), id]);
}

/** The id of an upload that has expired. It is not given again for a while, so one that cannot be removed blocks no other. */
export function takeExpiredUpload(store: Store): Promise<string | undefined> {
  return store.call(async (client) => {
    const [id] = await client.zrangebyscore(store.key("uploads"), 0, Date.now(), "LIMIT", 0, 1);
    if (id !== undefined) await client.zadd(store.key("uploads"), "XX", Date.now() + turnMs, id);
    return id;
  });
}
