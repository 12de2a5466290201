import type {
  CreatedToken,
  FleetError,
  Job,
  JobQuery,
  JobSpec,
  LogPage,
  MediaInfo,
  OperatorPreset,
  PauseScope,
  Priority,
  Root,
  Signatures,
  State,
  Tenant,
  TenantSettings,
  Token,
  TokenSpec,
  WorkerInfo,
} from "@ffleet/job";

export interface CheckedRequest {
  /** As it was written, without defaults. */
  request: { priority?: unknown; tenant?: unknown };
  spec: JobSpec;
  signatures: Signatures;
}

/** A job whose key is taken is not created, and has the other job's id. */
export type Added = { id: string; created: boolean } | FleetError;

/**
 * Where a fleet's jobs are kept: in Redis, behind a server, or in memory for tests. It is given only what has been
 * validated, and all that can be said without it is the client's, so that the three behave alike.
 */
export interface Driver {
  /** The job that a request becomes under a tenant's token. Throws FORBIDDEN. */
  bind?(checked: CheckedRequest): JobSpec;
  /** In order. */
  add(jobs: CheckedRequest[]): Promise<Added[]>;
  /** A server has none, as its `add` itself applies a request to the job that has its key. */
  renewSignatures?(id: string, signatures: Signatures): Promise<void>;
  /** The jobs that exist among these ids, in order. */
  read(ids: string[]): Promise<Job[]>;
  /** As `read`, for up to 200 ids. `lost` are those that are missing, and did not just expire or get purged. */
  lookUp(ids: string[]): Promise<{ jobs: Job[]; lost: string[] }>;
  /** Oldest first, a page at a time. A cursor continues the listing after its job. */
  list(query: JobQuery, after?: string): AsyncIterable<{ id: string; cursor: string }[]>;
  /** What is kept of a job's log after a cursor. */
  readLog(id: string, after?: string): Promise<LogPage>;
  countGroup(group: string, tenant?: string): Promise<Record<State, number>>;
  setPriority(ids: string[], priority: Priority): Promise<void>;
  setFocus(id: string, seconds: number[]): Promise<void>;
  cancel(ids: string[]): Promise<void>;
  /** These two give the ids of the dead letters that they changed. */
  replay(ids: string[], priority?: Priority): Promise<string[]>;
  purge(ids: string[]): Promise<string[]>;
  /** For a job that has ended. Gives the locations of the outputs that it removed. `folders` are a token's. */
  delete(job: Job, options: { outputs: boolean; folders?: string[] }): Promise<string[]>;
  /** Tells of each job that changes, or without an id that any may have. */
  listen(onChange: (id?: string) => void): void;
  /** Whether a change may go untold, so that waiters must poll. */
  readonly losesChanges: boolean;
  probe(
    request: { input: string; signatures: Signatures; folders?: string[] },
    signal?: AbortSignal,
  ): Promise<MediaInfo>;
  workers(): Promise<WorkerInfo[]>;
  roots(): Promise<Root[]>;
  presets(options: { away: boolean }): Promise<OperatorPreset[]>;
  drain(worker: string): Promise<void>;
  tenants(): Promise<Tenant[]>;
  tenant(name: string): Promise<Tenant>;
  setTenant(name: string, settings: TenantSettings): Promise<void>;
  createToken(spec: TokenSpec): Promise<CreatedToken>;
  tokens(): Promise<Token[]>;
  /** Undefined if there is none with this id. */
  revokeToken(id: string): Promise<Token | undefined>;
  pause(scope: PauseScope, depth: "leasing" | "now"): Promise<void>;
  resume(scope: PauseScope): Promise<void>;
  paused(): Promise<Priority[]>;
  /** In milliseconds, by the clock that jobs' times are on. */
  now(): Promise<number>;
  readonly isClosed: boolean;
  close(): Promise<void>;
}
