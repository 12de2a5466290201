import { randomBytes } from "node:crypto";
import type { Store } from "../store.ts";

/** What all the fleet's servers sign links with. It is made on first use. */
export function linkSecret(store: Store): Promise<string> {
  const key = store.key("link-secret");
  return store.call(async function read(client): Promise<string> {
    return (
      (await client.get(key)) ?? client.setnx(key, randomBytes(32).toString("hex")).then(() => read(client))
    );
  });
}
