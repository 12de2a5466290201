import type { Signatures } from "@ffleet/job";
import type { Store } from "../store.ts";

export function renewSignatures(store: Store, id: string, signatures: Signatures): Promise<void> {
  return store.run("renew-signatures", { id, json: JSON.stringify(signatures) });
}

export async function readSignatures(store: Store, id: string): Promise<Signatures> {
  return (await store.readJson<Signatures>(`signatures:${id}`)) ?? {};
}
