import type { Store } from "../store.ts";

/** Forgets succeeded and cancelled jobs past their retention, and tenants of which no usage or setting is left. */
export async function forgetExpired(store: Store, retentionSeconds: number): Promise<void> {
  const deadline = performance.now() + 1000;
  while (
    (await store.run<boolean>("forget-expired", retentionSeconds * 1000)) &&
    performance.now() < deadline
  );
}
