import type { Signatures } from "@ffleet/job";
import { defineScript } from "../redis/script.ts";
import type { Store } from "../store.ts";

const renew = defineScript<{ id: string; json: string }>("renew-signatures");

export function renewSignatures(store: Store, id: string, signatures: Signatures): Promise<void> {
  return store.run(renew, { id, json: JSON.stringify(signatures) });
}

export async function readSignatures(store: Store, id: string): Promise<Signatures> {
  return (await store.readJson<Signatures>(`signatures:${id}`)) ?? {};
}
