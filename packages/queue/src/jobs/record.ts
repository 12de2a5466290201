import { isDeepStrictEqual } from "node:util";
import {
  fileName,
  type JobError,
  type JobSpec,
  type Priority,
  presetsNeeded,
  type Result,
  type State,
  type Usage,
} from "@ffleet/job";
import { type Needs, noNeeds } from "@ffleet/routing";
import type { LuaList } from "../lua/json.ts";

/*
 * A job is a queue entry in BullMQ, which holds its request, attempts, progress, log and result, and a record, which
 * holds what BullMQ has no place for. A task is an entry that is a child of its job's.
 *
 *   job:<id>                 the JobRecord
 *   waiting:<id>             the job's entries that nobody holds, by the time from which they may be leased
 *   plan:<id>                its plan, while it is unfinished
 *   followers:<id>           the jobs that come after it
 *   list:<state>:<scope>     the jobs of each priority, tenant and group, in the order of their adding
 *   names                    every job as "<id>/<the names that a search looks in>", in the same order
 *   signatures:<id>          the queries of its signed URLs
 *   keys, ended-keys         hashes from a key to the unfinished job that has it, and to the last one that ended
 *   due                      the jobs that need an update at a set time, as when a lease or a backoff runs out
 *   ended, dead-letters      by the time of their ending
 *   dead-letters-moved-until the time up to which those that were left in the queue `jobs` have been moved
 */

export interface JobRecord {
  id: string;
  /** The BullMQ queue that holds its entry. A record that 0.2.0 made has none until it moves. */
  queue?: "jobs" | "dead-letters";
  state: State;
  priority: Priority;
  tenant: string;
  groups: LuaList<string>;
  /** As `keys` has it. For a job that a token added, that is with its tenant in front. */
  key?: string;
  /** The id of the tenant's token that added it. */
  token?: string;
  /** When it was added, in microseconds. No two jobs share one. It is text, as Lua's JSON keeps only 14 digits. */
  order: string;
  /** It was given signatures. */
  isSigned?: boolean;
  /** `Needs`, as JSON: all of them, and those that some host lacks, if any does. */
  needs: string;
  lacks?: string;
  /** Its place in its lane, and its route while it is in one. */
  position: string;
  route?: string;
  /** When it came to its priority. */
  since: number;
  /** The job that it comes after, and whether it still waits for that. Of several, one that holds it up. */
  after?: string;
  isBlocked?: boolean;
  /** Where it comes after several jobs: those that have yet to succeed. */
  leaders?: string[];
  /** Set while not all of its followers have been told of its state: the `order` of the last one that has. */
  followerCursor?: string;
  /** `after` means that the job which it comes after did not succeed. */
  cancel?: "asked" | "after";
  /** A holder has begun to publish, so only another lease can tell whether the output is there. */
  mayBePublished?: boolean;
  /** By the id of the entry that each holds. */
  holders: Record<string, Holder>;
  split?: Split;
  /** When its first entry's backoff ends. */
  retryAt?: number;
  /** It shows as running until then, in the moment between two of its leases. */
  runsUntil?: number;
  dueAt?: number;
  leases: number;
  preemptions: number;
  /** How often it has ended. A replayed job ends again. */
  endings: number;
  finishedAt?: number;
  usage: Partial<Usage>;
  /** The results of the outputs that are published, as JSON, by name. */
  results: Record<string, string>;
}

/** A lease, as its worker last reported it. */
export interface Holder extends Pick<Activity, "progress" | "speed" | "isSuspended"> {
  worker: string;
  /** What its tenant is charged for. */
  priority: Priority;
  cpuSeconds: number;
  /** What it claims of its tenant's cores and, unless that is none, its place among the tenant's claims. */
  cores: number;
  claimedAt?: string;
  /** Its lease cannot run out before this time. */
  heldUntil: number;
  /** Of a task. */
  weight?: number;
}

/** How a job's tasks are getting on. */
export interface Split {
  /** The weights of all its tasks and of the finished ones. */
  total: number;
  done: number;
  /** How many were queued, and how many of those have yet to end. */
  count: number;
  open: number;
  /** What they are made from. It is absent once the job has taken note of how they ended. */
  fingerprint?: string;
  /** A `TaskFailure`, as JSON. */
  verdict?: string;
  /** For how long at least one has been running, and when one last was. */
  busyMs: number;
  busyAt: number;
  /** The most attempts that any has needed. */
  attempts: number;
  /** Why the last one that was put back has to wait. */
  waitingReason?: string;
}

/** What an entry's holders have reported. It is the entry's progress, which only the current holder can write. */
export interface Activity {
  /** In percent, the form in which Bull Board draws it. */
  progress?: number;
  speed?: number;
  isSuspended?: boolean;
  worker?: string;
  startedAt?: number;
  preview?: string;
  /** Why a worker put the job back. */
  waitingReason?: string;
  /** The latest failure, or why the job was cancelled. */
  error?: JobError;
  /** A batch of clips did not work for it, so from now on it shares no process. */
  runsAlone?: boolean;
}

/** One piece of a job that any capable host can do. */
export interface Task {
  index: number;
  /** Its share of the job's work, in any unit. */
  weight: number;
  /** What the job is made from. A task that finds anything else is not done. */
  fingerprint: string;
  /** What to do. The queue does not look inside. */
  work: unknown;
}

/** As a record keeps them. */
export function storedNeeds(needs: Needs, lacks: Needs): Pick<JobRecord, "needs" | "lacks"> {
  return {
    needs: JSON.stringify(needs),
    lacks: isDeepStrictEqual(lacks, noNeeds) ? undefined : JSON.stringify(lacks),
  };
}

export function resultsOf({ results }: JobRecord): Record<string, Result> {
  return Object.fromEntries(Object.entries(results).map(([name, json]) => [name, JSON.parse(json)]));
}

/** The name under which Bull Board shows a job. */
export function entryName(spec: JobSpec): string {
  return `${presetsNeeded(spec).join(", ")}: ${fileName(spec.input || spec.output)}`;
}

/** An error, as BullMQ keeps it. */
export function toFailure({ code, message, command, stderr }: JobError): { reason: string; stack: string } {
  const reason = `${code}: ${message}`;
  return { reason, stack: [reason, command?.join(" "), stderr].filter(Boolean).join("\n") };
}

/** A job's entry in BullMQ, or a task's. The texts are JSON. */
export interface Entry {
  data: string;
  progress?: string;
  result?: string;
  /** Those that have ended, with a lost worker or otherwise. */
  attempts: number;
}

export interface StoredJob {
  record: JobRecord;
  entry: Entry;
}
