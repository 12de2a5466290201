import * as z from "zod";
import { seconds } from "./duration.ts";
import { failureCodes } from "./errors.ts";
import { states } from "./job.ts";
import { groupName, priority } from "./request.ts";
import { tenantName } from "./tenant.ts";

export const jobFilter = z.strictObject({
  state: z.enum(states).optional(),
  group: groupName.optional(),
  tenant: tenantName.optional(),
  priority: priority.optional(),
  search: z.string().max(4096).optional(),
});

export const deadLetterFilter = z.strictObject({
  ids: z.array(z.string()).optional(),
  code: z.enum(failureCodes).optional(),
  since: seconds.optional(),
  group: groupName.optional(),
  tenant: tenantName.optional(),
});

export const deadLetterSelection = deadLetterFilter.extend({ all: z.boolean().optional() });

export const pauseScope = z.strictObject({
  priority: priority.optional(),
  worker: z.string().optional(),
  tenant: tenantName.optional(),
});

export const pageOptions = z.strictObject({
  cursor: z.string().regex(/^\d+$/, "expected the nextCursor of an earlier page").optional(),
  limit: z.int().min(1).max(1000).default(100),
});
