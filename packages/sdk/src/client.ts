import { setTimeout as sleep } from "node:timers/promises";
import {
  FleetError,
  fileLocation,
  type Job,
  type JobFilter,
  type JobRequest,
  jobFilter,
  linkRequest,
  location,
  type MediaInfo,
  type OperatorPreset,
  type OutputRequests,
  type OutputsRequest,
  type PauseScope,
  type Priority,
  pauseRequest,
  pauseScope,
  type Root,
  type Signatures,
  type Tenant,
  tenantName,
  tenantSettings,
  unknownName,
  unsign,
  validate,
  type WorkerInfo,
} from "@ffleet/job";
import * as z from "zod";
import { addRequests, operatorPresets } from "./add.ts";
import { deadLetters } from "./dead-letters.ts";
import type { Driver } from "./driver.ts";
import { type FileDriver, type UploadOptions, uploadOptions, uploadSource } from "./files.ts";
import { group } from "./group.ts";
import { jobHandle } from "./job-handle.ts";
import { jobList, scan } from "./job-list.ts";
import { type Tokens, tokens } from "./tokens.ts";
import type {
  AddedJob,
  AddOutcome,
  DeadLetters,
  DrainOptions,
  Group,
  JobHandle,
  JobList,
  TenantHandle,
  WaitOptions,
  WithResults,
} from "./types.ts";
import { type Connection, Watcher } from "./watcher.ts";

const text = z.string();

/** What `Fleet` and `FakeFleet` both are. Type your own code against it. */
export type FleetLike = Pick<Client, keyof Client>;

/** All that a producer can do, wherever the jobs are kept. */
export class Client {
  readonly deadLetters: DeadLetters;
  readonly tokens: Tokens;
  readonly #driver: Driver;
  readonly #connection: Connection;
  readonly #findFiles: () => FileDriver | undefined;
  #files: FileDriver | undefined;

  constructor(driver: Driver, findFiles: () => FileDriver | undefined = () => undefined) {
    this.#findFiles = findFiles;
    this.#driver = driver;
    this.#connection = { driver, watcher: new Watcher(driver) };
    this.deadLetters = deadLetters(driver);
    this.tokens = tokens(driver);
  }

