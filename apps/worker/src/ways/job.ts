import type { JobLease } from "@ffleet/queue";
import { type Encoded, encode, type Plan, verify } from "@ffleet/transcode";
import type { Attempt, Ending } from "../job/attempt.ts";
import type { Workspace } from "../job/workspace.ts";
import { joinChunks, planJob, splitJob } from "./chunks.ts";
import { logStart, publish, success } from "./publish.ts";

function encodeWhole(attempt: Attempt<JobLease>, plan: Plan, workspace: Workspace): Promise<Encoded> {
  const stretch = { ...plan, what: `${plan.action}: ${plan.summary.join("; ")}` };
  return attempt.encode(stretch, workspace, (options) => encode(attempt.slot.tools, plan, options));
}

/** A job's way. A long video goes it twice: as far as its split, and again once its chunks are there. */
export async function makeJob(attempt: Attempt<JobLease>): Promise<Ending> {
  logStart(attempt);
  const place = await attempt.locate();
  const { workspace } = place;
  const alreadyThere = await workspace.findOutput();
  if (alreadyThere) return success(attempt, alreadyThere);
  attempt.assertAttemptLeft();
  await workspace.assertWritable();

  const { plan, parts } = await planJob(attempt, place);
  const handOver = parts && (await splitJob(attempt, place, parts));
  if (handOver) return handOver;

  const joined = parts && (await joinChunks(attempt, workspace, plan, parts));
  const encoded = joined ?? (await encodeWhole(attempt, plan, workspace));
  const facts = await verify(attempt.slot.tools, plan, encoded);
  return publish(attempt, place, encoded.path, facts);
}
