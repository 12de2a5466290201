import { FleetError } from "@ffleet/job";
import * as queue from "@ffleet/queue";
import { isWaitedFor } from "@ffleet/routing";
import { readOperatorPresets, redisAddress, type Settings } from "@ffleet/settings";
import { publishedBy } from "./delete.ts";
import type { Driver } from "./driver.ts";

/** Without a store of the caller's, nothing connects until it is first used. */
export function redisDriver(settings: Settings, opened?: queue.Store): Driver {
  const options = { address: redisAddress(settings), prefix: settings.FFLEET_PREFIX };
  let hostCalls: queue.HostCalls | undefined;
  const store = () => (opened ??= new queue.Store(options));
  const calls = () => (hostCalls ??= new queue.HostCalls(store()));

  return {
    add: (jobs) => queue.addJobs(store(), jobs),
    renewSignatures: (id, signatures) => queue.renewSignatures(store(), id, signatures),
    read: (ids) => queue.readJobs(store(), ids),
    lookUp: (ids) => queue.lookUpJobs(store(), ids),
    list: (query, after) => queue.listIds(store(), query, after),
    readLog: (id, after) => queue.readLog(store(), id, after),
    countGroup: (group, tenant) => queue.countJobs(store(), { group, tenant }),
    setPriority: (ids, priority) => queue.setPriority(store(), ids, priority),
    setFocus: (id, seconds) => queue.setFocus(store(), id, seconds),
    cancel: (ids) => queue.requestCancel(store(), ids),
    replay: (ids, priority) => queue.replay(store(), ids, priority),
    purge: (ids) => queue.purge(store(), ids),

    async delete(job, { outputs, folders }) {
      const removed: string[] = [];
      // The files go first, so that a failure leaves the job that names them.
      for (const published of outputs ? publishedBy(job) : [])
        if (await calls().removeOutput({ ...published, folders })) removed.push(published.output);
      const isGone =
        (await queue.deleteJob(store(), job.id)) || (await queue.readJobs(store(), [job.id])).length === 0;
      if (!isGone)
        throw new FleetError("INVALID_JOB", `job ${job.id} was replayed meanwhile; delete it again`);
      return removed;
    },

    listen: (onChange) => store().listen("changes", onChange, () => onChange()),
    losesChanges: true,
    probe: (request, signal) => calls().probe(request, signal),
    workers: () => queue.listWorkers(store()),

    async roots() {
      const { hosts } = await queue.knownHosts(store(), 0);
      const roots = hosts.filter(isWaitedFor).flatMap(({ abilities }) => abilities.roots);
      return [
        ...new Map(
          roots.map(({ name, path }) => [`${name} ${path}`, { ...(name && { name }), path }]),
        ).values(),
      ];
    },

    async presets({ away }) {
      const { offered, accepted } = await queue.knownPresets(store());
      return [...(away ? accepted : offered), ...readOperatorPresets(settings)];
    },

    async drain(worker) {
      for (const { instance, info } of await queue.listHosts(store()))
        if (info.name === worker) await queue.requestDrain(store(), instance);
    },

    tenants: () => queue.listTenants(store()),
    tenant: (name) => queue.readTenant(store(), name),
    setTenant: (name, changes) => queue.setTenant(store(), name, changes),
    createToken: (spec) => queue.createToken(store(), spec),
    tokens: () => queue.listTokens(store()),
    revokeToken: (id) => queue.revokeToken(store(), id),
    pause: (scope, depth) => queue.setPause(store(), scope, depth),
    resume: (scope) => queue.resume(store(), scope),
    paused: () => queue.pausedPriorities(store()),
    now: () => store().now(),
    get isClosed() {
      return opened?.isClosed ?? false;
    },
    close: async () => opened?.close(),
  };
}
