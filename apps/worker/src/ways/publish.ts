import type { OutputFacts, Result } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { assertUnchanged, type Source, seal } from "@ffleet/storage";
import type { Attempt, Ending } from "../job/attempt.ts";
import type { Workspace } from "../job/workspace.ts";

export function logStart({ context, lease }: Attempt<JobLease>): void {
  const { preset, input } = lease.spec;
  if (!lease.returned) context.log.info({ preset, priority: lease.priority, input }, "job started");
}

export function success(attempt: Attempt<JobLease>, result: Result, sources: Source[] = []): Ending {
  const { context, lease } = attempt;
  return async () => {
    const { action, warnings, durationSeconds, bytes } = result;
    const inputBytes = sources.reduce((sum, { identity }) => sum + identity.bytes, 0);
    await lease.succeed(
      result,
      action === "skip" ? {} : { inputSeconds: durationSeconds, inputBytes, outputBytes: bytes },
    );
    const { preset, output } = lease.spec;
    const stats = attempt.stats(durationSeconds, lease.taskSeconds);
    context.events.emit("attempt", { preset, priority: lease.priority, outcome: { action }, ...stats });
    context.log.info({ action, output, ...stats, warnings: warnings[0] && warnings }, "job succeeded");
  };
}

/** Puts a verified output in place, if its inputs are still what it was made from. */
export async function publish(
  attempt: Attempt<JobLease>,
  { sources, workspace }: { sources: Source[]; workspace: Workspace },
  path: string,
  facts: OutputFacts,
): Promise<Ending> {
  const hasPreview = attempt.lease.activity.preview !== undefined;
  const sealed = await seal(path, facts, hasPreview);
  await Promise.all(sources.map(assertUnchanged));
  const result = await workspace.publish(sealed, () => attempt.lease.confirm());
  if (hasPreview) await workspace.keepForViewers(facts.durationSeconds ?? 0);
  return success(attempt, result, sources);
}
