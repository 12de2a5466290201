import type {
  DeadLetterFilter,
  DeadLetterSelection,
  DeadLetterSummary,
  FleetError,
  GroupStatus,
  Job,
  JobResult,
  LogChunk,
  OutputRequests,
  Priority,
  ResultsOf,
  Tenant,
  TenantSettings,
} from "@ffleet/job";

export interface WaitOptions {
  /** Stops the waiting, not the job. */
  signal?: AbortSignal;
}

export interface DeleteOptions {
  /** Also delete the outputs that the job made, unless they have been changed or replaced since. It needs a worker. */
  outputs?: boolean;
}

/** A job as it was, with the locations of the outputs that went with it. */
export type DeletedJob = Job & { deletedOutputs: string[] };

/** A job's id, and what can be done with it. Each call rejects with JOB_NOT_FOUND once the job is forgotten. */
export interface JobHandle<Succeeded = unknown> {
  readonly id: string;
  status(): Promise<Job>;
  /** Raises or lowers its priority. A job that has ended stays as it is. */
  promote(priority: Priority): Promise<Job>;
  /** Tells a `seekable` job the seconds of its input that viewers are at, so that it makes what follows them first. */
  focus(seconds: number[]): Promise<void>;
  /** Resolves once the job has ended, or with its state so far if its worker takes over 10 s to react. */
  cancel(): Promise<Job>;
  /** Forgets it for good, which frees its key. One that has not ended is cancelled first. */
  delete(options?: DeleteOptions): Promise<DeletedJob>;
  /** The job as it is now, then at each change, until it has ended. */
  updates(options?: WaitOptions): AsyncIterable<Job>;
  /** What the command of an `ffmpeg` job writes to stderr and to `-progress`, as it comes, until the job has ended. */
  log(options?: WaitOptions): AsyncIterable<LogChunk>;
  /** Resolves when it succeeds. Rejects with its `FleetError` when it fails or is cancelled. */
  wait(options?: WaitOptions): Promise<Omit<Job, keyof Succeeded> & Succeeded & { result: JobResult }>;
}

export interface AddedJob<Succeeded = unknown> extends JobHandle<Succeeded> {
  /** False when another job had the key: an unfinished one or, with `once`, any. */
  readonly created: boolean;
}

/** What a request with these `outputs` adds to its job once that has succeeded. */
export type WithResults<O extends OutputRequests> = [O] extends [never] ? unknown : { results: ResultsOf<O> };

export type AddOutcome = { ok: true; job: AddedJob } | { ok: false; error: FleetError };

export interface Page<T> {
  items: T[];
  /** Null on the last page. */
  nextCursor: string | null;
}

/** Jobs, oldest first. `for await` reads them in bounded memory; `await` gives them all as an array. */
export interface JobList extends AsyncIterable<Job>, PromiseLike<Job[]> {
  page(options?: { cursor?: string; limit?: number }): Promise<Page<Job>>;
}

export interface Group {
  readonly name: string;
  status(): Promise<GroupStatus>;
  /** Resolves with all its jobs once they have ended, failed ones too. */
  wait(options?: WaitOptions): Promise<Job[]>;
  /** Resolves with the jobs that had not ended. */
  promote(priority: Priority): Promise<Job[]>;
  /** Resolves with the jobs that had not ended. */
  cancel(): Promise<Job[]>;
}

export interface DeadLetters {
  /** One row for each error code, the commonest first. */
  summary(filter?: DeadLetterFilter): Promise<DeadLetterSummary[]>;
  list(filter?: DeadLetterFilter): JobList;
  /**
   * Queues them again under their own ids, with all their attempts, and resolves with them as they are now. One whose
   * key an unfinished job has stays a dead letter; if it was named by its id, the call rejects with KEY_CONFLICT.
   */
  replay(selection: DeadLetterSelection & { priority?: Priority }): Promise<Job[]>;
  /** Forgets them for good. Resolves with them as they were. */
  purge(selection: DeadLetterSelection): Promise<Job[]>;
}

export interface TenantHandle {
  readonly name: string;
  status(): Promise<Tenant>;
  /** Changes the settings that are given, and keeps the others. */
  set(settings: TenantSettings): Promise<Tenant>;
}

export interface DrainOptions extends WaitOptions {
  /** Resolve only once the worker has gone. */
  wait?: boolean;
}
