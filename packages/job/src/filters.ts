import * as z from "zod";
import { seconds } from "./duration.ts";
import { failureCodes } from "./errors.ts";
import { priority } from "./priority.ts";
import { groupName } from "./request.ts";
import { type State, states } from "./state.ts";
import { tenantName } from "./tenant.ts";

export const jobFilter = z.strictObject({
  state: z.enum(states).optional(),
  group: groupName.optional(),
  tenant: tenantName.optional(),
  priority: priority.optional(),
  /** A job's id, or part of the name of its input or of an output, in any case. */
  search: z.string().max(4096).optional(),
});

export type JobFilter = z.input<typeof jobFilter>;

/** A filter for jobs that may be in any of several states. */
export type JobQuery = Omit<JobFilter, "state"> & { states?: readonly State[] };

export const deadLetterFilter = z.strictObject({
  ids: z.array(z.string()).optional(),
  code: z.enum(failureCodes).optional(),
  /** Failed within this long: `"2h"`, or a number of seconds. */
  since: seconds.optional(),
  group: groupName.optional(),
  tenant: tenantName.optional(),
});

/** Every condition given must hold. */
export type DeadLetterFilter = z.input<typeof deadLetterFilter>;

export const deadLetterSelection = deadLetterFilter.extend({ all: z.boolean().optional() });

/** `replay` and `purge` want a filter, or `all: true`. */
export type DeadLetterSelection = z.input<typeof deadLetterSelection>;

export const replayRequest = deadLetterSelection.extend({ priority: priority.optional() });

export const pauseScope = z.strictObject({
  priority: priority.optional(),
  worker: z.string().optional(),
  tenant: tenantName.optional(),
});

/** The whole fleet, unless narrowed to a priority, and to a worker's name or a tenant. */
export type PauseScope = z.input<typeof pauseScope>;

export const pauseRequest = pauseScope.extend({ now: z.boolean().optional() });

export const pageOptions = z.strictObject({
  cursor: z.string().regex(/^\d+$/, "expected the nextCursor of an earlier page").optional(),
  limit: z.int().min(1).max(1000).default(100),
});
