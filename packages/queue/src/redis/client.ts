import { isIP } from "node:net";
import type { RedisUrl } from "@ffleet/settings";
import { Redis, type RedisOptions } from "ioredis";
import { slotConnector } from "./cluster.ts";

/** Two of these fit in the 5 s within which a producer must learn that Redis is unreachable. */
export const redisTimeoutMs = 2400;

const retryStrategy = (tries: number) => Math.min(50 * tries, 500);

const defaults = {
  connectionName: "ffleet",
  // A command either goes out now or fails now. One that was queued or sent again could land after its caller gave up.
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: redisTimeoutMs,
  commandTimeout: redisTimeoutMs,
  // Replaces a connection that has gone silent, which the kernel would keep for many minutes.
  socketTimeout: redisTimeoutMs,
  keepAlive: 10_000,
  retryStrategy,
  // After a failover, a new connection finds the new master.
  reconnectOnError: ({ message }: Error) => /\b(READONLY|MOVED)\b/.test(message),
} satisfies RedisOptions;

/** Hosted servers pick their certificate by name, which Node sends only when told. */
function tlsFor(host = "") {
  return { servername: isIP(host) ? undefined : host };
}

/** The client reconnects until it is disconnected. In a Cluster it follows the node that holds `hashTag`. */
export function createClient(url: RedisUrl, hashTag: string): Redis {
  const { username, password, db } = url;
  const options = { ...defaults, username, password, db };
  switch (url.kind) {
    case "socket":
      return new Redis({ ...options, path: url.path });
    case "server":
      return new Redis({
        ...options,
        ...url.endpoints[0],
        tls: url.isTls ? tlsFor(url.endpoints[0]?.host) : undefined,
      });
    case "cluster":
      return new Redis({
        ...options,
        Connector: slotConnector(url.endpoints, hashTag, ({ host, port }) => ({
          host,
          port,
          username,
          password,
          tls: url.isTls ? tlsFor(host) : undefined,
        })),
      });
    case "sentinel":
      return new Redis({
        ...options,
        sentinels: url.endpoints.map((endpoint) => ({ ...endpoint })),
        name: url.master,
        sentinelUsername: url.sentinel.username,
        sentinelPassword: url.sentinel.password,
        sentinelCommandTimeout: redisTimeoutMs,
        sentinelRetryStrategy: retryStrategy,
        // An old master takes writes, which are then lost, until it is told that it is one no more.
        failoverDetector: true,
        ...(url.isTls && { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true }),
      });
  }
}

/** Whether an error says that Redis cannot be used just now, rather than that a command was wrong. */
export function isOutage(error: unknown): error is Error {
  if (!(error instanceof Error)) return false;
  if (error.name === "ReplyError") {
    return /\b(LOADING|READONLY|MASTERDOWN|NOREPLICAS|CLUSTERDOWN|MOVED|ASK|TRYAGAIN|BUSY|OOM|MISCONF|NOAUTH|NOPERM|undeclared key)\b/.test(
      error.message,
    );
  }
  return (
    error.name === "MaxRetriesPerRequestError" ||
    /Command timed out|isn't writeable|Connection is closed|Command aborted/.test(error.message)
  );
}
