import { createHash } from "node:crypto";
import type { OperatorPreset } from "@ffleet/job";
import { type Abilities, isWaitedFor, type KnownHost } from "@ffleet/routing";
import QuickLRU from "quick-lru";
import type { Store } from "../store.ts";

/*
 * The fleet remembers its hosts, so that a job can wait for one that is away.
 *
 *   abilities:<id>   Abilities, under their hash
 *   hosts            `<id> <worker's name>`, by the time until which that worker counted as live
 *   host:<name>      the ids under which a name stands there
 */

export interface KnownHosts {
  /** One for each distinct set of abilities. */
  hosts: KnownHost[];
  /** When the data was migrated, in microseconds, for a day after that. Otherwise 0. */
  migratedAt: number;
}

const ids = new WeakMap<Abilities, string>();
const byId = new QuickLRU<string, Abilities>({ maxSize: 200 });
const latest = new WeakMap<Store, { at: number; known: KnownHosts }>();

export function idOf(abilities: Abilities): string {
  const id = ids.get(abilities) ?? createHash("sha1").update(JSON.stringify(abilities)).digest("hex");
  ids.set(abilities, id);
  return id;
}

/** They are long and never change under one id, so each is read once. */
export async function abilitiesOf(store: Store, id: string): Promise<Abilities | undefined> {
  const abilities = byId.get(id) ?? (await store.readJson<Abilities>(`abilities:${id}`));
  if (abilities) byId.set(id, abilities);
  return abilities;
}

/** The host counts as live for `ttlMs`. */
export async function rememberHost(
  store: Store,
  name: string,
  abilities: Abilities,
  ttlMs: number,
): Promise<void> {
  const host = { id: idOf(abilities), name, ttlMs };
  if (!(await store.run<boolean>("remember-host", host)))
    await store.run("remember-host", { ...host, json: JSON.stringify(abilities) });
}

/** The answer may be up to `maxAgeMs` old. */
export async function knownHosts(store: Store, maxAgeMs = 1000): Promise<KnownHosts> {
  const cached = latest.get(store);
  const at = performance.now();
  if (cached && at - cached.at < maxAgeMs) return cached.known;
  const { away, migratedAt } = await store.run<{ away: Record<string, number>; migratedAt: string | false }>(
    "recall-hosts",
  );
  const hosts = await Promise.all(
    Object.entries(away).map(async ([id, awaySeconds]) => {
      const abilities = await abilitiesOf(store, id);
      return abilities ? [{ abilities, awaySeconds }] : [];
    }),
  );
  const known = { hosts: hosts.flat(), migratedAt: Number(migratedAt) };
  latest.set(store, { at, known });
  return known;
}

/**
 * The operator's presets of the live hosts, and those for which jobs are accepted: of the hosts that jobs wait for.
 * A fleet that has no live host, as when it is scaled to zero, goes by all that it remembers.
 */
export async function knownPresets(store: Store): Promise<Record<"offered" | "accepted", OperatorPreset[]>> {
  const { hosts } = await knownHosts(store, 0);
  const live = hosts.filter(({ awaySeconds }) => awaySeconds === 0);
  const presetsOf = (some: KnownHost[]) =>
    (live.length > 0 ? some : hosts)
      .toSorted((a, b) => b.awaySeconds - a.awaySeconds)
      .flatMap(({ abilities }) => abilities.presets);
  return { offered: presetsOf(live), accepted: presetsOf(hosts.filter(isWaitedFor)) };
}
