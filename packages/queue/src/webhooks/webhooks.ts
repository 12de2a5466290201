import { defineScript } from "../redis/script.ts";
import type { Store } from "../store.ts";

const want = defineScript<0>("want-webhooks");
const count = defineScript<0, number>("count-webhooks");

/** Webhooks are queued only while some process keeps asking for them. */
export function wantWebhooks(store: Store): Promise<void> {
  return store.run(want, 0);
}

export function countWebhooks(store: Store): Promise<number> {
  return store.run(count, 0);
}

/** Whether any token has ever had a webhook. Until then, a server need not watch their queue. */
export async function hasTokenWebhooks(store: Store): Promise<boolean> {
  return (await store.call((client) => client.exists(store.key("has-token-webhooks")))) === 1;
}