  async add<P extends string, const O extends OutputRequests = never>(
    request: JobRequest<P> | OutputsRequest<O>,
  ): Promise<AddedJob<WithResults<O>>> {
    const [outcome] = await addRequests(this.#connection, [request]);
    // Workers give a job a result for each output that it names.
    if (outcome?.ok) return outcome.job as AddedJob<WithResults<O>>;
    throw outcome?.error;
  }

  /** Adds jobs in order, and answers for each: one bad request does not hold up the others. */
  addMany<P extends string>(requests: readonly (JobRequest<P> | OutputsRequest)[]): Promise<AddOutcome[]> {
    return addRequests(this.#connection, requests);
  }

  job(id: string): JobHandle {
    return jobHandle(this.#connection, validate(text, id, { at: ["id"] }));
  }

  jobs(filter: JobFilter = {}): JobList {
    const { state, ...query } = validate(jobFilter, filter);
    return jobList((after) => scan(this.#driver, { ...query, states: state && [state] }, after));
  }

  /** As `job.updates()`, for many jobs at once. */
  updates(ids: string[], options?: WaitOptions): AsyncIterable<Job> {
    return this.#connection.watcher.watch(ids, options);
  }

  group(name: string): Group {
    return group(this.#connection, name);
  }

  /** What a file holds, as a worker finds it. It waits behind no job, and adds none. */
  async probe(input: string, { signal }: WaitOptions = {}): Promise<MediaInfo> {
    const signatures: Signatures = {};
    const checked = validate(location, unsign(input, signatures), { at: ["input"] });
    return this.#driver.probe({ input: checked, signatures }, signal);
  }

  /** Sends a local file, or a stream of `options.bytes`, to a root. It appears whole or not at all. */
  async upload(
    file: string | AsyncIterable<Uint8Array>,
    to: string,
    options: UploadOptions = {},
  ): Promise<{ location: string; bytes: number }> {
    const location = validate(fileLocation, to, { at: ["location"] });
    const source = await uploadSource(file, validate(uploadOptions, options).bytes);
    await this.#fileDriver().upload(source, location, options);
    return { location, bytes: source.bytes };
  }

  /** A URL that needs no token, for a file or for all in a folder. It lasts for `expires`, such as `"7d"`, or an hour. */
  async link(location: string, options: { expires?: string | number } = {}): Promise<string> {
    return this.#fileDriver().link(validate(linkRequest, { ...options, location }));
  }

  /** Deletes one file in a root, such as an upload. */
  async deleteFile(location: string): Promise<void> {
    await this.#fileDriver().deleteFile(validate(fileLocation, location, { at: ["location"] }));
  }

  workers(): Promise<WorkerInfo[]> {
    return this.#driver.workers();
  }

  /** The roots of the workers that are live or were seen in the last day, for which a job waits. */
  roots(): Promise<Root[]> {
    return this.#driver.roots();
  }

  /** Has a worker finish the jobs that it holds, take no more, and exit with 0. */
  async drain(worker: string, { wait, signal }: DrainOptions = {}): Promise<void> {
    await this.#checkScope({ worker: validate(text, worker, { at: ["worker"] }) });
    // A worker that is started again under the name is another.
    const starts = async () =>
      (await this.workers()).filter(({ name }) => name === worker).map(({ startedAt }) => startedAt);
    const drained = wait ? await starts() : [];
    await this.#driver.drain(worker);
    while (wait && (await starts()).some((start) => drained.includes(start)))
      await sleep(250, undefined, { signal });
  }

  /** Every tenant that has settings, jobs or usage, by name. */
  tenants(): Promise<Tenant[]> {
    return this.#driver.tenants();
  }

  tenant(name: string): TenantHandle {
    validate(tenantName, name, { at: ["tenant"] });
    const status = () => this.#driver.tenant(name);
    return {
      name,
      status,
      set: async (settings) => this.#driver.setTenant(name, validate(tenantSettings, settings)).then(status),
    };
  }

  /**
   * The presets that live workers offer, and those in this process's own `FFLEET_PRESETS`. With `away`, also those of
   * the workers that were seen in the last day, for which a job is accepted and waits.
   */
  operatorPresets({ away = false } = {}): Promise<OperatorPreset[]> {
    return operatorPresets(this.#driver, { away });
  }

  /** Stops leasing. With `now`, running jobs are suspended too. */
  async pause(options: PauseScope & { now?: boolean } = {}): Promise<void> {
    const { now, ...scope } = validate(pauseRequest, options);
    await this.#checkScope(scope);
    await this.#driver.pause(scope, now ? "now" : "leasing");
  }

  /** Undoes the pauses within the scope, those of single workers and tenants included. */
  async resume(options: PauseScope = {}): Promise<void> {
    const scope = validate(pauseScope, options);
    await this.#checkScope(scope);
    await this.#driver.resume(scope);
  }

  /** The priorities that are paused for the whole fleet. */
  paused(): Promise<Priority[]> {
    return this.#driver.paused();
  }

  /** Closes the connections. Jobs go on. */
  close(): Promise<void> {
    this.#files?.close();
    return this.#driver.close();
  }

  #fileDriver(): FileDriver {
    this.#files ??= this.#findFiles();
    if (this.#files) return this.#files;
    const how =
      "give its url and a token (FFLEET_URL and FFLEET_TOKEN), or start `ffleet up` on this machine";
    throw new FleetError("INVALID_SETTINGS", `files are reached by way of the fleet's server: ${how}`);
  }

  async #checkScope({ worker, tenant }: PauseScope): Promise<void> {
    if (worker === undefined) return;
    if (tenant !== undefined) throw new FleetError("INVALID_JOB", "expected a worker or a tenant, got both");
    const names = (await this.workers()).map(({ name }) => name);
    if (!names.includes(worker)) throw new FleetError("INVALID_JOB", unknownName("worker", worker, names));
  }
}
