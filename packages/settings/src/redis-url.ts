import { FleetError } from "@ffleet/job";

export interface Endpoint {
  host: string;
  port: number;
}

interface Login {
  username?: string;
  password?: string;
}

/** Where a Redis is, and how to log in. */
export type RedisUrl = Login & {
  /** Without credentials, for logs and errors. */
  shown: string;
  db: number;
} & (
    | { kind: "socket"; path: string }
    | { kind: "server" | "cluster"; endpoints: Endpoint[]; isTls: boolean }
    | { kind: "sentinel"; endpoints: Endpoint[]; isTls: boolean; master: string; sentinel: Login }
  );

/** No part of the URL is ever quoted back: in a malformed one, any part may be the password. */
function refuse(expected: string): never {
  throw new FleetError("INVALID_SETTINGS", `expected ${expected}`);
}

const shape =
  "redis://user:password@host:port/db, rediss://, redis+sentinel://, redis+cluster:// or a socket's path";
const encoded = `${shape}, with any % / ? # in a password percent-encoded`;

function decode(text: string | undefined): string | undefined {
  try {
    return text ? decodeURIComponent(text) : undefined;
  } catch {
    return refuse(encoded);
  }
}

function toEndpoint(text: string, defaultPort: number): Endpoint {
  const [, ipv6, name, port = defaultPort] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i.exec(text) ?? [];
  const host = ipv6 ?? name;
  return host && Number(port) < 65_536 ? { host, port: Number(port) } : refuse(encoded);
}

function toDb(text = "0"): number {
  return /^\d+$/.test(text) ? Number(text) : refuse("a database number after the host");
}

function readQuery(text: string, known: string[]): Record<string, string | undefined> {
  const query = Object.fromEntries(new URLSearchParams(text.replaceAll("+", "%2B")));
  if (Object.keys(query).every((name) => known.includes(name))) return query;
  return refuse(`no query parameters other than ${known.join(", ")}`);
}

/** `URL` would not do: it takes only one host. */
export function parseRedisUrl(text: string): RedisUrl {
  if (text.startsWith("/")) return { kind: "socket", path: text, db: 0, shown: text };
  const [, scheme, user, secret, hosts = "", path = "", search = ""] =
    /^(unix|rediss?(?:\+sentinel|\+cluster)?):\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^@/?#]*)([^?#]*)(?:\?([^#]*))?$/.exec(
      text,
    ) ?? [];
  if (!scheme || (scheme !== "unix" && path.includes("@"))) return refuse(encoded);

  const isSentinel = scheme.endsWith("sentinel");
  const query = readQuery(search, [
    "username",
    "password",
    "db",
    ...(isSentinel ? ["sentinelUsername", "sentinelPassword"] : []),
  ]);
  const common = {
    username: decode(user) ?? query.username,
    password: decode(secret) ?? query.password,
    shown: `${scheme}://${hosts}${path}`,
  };
  if (scheme === "unix") {
    if (hosts || !path) refuse("unix:///path/to/redis.sock");
    return { ...common, kind: "socket", path: decode(path) ?? "", db: toDb(query.db) };
  }

  const endpoints = hosts.split(",").map((host) => toEndpoint(host, isSentinel ? 26_379 : 6379));
  const network = { ...common, endpoints, isTls: scheme.startsWith("rediss") };
  const segments = path.split("/").filter(Boolean);
  const master = isSentinel && (decode(segments.shift()) ?? refuse("the master's name after the sentinels"));
  const db = toDb(segments.join("/") || query.db);
  if (master) {
    const sentinel = { username: query.sentinelUsername, password: query.sentinelPassword };
    return { ...network, kind: "sentinel", db, master, sentinel };
  }
  if (scheme.endsWith("cluster")) {
    return db === 0 ? { ...network, kind: "cluster", db } : refuse("no database number for a Cluster");
  }
  if (endpoints.length > 1) refuse("redis+sentinel:// or redis+cluster:// before several hosts");
  return { ...network, kind: "server", db };
}
