import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, isUnreachable, type Job, type JobError, type Priority, type State } from "@ffleet/job";
import type { Driver } from "../driver.ts";
import type { DeletedJob, Page } from "../types.ts";
import type { Api } from "./api.ts";

/** Over the 30 s that a probe may take, and over two heartbeats of an event stream. */
const patienceMs = 40_000;

const mostIds = 200;

type Outcome = { ok: true; job: { id: string; created: boolean } } | { ok: false; error: JobError };

/** The data of each server-sent event, until the stream ends. It does not keep the process alive. */
async function* eventsAt(api: Api, path: string): AsyncGenerator<string> {
  const response = await api.send("GET", path, { timeout: patienceMs });
  response.socket.unref();
  try {
    for await (const line of createInterface(response)) if (line.startsWith("data:")) yield line.slice(6);
  } catch (error) {
    throw api.unreachable(error);
  }
}

/** A fleet by way of its server, which confines each call to what the token may do. */
export function httpDriver(api: Api): Driver {
  const items = <T>(path: string) => api.get<Page<T>>(path).then(({ items }) => items);
  const lookUp: Driver["lookUp"] = (ids) => api.post("/v1/jobs/lookup", { ids });
  const named = (kind: string, name: string) => `/v1/${kind}/${encodeURIComponent(name)}`;

  async function inBatches<T>(ids: string[], send: (ids: string[]) => Promise<T[]>): Promise<T[]> {
    const all: T[] = [];
    for (let done = 0; done < ids.length; done += mostIds)
      all.push(...(await send(ids.slice(done, done + mostIds))));
    return all;
  }

  const change = (action: string, ids: string[], priority?: Priority) =>
    inBatches(ids, async (ids) => {
      const answer = await api.post<{ ids?: string[] }>(`/v1/jobs/${action}`, { ids, priority });
      return answer.ids ?? [];
    });

  async function listen(onChange: (id?: string) => void): Promise<void> {
    for (; !api.isClosed; await sleep(1000, undefined, { ref: false })) {
      try {
        for await (const id of eventsAt(api, "/v1/events")) onChange(id || undefined);
      } catch (error) {
        // Waiters poll, and are told the cause there.
        if (!isUnreachable(error)) return;
      }
    }
  }

  return {
    async add(jobs) {
      const body = { jobs: jobs.map(({ request }) => request) };
      const { items } = await api.post<{ items: Outcome[] }>("/v1/jobs/batch", body);
      return items.map((item) => (item.ok ? item.job : new FleetError(item.error.code, item.error.message)));
    },
    read: (ids) => inBatches<Job>(ids, async (ids) => (await lookUp(ids)).jobs),
    lookUp,

    async *list(query, after) {
      for (let cursor = after; ; ) {
        const page = await api.post<Page<{ id: string; cursor: string }>>("/v1/jobs/ids", {
          ...query,
          cursor,
        });
        if (page.items.length > 0) yield page.items;
        if (page.nextCursor === null) return;
        cursor = page.nextCursor;
      }
    },

    readLog: (id, after = "0") => api.get(`${named("jobs", id)}/log?after=${after}`),
    countGroup: async (name) =>
      (await api.get<{ counts: Record<State, number> }>(named("groups", name))).counts,
    setPriority: (ids, priority) => change("promote", ids, priority).then(() => {}),
    setFocus: (id, seconds) => api.post(`${named("jobs", id)}/focus`, { seconds }),
    cancel: (ids) => change("cancel", ids).then(() => {}),
    replay: (ids, priority) => change("replay", ids, priority),
    purge: (ids) => change("purge", ids),
    delete: async ({ id }, { outputs }) =>
      (await api.delete<DeletedJob>(`${named("jobs", id)}?outputs=${outputs}`, { timeout: patienceMs }))
        .deletedOutputs,
    listen: (onChange) => void listen(onChange),
    losesChanges: true,
    probe: ({ input, signatures }, signal) =>
      api.post("/v1/probe", { input: input + (signatures[input] ?? "") }, { signal, timeout: patienceMs }),
    workers: () => items("/v1/workers"),
    roots: () => items("/v1/roots"),
    presets: ({ away }) => items(`/v1/presets?away=${away}`),

    drain: (worker) => api.post(`${named("workers", worker)}/drain`, {}),

    tenants: () => items("/v1/tenants"),
    tenant: (name) => api.get(named("tenants", name)),
    setTenant: (name, settings) => api.post(named("tenants", name), settings),
    createToken: (spec) => api.post("/v1/tokens", spec),
    tokens: () => items("/v1/tokens"),
    revokeToken: (id) => api.delete(named("tokens", id)),
    pause: (scope, depth) => api.post("/v1/pause", { ...scope, now: depth === "now" }),
    resume: (scope) => api.post("/v1/resume", scope),
    paused: async () => (await api.get<{ paused: Priority[] }>("/v1/pause")).paused,
    now: async () => Date.parse((await api.get<{ time: string }>("/v1/time")).time),
    get isClosed() {
      return api.isClosed;
    },
    close: async () => api.close(),
  };
}
