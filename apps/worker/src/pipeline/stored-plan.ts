import { sha256 } from "@ffleet/storage";
import { cutsSchema, type MediaFacts } from "@ffleet/transcode";
import * as z from "zod";
import type { Located } from "../attempt/locate.ts";

// Every producer can write to Redis, so a stored plan holds no ffmpeg argument. It has what the probe found and where
// the cuts are, from which each host derives the same commands.

/** Under these names the facts hold arbitrary text from the input, which never enters a filter or a file's name. */
const freeText = ["tags", "title", "profile"];

function hasOnlySafeText(value: unknown): boolean {
  if (typeof value === "string") return /^[\w ./()+-]*$/.test(value) && !value.includes("..");
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).every(([name, inner]) => freeText.includes(name) || hasOnlySafeText(inner));
}

const storedPlan = z.strictObject({
  format: z.literal(1),
  fingerprint: z.string(),
  /** The names of the outputs that were still to be made. */
  outputs: z.array(z.string()),
  /** Absent if they are not plain, and then each host probes for itself. */
  facts: z.custom<MediaFacts>(hasOnlySafeText).optional().catch(undefined),
  /** Outputs that are in none of these are made by themselves. */
  decodes: z.array(z.strictObject({ outputs: z.array(z.string()), cuts: cutsSchema })),
});

export type StoredPlan = z.output<typeof storedPlan>;

/** What a queued task is to do: its place among the plan's decodes and among that one's tasks. */
export const taskWork = z.strictObject({ decode: z.int(), task: z.int() });

/** A hash of all that makes a job's outputs. */
export function fingerprintOf(outputs: Located[]): string {
  return sha256(outputs.map(({ destination }) => destination.fingerprint).join());
}

/** Undefined for a plan of another version of ffleet, or of inputs that have changed since. */
export function parsePlan(stored: unknown, outputs: Located[]): StoredPlan | undefined {
  const { data } = storedPlan.safeParse(stored);
  return data?.fingerprint === fingerprintOf(outputs) ? data : undefined;
}
