import * as z from "zod";

export const defaultTenant = "default";

export const tenantName = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "expected a name without control characters");

export const tenantSettings = z.strictObject({
  /** Its share of CPU time beside other tenants that have work of the same priority. 1 unless set. */
  weight: z.number().min(0.001).max(1000).optional(),
  /** The most cores that its jobs hold at once, across the fleet. `null` lifts the ceiling. */
  maxCores: z.int().min(1).nullable().optional(),
});

export type TenantSettings = z.input<typeof tenantSettings>;
