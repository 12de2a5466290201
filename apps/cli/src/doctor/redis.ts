import { messageOf } from "@ffleet/job";
import { howToSet, isFull, type RedisFacts, readRedisFacts, type Store } from "@ffleet/queue";
import { findRedisServer } from "@ffleet/queue/private-redis";
import bytes from "bytes";
import { error, type Finding, ok, warning } from "./finding.ts";

function checkEviction(policy: string | undefined): Finding {
  const fix = howToSet("maxmemory-policy", "noeviction");
  if (policy === undefined)
    return warning(
      "eviction",
      "the server hides its maxmemory-policy, and any policy other than noeviction can lose jobs",
      fix,
    );
  return policy === "noeviction"
    ? ok("eviction", policy)
    : error("eviction", `maxmemory-policy ${policy} would lose jobs`, fix);
}

function checkMemory({ usedBytes, maxBytes }: RedisFacts): Finding {
  const memory = `${bytes(usedBytes)} used${maxBytes > 0 ? ` of ${bytes(maxBytes)}` : ""}`;
  const fix = "raise maxmemory, shorten FFLEET_RETENTION, or purge dead letters";
  if (isFull({ usedBytes, maxBytes }))
    return error("redis memory", `${memory}, so new jobs are refused`, fix);
  return maxBytes > 0 && usedBytes > maxBytes * 0.8
    ? warning("redis memory", memory, fix)
    : ok("redis memory", memory);
}

export async function checkRedis(store: Store): Promise<Finding[]> {
  const facts = await readRedisFacts(store);
  const { version, evictionPolicy, isAppendOnly } = facts;
  const risk = "a crash of Redis would lose the jobs since its last snapshot";
  return [
    version.localeCompare("6.0", "en", { numeric: true }) >= 0
      ? ok("redis", `${version} at ${store.address}`)
      : error("redis", `${version} at ${store.address} is too old`, "use Redis 6.0 or later, or Valkey"),
    checkEviction(evictionPolicy),
    isAppendOnly
      ? ok("persistence", "writes are saved to the append-only file")
      : warning(
          "persistence",
          isAppendOnly === undefined
            ? `the server does not say whether appendonly is on; if it is off, ${risk}`
            : risk,
          howToSet("appendonly", "yes"),
        ),
    checkMemory(facts),
  ];
}

const fixes: [refusal: RegExp, fix: string][] = [
  [/NOAUTH|WRONGPASS/, "put the right credentials in FFLEET_REDIS_URL, as in redis://USER:PASSWORD@host"],
  [/NOPERM/, "widen this user's ACL as in docs/redis.md, or correct FFLEET_PREFIX"],
  [/undeclared key/i, "start Dragonfly with --default_lua_flags=allow-undeclared-keys"],
  [/READONLY/, "point FFLEET_REDIS_URL at the master, or at its Sentinels"],
  [
    /certificate/i,
    "set NODE_EXTRA_CA_CERTS to the file of its certificate authority, and use the host name in the server's certificate",
  ],
];

/** A Redis that cannot be used. One that answers with a refusal needs no starting. */
export function redisFault({ message }: Error): Finding {
  const [, fix = "start Redis or `ffleet up`, or correct FFLEET_REDIS_URL"] =
    fixes.find(([refusal]) => refusal.test(message)) ?? [];
  return error("redis", message, fix);
}

/** With no fleet set up or running, what matters is whether one could start. */
export function checkPrivateRedis(): Promise<Finding> {
  return findRedisServer().then(
    (file) =>
      warning(
        "redis",
        `no fleet is running; it would use ${file}`,
        "start one with `ffleet up`, or set FFLEET_REDIS_URL",
      ),
    (cause: unknown) => error("redis", messageOf(cause), "install Redis, or set FFLEET_REDIS_URL"),
  );
}
