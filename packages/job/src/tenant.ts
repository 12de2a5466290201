import * as z from "zod";
import type { Usage } from "./job.ts";
import type { Priority } from "./priority.ts";

export const defaultTenant = "default";

export const tenantName = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "expected a name without control characters");

export const tenantSettings = z.strictObject({
  weight: z.number().min(0.001).max(1000).optional(),
  maxCores: z.int().min(1).nullable().optional(),
});

export interface TenantSettings {
  /** Its share of CPU time beside other tenants that have work of the same priority. 1 unless set. */
  weight?: number;
  /** The most cores that its jobs hold at once, across the fleet. `null` lifts the ceiling. */
  maxCores?: number | null;
}

export interface DailyUsage extends Usage {
  /** In UTC, such as `2026-01-05`. */
  day: string;
}

/** A customer, or any other party whose jobs get a fair share. */
export interface Tenant {
  name: string;
  weight: number;
  maxCores?: number;
  /** The priorities that are paused for this tenant alone. */
  paused: Priority[];
  /** Its jobs in each unfinished state. */
  waiting: number;
  running: number;
  suspended: number;
  /** What counts against `maxCores` now. */
  cores: number;
  /** Oldest day first. */
  usage: DailyUsage[];
}
