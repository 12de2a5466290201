import { type Priority, priorities, type WorkerInfo } from "@ffleet/job";
import type { Offer } from "@ffleet/routing";
import { type LuaList, toList, toLuaJson } from "../lua/json.ts";
import { kept } from "../lua/kept.ts";
import type { Store } from "../store.ts";
import { abilitiesOf, idOf } from "./known-hosts.ts";
import { type TimelineEvent } from "./timeline.ts";

type Room = "idle" | "lent";

/** What a worker says of itself. It counts until `ttlMs` has passed on Redis's clock. */
export interface Presence {
  /** This run of the worker: a restart may reuse its name. */
  instance: string;
  info: Omit<WorkerInfo, "paused">;
  offer: Offer;
  /** Undefined when it cannot take a job without preempting. */
  room: Room | undefined;
  /** What has changed among its jobs since it last said. */
  events: Omit<TimelineEvent, "at">[];
  ttlMs: number;
}

export type LiveHost = Offer & { instance: string; info: WorkerInfo };

type StoredHost = Record<"instance" | "info" | "offer", string> & { pauses: LuaList<Priority> };

/** Its abilities must have been given to `rememberHost`. */
export function advertise(store: Store, { info, offer, ...presence }: Presence): Promise<void> {
  const stored = JSON.stringify({ ...offer, abilities: idOf(offer.abilities) });
  return store.run("advertise", { ...presence, name: info.name, info: toLuaJson(info), offer: stored });
}

/** Stops listing a worker that seems to have died. If it has not, its next heartbeat lists it again. */
export async function unlist(store: Store, instance: string): Promise<void> {
  const sets = ["workers", "room:idle", "room:lent"].map((name) => store.key(name));
  await store.call((client) => Promise.all(sets.map((set) => client.zrem(set, instance))));
}

export async function withdraw(store: Store, instance: string): Promise<void> {
  const keys = ["worker", "offer", "timeline", "drain"].map((kind) => store.key(`${kind}:${instance}`));
  await Promise.all([unlist(store, instance), store.call((client) => client.del(keys))]);
}

async function toOffer(store: Store, json: string): Promise<Offer | undefined> {
  const stored: Omit<Offer, "abilities"> & { abilities: string } = JSON.parse(json);
  const abilities = await abilitiesOf(store, stored.abilities);
  return abilities && { ...stored, abilities };
}

/** The live workers, by name. */
export async function listHosts(store: Store): Promise<LiveHost[]> {
  const hosts: LiveHost[] = [];
  for (const { instance, pauses, ...json } of toList(await store.run<LuaList<StoredHost>>("list-hosts"))) {
    const info: Presence["info"] = JSON.parse(json.info);
    const isPaused = (priority: Priority) =>
      toList(pauses).includes(priority) || (info.isOutsideHours && priority !== "urgent");
    const offer = await toOffer(store, json.offer);
    if (offer) hosts.push({ ...offer, instance, info: { ...info, paused: priorities.filter(isPaused) } });
  }
  return hosts.sort((a, b) => a.info.name.localeCompare(b.info.name));
}

export async function listWorkers(store: Store): Promise<WorkerInfo[]> {
  return (await listHosts(store)).map(({ info }) => info);
}

/** The other hosts that could take a job without preempting. Those that are alike count once, with their best room. */
export async function peersWithRoom(store: Store, instance: string): Promise<(Offer & { room: Room })[]> {
  const rooms = await store.run<Record<string, Room>>("peers-with-room", instance);
  const peers = Object.entries(rooms).map(async ([json, room]) => {
    const offer = await toOffer(store, json);
    return offer ? [{ ...offer, room }] : [];
  });
  return (await Promise.all(peers)).flat();
}

/** Asks one run of a worker to finish what it has and exit. A later run under its name is not affected. */
export async function requestDrain(store: Store, instance: string): Promise<void> {
  await store.write(
    ["SET", store.key(`drain:${instance}`), 1, "EX", kept.hostSeconds],
    ["INCR", store.key("wakes")],
  );
  store.announce("wake");
}
