import type { Tools } from "@ffleet/ffmpeg";
import { assertWithinLimits, type JobSpec } from "@ffleet/job";
import { probe, trueLength } from "@ffleet/transcode";
import type { Located } from "../attempt/locate.ts";

export function assertSmallEnough({ limits }: JobSpec, [first]: Located[]): void {
  assertWithinLimits(limits, { bytes: first?.sources[0]?.identity.bytes });
}

/** Refuses an input that is longer than its job allows: at once if its header says so, and else by its packets. */
export async function assertShortEnough(
  tools: Tools,
  { limits }: JobSpec,
  [first]: Located[],
): Promise<void> {
  if (limits?.maxDuration === undefined || !first?.conversion.input) return;
  const path = first.conversion.input;
  const facts = await probe(tools, path);
  assertWithinLimits(limits, { seconds: facts.seconds });
  assertWithinLimits(limits, { seconds: await trueLength(tools, { path, facts }) });
}
