import { type Priority, priorities, type WorkerInfo } from "@ffleet/job";
import type { Offer } from "@ffleet/routing";
import { defineScript, type LuaList, toList } from "../redis/script.ts";
import type { Store } from "../store.ts";
import { abilitiesOf, idOf, memorySeconds } from "./known-hosts.ts";
import { addEventsLua, type TimelineEvent } from "./timeline.ts";
import { defineWaking } from "./wake.ts";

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

const advertiseScript = defineScript<
  Omit<Presence, "info" | "offer"> & Record<"name" | "info" | "offer", string>
>(
  "advertise",
  `evenWhenFull()
  addEvents(input.instance, input.events)
  call('SET', key('worker:' .. input.instance), input.info, 'PX', input.ttlMs)
  call('SET', key('offer:' .. input.instance), input.offer, 'PX', input.ttlMs)
  call('EXPIRE', key('pauses:' .. input.name), ${memorySeconds})
  for _, set in ipairs({ 'workers', 'room:idle', 'room:lent' }) do
    if set == 'workers' or set == 'room:' .. (input.room or '') then
      call('ZREMRANGEBYSCORE', key(set), 0, now)
      call('ZADD', key(set), now + input.ttlMs, input.instance)
    else
      call('ZREM', key(set), input.instance)
    end
  end`,
  addEventsLua,
);

const listScript = defineScript<
  0,
  LuaList<Record<"instance" | "info" | "offer", string> & { pauses: LuaList<Priority> }>
>(
  "listHosts",
  `local hosts = {}
  for _, instance in ipairs(call('ZRANGEBYSCORE', key('workers'), now, '+inf')) do
    local info, offer = unpack(call('MGET', key('worker:' .. instance), key('offer:' .. instance)))
    if info and offer then
      local pauses = call('HKEYS', key('pauses:' .. cjson.decode(info).name))
      table.insert(hosts, { instance = instance, info = info, offer = offer, pauses = pauses })
    end
  end
  return hosts`,
);

const roomScript = defineScript<string, Record<string, Room>>(
  "peersWithRoom",
  `local rooms = {}
  for _, room in ipairs({ 'lent', 'idle' }) do
    local keys = {}
    for _, instance in ipairs(call('ZRANGEBYSCORE', key('room:' .. room), now, '+inf', 'LIMIT', 0, 1000)) do
      if instance ~= input then table.insert(keys, key('offer:' .. instance)) end
    end
    for _, offer in ipairs(#keys > 0 and call('MGET', unpack(keys)) or {}) do
      if offer then rooms[offer] = room end
    end
  end
  return rooms`,
);

const drainScript = defineWaking<string>(
  "drain",
  `call('SET', key('drain:' .. input), 1, 'EX', ${memorySeconds})`,
);

/** Its abilities must have been given to `rememberHost`. */
export function advertise(store: Store, { info, offer, ...presence }: Presence): Promise<void> {
  const stored = JSON.stringify({ ...offer, abilities: idOf(offer.abilities) });
  return store.run(advertiseScript, {
    ...presence,
    name: info.name,
    info: JSON.stringify(info),
    offer: stored,
  });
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
  for (const { instance, pauses, ...json } of toList(await store.run(listScript, 0))) {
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
  const peers = Object.entries(await store.run(roomScript, instance)).map(async ([json, room]) => {
    const offer = await toOffer(store, json);
    return offer ? [{ ...offer, room }] : [];
  });
  return (await Promise.all(peers)).flat();
}

/** Asks one run of a worker to finish what it has and exit. A later run under its name is not affected. */
export function requestDrain(store: Store, instance: string): Promise<void> {
  return store.run(drainScript, instance);
}
