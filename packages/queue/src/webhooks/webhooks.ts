import { kept } from "../lua/kept.ts";
import type { Store } from "../store.ts";

/** Webhooks are queued only while some process keeps asking for them. */
export function wantWebhooks(store: Store): Promise<void> {
  return store.write(["SET", store.key("wants-webhooks"), 1, "EX", kept.webhookSeconds]);
}

export function countWebhooks(store: Store): Promise<number> {
  return store.run("count-webhooks");
}

/** Whether any token has ever had a webhook. Until then, a server need not watch their queue. */
export async function hasTokenWebhooks(store: Store): Promise<boolean> {
  return (await store.call((client) => client.exists(store.key("has-token-webhooks")))) === 1;
}
