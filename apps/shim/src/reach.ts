import { once } from "node:events";
import { connect } from "node:net";
import { parseRedisUrl, redisAddress, type Settings } from "@ffleet/settings";
import { NotAJob } from "./translate/not-a-job.ts";

/** The SDK tries for seconds to reach a Redis that is down, and every command would wait for that. */
export async function assertRedisListens(settings: Settings): Promise<void> {
  if (settings.FFLEET_URL) return;
  const url = parseRedisUrl(redisAddress(settings));
  const address = url.kind === "socket" ? { path: url.path } : url.kind === "server" && url.endpoints[0];
  if (!address) return;
  const socket = connect(address);
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(2000) });
  } catch {
    throw new NotAJob(`no fleet answers at ${url.shown}`);
  } finally {
    socket.destroy();
  }
}
