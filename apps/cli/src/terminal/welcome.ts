import { isIPv6 } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { type Endpoint, keptSecret, readSettings, type Settings } from "@ffleet/settings";
import { showRoot } from "@ffleet/storage";
import { shellLine } from "./text.ts";

function sharedUrl({ host, port }: Endpoint, password: string): string {
  const name = ["0.0.0.0", "::"].includes(host) ? hostname() : host;
  return `redis://:${password}@${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

/** What `ffleet up` says. The operator's token is left out if the user chose it, and a viewer's without a library. */
export function welcome(
  settings: Settings,
  url: string,
  tokens: { operator?: string; viewer?: string },
): string[] {
  const query = (token?: string) => (token ? `?token=${encodeURIComponent(token)}` : "");
  const { FFLEET_DATA: data, FFLEET_PREFIX: prefix, FFLEET_SHARE: share } = settings;
  const roots = settings.FFLEET_ROOTS.map(showRoot);
  const usual = readSettings({}, []);
  const prefixFlag = prefix === usual.FFLEET_PREFIX ? [] : ["--prefix", prefix];
  const local = [...(data === usual.FFLEET_DATA ? [] : ["--data", data]), ...prefixFlag];
  const worker = (flags: string[]) =>
    shellLine(["ffleet", "worker", ...flags, ...roots.flatMap((root) => ["--root", root])]);
  const lines = [
    `ffleet is up, for files in ${roots.join(", ")}.`,
    `  Console:       ${url}/${query(tokens.operator)}`,
    ...(tokens.viewer ? [`  For viewers:   ${url}/library${query(tokens.viewer)}`] : []),
    `  Add jobs:      ${shellLine(["ffleet", "add", ...local])} <file|folder> --preset web --out <folder> --wait`,
  ];
  if (settings.FFLEET_REDIS_URL !== undefined && !share) {
    return [...lines, `  Add a worker:  ${worker(prefixFlag)}, with the same FFLEET_REDIS_URL`];
  }
  if (!share) return [...lines, "  Add machines:  start this again with --share <this machine's address>"];
  // Anything but a terminal is probably a log.
  const password = process.stderr.isTTY && keptSecret(data, "redis-password");
  return [
    ...lines,
    `  Add a worker:  ${worker(["--redis", sharedUrl(share, password || "PASSWORD"), ...prefixFlag])}`,
    ...(password ? [] : [`  PASSWORD is in ${join(data, "redis-password")}`]),
  ];
}
