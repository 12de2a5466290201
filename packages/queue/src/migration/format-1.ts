import { defaultTenant, type JobSpec, type Priority, type State } from "@ffleet/job";
import { type Draft, toDraft } from "../jobs/add.ts";
import type { Activity, Entry } from "../jobs/record.ts";
import { type LuaList, toList } from "../lua/json.ts";

/*
 * Format 1 kept a BullMQ queue for each priority, for dead letters and for cancelled jobs. A job had an index entry,
 * and a copy in one of those queues. Its chunks are dropped here: the job finds the finished ones and splits again.
 */

type Fields = Record<string, string | undefined>;

/** A job as format 1 had it. `entry.stage` says where the copy was within its queue. */
export interface OldJob {
  id: string;
  entry: Fields;
  copy: Fields;
  /** BullMQ's score of a delayed copy. */
  due?: string;
  logs?: LuaList<string>;
}

interface OldData {
  spec: Omit<JobSpec, "tenant" | "force">;
  earlier?: { attempts: number; activity: Activity };
  finishedAt?: number;
}

export interface Converted {
  draft: Draft;
  entry: Entry;
  /** Set for a job that has ended. */
  ending?: { state: State; at: number; reason: string; wantsWebhook: boolean };
  retryAt?: number;
  logs: string[];
}

function parse<T>(json: string | undefined): T | undefined {
  return (json && JSON.parse(json)) || undefined;
}

function endedAs({ queue, stage }: Fields): State | undefined {
  if (queue === "cancelled") return "cancelled";
  if (queue === "dead-letters" || stage === "failed") return "failed";
  return stage === "completed" ? "succeeded" : undefined;
}

/** Undefined for a job that was being forgotten. */
export function convert({ id, entry, copy, due, logs }: OldJob): Converted | undefined {
  // A move that was cut short holds the data of the copy that it had yet to add.
  const pending = parse<{ data: OldData }>(entry.pending);
  const fields = pending ? {} : copy;
  const data = pending?.data ?? parse<OldData>(fields.data);
  if (!data || !entry.queue) return undefined;

  const state = endedAs(entry);
  const activity = parse<Activity>(fields.progress) ?? data.earlier?.activity ?? {};
  const hasStarted = activity.startedAt !== undefined && due === undefined;
  const order = Number(entry.order);
  const since = entry.generation === "1" ? order : Number(fields.timestamp ?? 0) * 1000 || order;
  const isAfterFailure =
    activity.error?.message.includes("which it comes after") || (entry.hold === "released" && entry.cancel);
  const draft = toDraft(id, { ...data.spec, tenant: defaultTenant, force: false });
  Object.assign(draft.record, {
    priority: entry.priority as Priority,
    order: entry.order,
    position: String(hasStarted ? order - 2 ** 52 : since),
    since: Math.floor(since / 1000),
    isBlocked: (!state && entry.hold === "held") || undefined,
    cancel: isAfterFailure ? "after" : entry.cancel && "asked",
    mayBePublished: entry.publishing !== undefined || undefined,
    leases: Number(entry.leases ?? 0) + Number(entry.partLeases ?? 0),
    preemptions: Number(entry.preemptions ?? 0),
    // A webhook's id held the generation, and no later one may repeat it.
    endings: Number(entry.generation),
  });

  const { error } = activity;
  const spent = (data.earlier?.attempts ?? 0) + Number(fields.atm ?? 0) + Number(fields.stc ?? 0);
  const idle = { ...activity, speed: undefined, preview: undefined, isSuspended: undefined };
  return {
    draft,
    entry: {
      data: draft.data,
      progress: JSON.stringify(idle),
      result: fields.returnvalue,
      attempts: Math.max(spent, state ? Number(entry["parts:attempts"] ?? 0) : 0),
    },
    ending: state && {
      state,
      at: data.finishedAt ?? Number(fields.finishedOn ?? order / 1000),
      reason: error ? `${error.code}: ${error.message}` : (fields.failedReason ?? state),
      wantsWebhook: entry.noted !== entry.generation,
    },
    // BullMQ keeps a counter in the score's low 12 bits. A job that came after another was delayed for a year.
    retryAt: due === undefined || entry.hold ? undefined : Math.floor(Number(due) / 0x1000),
    logs: toList(logs ?? []),
  };
}
