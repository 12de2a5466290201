import { randomBytes } from "node:crypto";
import {
  type DailyUsage,
  FleetError,
  type Job,
  type JobQuery,
  type MediaInfo,
  type OperatorPreset,
  type Priority,
  priorities,
  type State,
  states,
  type Tenant,
  type Token,
} from "@ffleet/job";
import { publishedBy } from "../delete.ts";
import type { Driver } from "../driver.ts";
import { fits } from "../job-list.ts";
import type { MemoryJobs } from "./memory-jobs.ts";

/** What a fake fleet holds. */
export interface Memory {
  jobs: MemoryJobs;
  presets: OperatorPreset[];
  /** By input; the empty name is for any other. */
  probes: Map<string, MediaInfo | FleetError>;
  /** By tenant. */
  usage: Map<string, DailyUsage[]>;
}

export function memoryDriver({ jobs, presets, probes, usage }: Memory): Driver {
  const settings = new Map<string, Pick<Tenant, "weight" | "maxCores">>();
  /** By tenant; the fleet's own are under undefined. */
  const pauses = new Map<string | undefined, Priority[]>();
  const purged = new Set<string>();
  const tokens = new Map<string, Token>();
  let isClosed = false;

  const read = (ids: string[]) => ids.flatMap((id) => jobs.read(id) ?? []);
  const dead = (ids: string[]) => read(ids).filter(({ state }) => state === "failed");
  const pausedFor = (tenant?: string) =>
    priorities.filter((priority) => pauses.get(tenant)?.includes(priority));
  const count = (query: JobQuery) =>
    Object.fromEntries(
      states.map((state) => [
        state,
        jobs.all.filter((job) => fits(job, { ...query, states: [state] })).length,
      ]),
    ) as Record<State, number>;

  function forget({ id }: Job): string {
    purged.add(id);
    jobs.forget(id);
    return id;
  }

  function tenant(name: string): Tenant {
    const { waiting, running, suspended } = count({ tenant: name });
    const own = { ...settings.get(name), paused: pausedFor(name), usage: usage.get(name) ?? [] };
    return JSON.parse(
      JSON.stringify({ name, weight: 1, ...own, waiting, running, suspended, cores: running }),
    );
  }

  return {
    add: async (added) => added.map(({ spec }) => jobs.add(spec)),
    // No worker reads a file, so none is kept.
    renewSignatures: async () => {},
    readLog: async () => ({ chunks: [], cursor: "0" }),
    read: async (ids) => read(ids),
    lookUp: async (ids) => ({ jobs: read(ids), lost: ids.filter((id) => !jobs.read(id) && !purged.has(id)) }),

    async *list(query, after = "0") {
      const listed = jobs.all
        .filter((job) => fits(job, query))
        .map(({ id }) => ({ id, cursor: String(Number.parseInt(id, 16)) }));
      const rest = listed.filter(({ cursor }) => Number(cursor) > Number(after));
      if (rest.length > 0) yield rest;
    },

    countGroup: async (group) => count({ group }),
    setPriority: async (ids, priority) => ids.forEach((id) => jobs.setPriority(id, priority)),
    // Only a worker acts on it.
    setFocus: async () => {},
    cancel: async (ids) => ids.forEach((id) => jobs.cancel(id)),
    replay: async (ids, priority) => dead(ids).flatMap((job) => (jobs.reopen(job, priority) ? job.id : [])),

    purge: async (ids) => dead(ids).map(forget),

    async delete(job, { outputs }) {
      forget(job);
      return outputs ? publishedBy(job).map(({ output }) => output) : [];
    },

    listen(onChange) {
      jobs.onChange = onChange;
    },
    losesChanges: false,

    async probe({ input }) {
      const answer =
        probes.get(input) ?? probes.get("") ?? new FleetError("INPUT_NOT_FOUND", `${input} does not exist`);
      if (answer instanceof FleetError) throw answer;
      return structuredClone(answer);
    },

    workers: async () => [],
    roots: async () => [],
    presets: async () => presets,
    drain: async () => {},

    async tenants() {
      const names = [
        ...jobs.all.map((job) => job.tenant),
        ...settings.keys(),
        ...usage.keys(),
        ...pauses.keys(),
      ];
      return [...new Set(names.flatMap((name) => name ?? []))].sort().map(tenant);
    },

    tenant: async (name) => tenant(name),

    async setTenant(name, changes) {
      const before = tenant(name);
      const { weight = before.weight, maxCores = before.maxCores } = changes;
      settings.set(name, { weight, maxCores: maxCores ?? undefined });
    },

    // No server would ask for its secrets, so none is kept.
    async createToken(spec) {
      const id = randomBytes(8).toString("hex");
      tokens.set(id, JSON.parse(JSON.stringify({ id, ...spec, createdAt: new Date() })));
      const webhook = spec.webhook && { webhookSecret: `whsec_${randomBytes(32).toString("base64")}` };
      return { id, token: `ffleet_${id}_${randomBytes(24).toString("hex")}`, ...webhook };
    },

    tokens: async () => structuredClone([...tokens.values()]),

    async revokeToken(id) {
      const token = tokens.get(id);
      tokens.delete(id);
      return token;
    },

    async pause({ tenant, priority }) {
      pauses.set(tenant, [...pausedFor(tenant), ...(priority ? [priority] : priorities)]);
    },

    async resume({ tenant, priority }) {
      for (const name of tenant === undefined ? pauses.keys() : [tenant])
        pauses.set(name, priority ? pausedFor(name).filter((other) => other !== priority) : []);
    },

    paused: async () => pausedFor(),
    now: async () => Date.now(),
    get isClosed() {
      return isClosed;
    },

    async close() {
      isClosed = true;
    },
  };
}
