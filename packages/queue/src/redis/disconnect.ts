import type { Redis } from "ioredis";

/** A TLS socket that is ended during its handshake may fail twice, and ioredis hears only the first error. */
export function disconnect(client: Redis): void {
  client.stream?.on("error", () => {});
  client.disconnect();
}
