import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "@ffleet/job";
import { readTextFile } from "./text-file.ts";

/** The files in `FFLEET_DATA` that `ffleet up` keeps its secrets in, and its server's address while it runs. */
type Secret = "token" | "redis-password" | "url";

export function keptSecret(data: string, name: Secret): string | undefined {
  try {
    return readTextFile(join(data, name)).trim() || undefined;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) return undefined;
    throw error;
  }
}

/** The kept secret, which is made first if there is none. Only this user can read it. */
export function keepSecret(data: string, name: Secret): string {
  const kept = keptSecret(data, name);
  if (kept) return kept;
  const secret = randomBytes(24).toString("hex");
  mkdirSync(data, { recursive: true, mode: 0o700 });
  writeFileSync(join(data, name), `${secret}\n`, { mode: 0o600, flush: true });
  return secret;
}
