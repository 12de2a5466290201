import type { Store } from "../store.ts";

/** Updates the jobs that are due. Whoever notices one does this, so it needs no worker. */
export async function catchUp(store: Store, timeoutMs = 1000): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while ((await store.run<boolean>("catch-up")) && performance.now() < deadline);
}

/** Runs a script that answers with `isBehind`, and again after catching up if that is set. */
export async function upToDate<Output>(store: Store, script: string, input: unknown): Promise<Output> {
  const output = await store.run<Output & { isBehind: boolean }>(script, input);
  if (!output.isBehind) return output;
  await catchUp(store, 100);
  return store.run(script, input);
}
