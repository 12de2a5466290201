import * as z from "zod";
import { priority } from "../priority.ts";
import { states } from "../state.ts";
import { usage } from "./job.ts";

/** Jobs in each unfinished state. */
const unfinished = { waiting: z.int(), running: z.int(), suspended: z.int() };

export const tenant = z
  .object({
    name: z.string(),
    weight: z.number(),
    maxCores: z.int().optional(),
    /** The priorities that are paused for this tenant alone. */
    paused: z.array(priority),
    ...unfinished,
    /** What counts against `maxCores` now. */
    cores: z.int(),
    /** Oldest day first. A `day` is in UTC, such as `2026-01-05`. */
    usage: z.array(usage.extend({ day: z.iso.date() })),
  })
  .meta({ id: "Tenant" });

/** A customer, or any other party whose jobs get a fair share. */
export interface Tenant extends z.output<typeof tenant> {}

export type DailyUsage = Tenant["usage"][number];

export const queueDepth = z.object({
  priority,
  ...unfinished,
  /** How many of the jobs that could be leased now no live worker can do. */
  unroutable: z.int(),
  /** How long ago the oldest waiting job came to this priority; 0 when none waits. */
  oldestSeconds: z.number(),
  paused: z.boolean(),
  /** The id of the waiting job that is next. */
  next: z.string().optional(),
});

/** The unfinished jobs of one priority. Those in a backoff, or behind another job, count as waiting. */
export type QueueDepth = z.output<typeof queueDepth>;

export const groupStatus = z.object({
  name: z.string(),
  total: z.int(),
  counts: z.record(z.enum(states), z.int()),
  /** From 0 to 1. A job that has ended counts as done, however it ended. */
  progress: z.number().min(0).max(1),
});

export type GroupStatus = z.output<typeof groupStatus>;

export const deadLetterSummary = z.object({
  code: z.string(),
  count: z.int(),
  oldest: z.string(),
  newest: z.string(),
  /** The newest one's message. */
  message: z.string(),
});

export type DeadLetterSummary = z.output<typeof deadLetterSummary>;
