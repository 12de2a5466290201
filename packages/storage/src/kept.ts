import { contentTypeOf, extensionOf, type Result } from "@ffleet/job";
import { compareInput, type InputRecord, recordInput } from "./inputs.ts";
import type { Intent } from "./intent.ts";
import type { Source } from "./source.ts";

// A job may leave its input as it is, and make no output. A note beside the output's name spares the next job the work.

export interface KeptNote {
  format: 1;
  /** A hash of the options for which it holds. Absent: for all. */
  recipe?: string;
  input: InputRecord;
  reason: string;
}

/** Nothing was written, so it has the input's size and no hash. */
export function keptResult({ location, identity }: Source, reason: string): Result {
  const contentType = contentTypeOf(extensionOf(location));
  return { action: "keep", reason, bytes: identity.bytes, sha256: "", contentType, warnings: [] };
}

/** A few blocks tell a local file well enough, as a mistake only leaves it alone. */
export async function keptNote({ sources: [source], recipe }: Intent, reason: string): Promise<KeptNote> {
  const sample = await source.sample?.();
  const input = sample ? { bytes: source.identity.bytes, stamps: [], sample } : await recordInput(source, 0);
  return { format: 1, recipe: recipe.resolved, input, reason };
}

export async function recallKept({ sources: [source], recipe }: Intent, note: KeptNote | undefined) {
  if (note?.format !== 1 || (note.recipe ?? recipe.resolved) !== recipe.resolved) return undefined;
  return (await compareInput(note.input, source)) === "other" ? undefined : keptResult(source, note.reason);
}
