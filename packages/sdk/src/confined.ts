import {
  advertised,
  assertInFolders,
  FleetError,
  type Job,
  locationsRead,
  locationsWritten,
  outranks,
  type Priority,
  presetsNeeded,
  type TenantRights,
} from "@ffleet/job";
import { publishedBy } from "./delete.ts";
import type { Driver } from "./driver.ts";
import { notFound } from "./watcher.ts";

const forbidden = (why: string) => new FleetError("FORBIDDEN", why);

async function operatorOnly(): Promise<never> {
  throw forbidden("only the operator's token can do this");
}

/**
 * A fleet as the holder of a tenant's token has it, in which other tenants' jobs do not exist. Each method is spelt out,
 * so that none which is added to `Driver` can reach a tenant unnoticed. `listen` tells of this tenant's jobs alone.
 */
export function confined(
  driver: Driver,
  token: TenantRights & { id: string },
  listen: Driver["listen"],
): Driver {
  const { tenant, folders, maxPriority } = token;
  const isOwn = (job: Job) => job.tenant === tenant;
  const read = async (ids: string[]) => (await driver.read(ids)).filter(isOwn);
  const idsOf = (jobs: Job[]) => jobs.map(({ id }) => id);
  const own = async (ids: string[]) => idsOf(await read(ids));
  const isTooHigh = (priority: Priority) => outranks(priority, maxPriority);

  function checkPriority(priority: Priority): Priority {
    if (!isTooHigh(priority)) return priority;
    throw forbidden(`priority: expected at most ${maxPriority} with this token, got ${priority}`);
  }

  function checkTenant(name: unknown): string {
    if (name === undefined || name === tenant) return tenant;
    throw forbidden(
      `tenant: expected ${JSON.stringify(tenant)} with this token, got ${JSON.stringify(name)}`,
    );
  }

  return {
    bind({ request, spec }) {
      if (!token.commands && presetsNeeded(spec).includes("ffmpeg"))
        throw forbidden("preset: ffmpeg needs a token that was created with --commands");
      for (const location of [...locationsRead(spec), ...locationsWritten(spec)])
        assertInFolders(location, folders);
      const isLowered = request.priority === undefined && isTooHigh(spec.priority);
      const priority = isLowered ? maxPriority : checkPriority(spec.priority);
      return { ...spec, tenant: checkTenant(request.tenant), priority, token: token.id, folders };
    },
    add: (jobs) => driver.add(jobs),
    renewSignatures: async (id, signatures) => {
      for (const found of await own([id])) await driver.renewSignatures?.(found, signatures);
    },
    read,

    async lookUp(ids) {
      const { jobs, lost } = await driver.lookUp(ids);
      const missing = new Set([...lost, ...idsOf(jobs.filter((job) => !isOwn(job)))]);
      return { jobs: jobs.filter(isOwn), lost: ids.filter((id) => missing.has(id)) };
    },

    async *list(query, after) {
      if ((query.tenant ?? tenant) === tenant) yield* driver.list({ ...query, tenant }, after);
    },

    async readLog(id, after) {
      if ((await own([id])).length === 0) throw notFound(id);
      return driver.readLog(id, after);
    },

    countGroup: (group) => driver.countGroup(group, tenant),
    setPriority: async (ids, priority) => driver.setPriority(await own(ids), checkPriority(priority)),
    setFocus: async (id, seconds) => {
      for (const found of await own([id])) await driver.setFocus(found, seconds);
    },
    cancel: async (ids) => driver.cancel(await own(ids)),

    async replay(ids, priority) {
      if (priority) return driver.replay(await own(ids), checkPriority(priority));
      // The operator may have raised some.
      const jobs = await read(ids);
      return [
        ...(await driver.replay(idsOf(jobs.filter((job) => isTooHigh(job.priority))), maxPriority)),
        ...(await driver.replay(idsOf(jobs.filter((job) => !isTooHigh(job.priority))))),
      ];
    },

    purge: async (ids) => driver.purge(await own(ids)),

    async delete(job, { outputs }) {
      checkTenant(job.tenant);
      for (const { output } of outputs ? publishedBy(job) : []) assertInFolders(output, folders);
      return driver.delete(job, { outputs, folders });
    },

    listen,
    losesChanges: true,

    async probe(request, signal) {
      assertInFolders(request.input, folders);
      return driver.probe({ ...request, folders }, signal);
    },

    roots: async () => folders.map((path) => ({ path })),
    presets: async (options) => (await driver.presets(options)).map(advertised),
    tenants: async () => [await driver.tenant(tenant)],
    tenant: async (name) => driver.tenant(checkTenant(name)),
    paused: () => driver.paused(),
    now: () => driver.now(),
    workers: operatorOnly,
    drain: operatorOnly,
    setTenant: operatorOnly,
    pause: operatorOnly,
    resume: operatorOnly,
    createToken: operatorOnly,
    tokens: operatorOnly,
    revokeToken: operatorOnly,
    get isClosed() {
      return driver.isClosed;
    },
    close: async () => {},
  };
}
