import { setTimeout as sleep } from "node:timers/promises";
import {
  FleetError,
  type Job,
  type JobRequest,
  jobFilter,
  type OperatorPreset,
  type OutputRequests,
  type OutputsRequest,
  type Priority,
  pauseScope,
  type Root,
  type Tenant,
  tenantName,
  tenantSettings,
  unknownName,
  validate,
  type WorkerInfo,
} from "@ffleet/job";
import {
  knownHosts,
  knownPresets,
  listHosts,
  listTenants,
  listWorkers,
  pause,
  pausedPriorities,
  readTenant,
  requestDrain,
  resume,
  setTenant,
} from "@ffleet/queue";
import { isWaitedFor } from "@ffleet/routing";
import { readOperatorPresets, readSettings, redisAddress, type Settings } from "@ffleet/settings";
import * as z from "zod";
import { addRequests } from "./add.ts";
import { Connection } from "./connection.ts";
import { deadLetters } from "./dead-letters.ts";
import { group } from "./group.ts";
import { jobHandle } from "./job-handle.ts";
import { jobList, scan } from "./job-list.ts";
import type {
  AddedJob,
  AddOutcome,
  DeadLetters,
  DrainOptions,
  FleetOptions,
  Group,
  JobFilter,
  JobHandle,
  JobList,
  PauseScope,
  TenantHandle,
  WaitOptions,
  WithResults,
} from "./types.ts";

const fleetOptions = z.strictObject({
  redis: z
    .custom<string>((value) => typeof value === "string", {
      error: "expected a URL or a socket's path",
      params: { hideInput: true },
    })
    .optional(),
  prefix: z.string().optional(),
});

/** A producer's way into a fleet. Every call rejects with REDIS_UNREACHABLE within 5 s rather than hang. */
export class Fleet {
  readonly deadLetters: DeadLetters;
  readonly #settings: Settings;
  readonly #connection: Connection;

  constructor(options: FleetOptions = {}) {
    const { redis, prefix } = validate(fleetOptions, options, { code: "INVALID_SETTINGS" });
    this.#settings = readSettings({ FFLEET_REDIS_URL: redis, FFLEET_PREFIX: prefix });
    this.#connection = new Connection({
      address: redisAddress(this.#settings),
      prefix: this.#settings.FFLEET_PREFIX,
    });
    this.deadLetters = deadLetters(this.#connection);
  }

  async add<P extends string, const O extends OutputRequests = never>(
    request: JobRequest<P> | OutputsRequest<O>,
  ): Promise<AddedJob<WithResults<O>>> {
    const [outcome] = await addRequests(this.#connection, [request], () => this.operatorPresets());
    // Workers give a job a result for each output that it names.
    if (outcome?.ok) return outcome.job as AddedJob<WithResults<O>>;
    throw outcome?.error;
  }

  /** Adds jobs in order, and answers for each: one bad request does not hold up the others. */
  addMany<P extends string>(requests: readonly (JobRequest<P> | OutputsRequest)[]): Promise<AddOutcome[]> {
    return addRequests(this.#connection, requests, () => this.operatorPresets({ away: true }));
  }

  job(id: string): JobHandle {
    return jobHandle(this.#connection, validate(z.string(), id, { at: ["id"] }));
  }

  jobs(filter: JobFilter = {}): JobList {
    const { state, ...listing } = validate(jobFilter, filter);
    return jobList((after) => scan(this.#connection.store, { ...listing, states: state && [state] }, after));
  }

  /** As `job.updates()`, for many jobs at once. */
  updates(ids: string[], options?: WaitOptions): AsyncIterable<Job> {
    return this.#connection.watcher.watch(ids, options);
  }

  group(name: string): Group {
    return group(this.#connection, name);
  }

  workers(): Promise<WorkerInfo[]> {
    return listWorkers(this.#connection.store);
  }

  /** The roots of the workers that are live or were seen in the last day, for which a job waits. */
  async roots(): Promise<Root[]> {
    const { hosts } = await knownHosts(this.#connection.store, 0);
    const roots = hosts.filter(isWaitedFor).flatMap(({ abilities }) => abilities.roots);
    return [
      ...new Map(
        roots.map(({ name, path }) => [`${name} ${path}`, { ...(name && { name }), path }]),
      ).values(),
    ];
  }

  /** Has a worker finish the jobs that it holds, take no more, and exit with 0. */
  async drain(worker: string, { wait, signal }: DrainOptions = {}): Promise<void> {
    const { store } = this.#connection;
    const instances = await this.#instancesOf(validate(z.string(), worker, { at: ["worker"] }));
    for (const instance of instances) await requestDrain(store, instance);
    while (wait && (await listHosts(store)).some(({ instance }) => instances.includes(instance)))
      await sleep(250, undefined, { signal });
  }

  /** Every tenant that has settings, jobs or usage, by name. */
  tenants(): Promise<Tenant[]> {
    return listTenants(this.#connection.store);
  }

  tenant(name: string): TenantHandle {
    validate(tenantName, name, { at: ["tenant"] });
    const status = () => readTenant(this.#connection.store, name);
    return {
      name,
      status,
      set: async (settings) =>
        setTenant(this.#connection.store, name, validate(tenantSettings, settings)).then(status),
    };
  }

  /**
   * The presets that live workers offer, and those in this process's own `FFLEET_PRESETS`. With `away`, also those of
   * the workers that were seen in the last day, for which a job is accepted and waits.
   */
  async operatorPresets({ away = false } = {}): Promise<OperatorPreset[]> {
    const { offered, accepted } = await knownPresets(this.#connection.store);
    const presets = [...(away ? accepted : offered), ...readOperatorPresets(this.#settings)];
    return [...new Map(presets.map((preset) => [preset.name, preset])).values()];
  }

  /** Stops leasing. With `now`, running jobs are suspended too. */
  async pause(options: PauseScope & { now?: boolean } = {}): Promise<void> {
    const { now, ...scope } = validate(pauseScope.extend({ now: z.boolean().optional() }), options);
    await this.#checkScope(scope);
    await pause(this.#connection.store, scope, now ? "now" : "leasing");
  }

  /** Undoes the pauses within the scope, those of single workers and tenants included. */
  async resume(options: PauseScope = {}): Promise<void> {
    const scope = validate(pauseScope, options);
    await this.#checkScope(scope);
    await resume(this.#connection.store, scope);
  }

  /** The priorities that are paused for the whole fleet. */
  paused(): Promise<Priority[]> {
    return pausedPriorities(this.#connection.store);
  }

  /** Closes the connections. Jobs go on. */
  close(): Promise<void> {
    return this.#connection.close();
  }

  async #checkScope({ worker, tenant }: PauseScope): Promise<void> {
    if (worker === undefined) return;
    if (tenant !== undefined) throw new FleetError("INVALID_JOB", "expected a worker or a tenant, got both");
    await this.#instancesOf(worker);
  }

  /** Rejects if no live worker has this name. */
  async #instancesOf(worker: string): Promise<string[]> {
    const hosts = await listHosts(this.#connection.store);
    const instances = hosts.filter(({ info }) => info.name === worker).map(({ instance }) => instance);
    if (instances.length > 0) return instances;
    const names = hosts.map(({ info }) => info.name);
    throw new FleetError("INVALID_JOB", unknownName("worker", worker, names));
  }
}
