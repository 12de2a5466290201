import { unsign } from "@ffleet/job";
import type { Fleet } from "@ffleet/sdk";
import { exitCodeFor, exitCodes } from "../exit.ts";
import { type Invocation } from "../program.ts";
import { jobLine } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";
import type { BatchRequest } from "./locations.ts";

/** Adds a batch, and tells of each request that was refused. */
export async function enqueue(
  fleet: Fleet,
  requests: BatchRequest[],
): Promise<{ ids: string[]; exitCode: number }> {
  const ids: string[] = [];
  let exitCode: number = exitCodes.done;
  for (const [index, outcome] of (await fleet.addMany(requests)).entries()) {
    if (outcome.ok) ids.push(outcome.job.id);
    else {
      tell(`ffleet: ${unsign(requests[index]?.input)}: ${outcome.error.code}: ${outcome.error.message}`);
      exitCode = exitCodeFor(outcome.error);
    }
  }
  return { ids, exitCode };
}

/** Prints each job once, as it is now. */
export async function printJobs({ fleet, output }: Invocation, ids: string[]): Promise<void> {
  const unprinted = new Set(ids);
  for await (const job of fleet.updates(ids)) {
    if (unprinted.delete(job.id)) output.print(job, jobLine(job));
    if (unprinted.size === 0) break;
  }
}
