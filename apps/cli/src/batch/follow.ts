import { hasEnded, type Job } from "@ffleet/job";
import type { Fleet } from "@ffleet/sdk";
import { exitCodes } from "../exit.ts";
import { duration, endLines, savingText } from "../terminal/job-text.ts";
import { type Output, tell } from "../terminal/output.ts";
import { ProgressBars } from "../terminal/progress.ts";

interface Following {
  output: Output;
  signal?: AbortSignal;
  /** Ids are of no use once a private queue is gone. */
  withId?: boolean;
  /** May return a line to show above the bars. */
  onUpdate?: (job: Job) => string | undefined;
}

function label({ state, result }: Job): string {
  if (result?.action === "keep") return "kept";
  return result?.action === "skip" ? "already there" : state;
}

/** Shows progress, prints each job once as it ends, then a summary. Returns the exit code. */
export async function follow(fleet: Fleet, ids: string[], following: Following): Promise<number> {
  const { output, signal, withId = true, onUpdate } = following;
  const startedAt = performance.now();
  const total = new Set(ids).size;
  const bars = new ProgressBars(total);
  const counts = new Map<string, number>();
  const shrunk = { saved: 0, before: 0, hasReplaced: false };
  let unfinished = total;
  try {
    for await (const job of fleet.updates(ids, { signal })) {
      bars.update(job);
      const note = onUpdate?.(job);
      if (note || hasEnded(job)) bars.clear();
      if (note) tell(note);
      if (!hasEnded(job)) continue;
      output.print(job, endLines(job, { withId }));
      counts.set(label(job), (counts.get(label(job)) ?? 0) + 1);
      unfinished -= 1;
      const { action, shrink, bytes = 0 } = job.result ?? {};
      if (action !== "keep" && !(shrink && action === "transcode")) continue;
      shrunk.saved += shrink?.savedBytes ?? 0;
      shrunk.before += (shrink?.savedBytes ?? 0) + bytes;
      shrunk.hasReplaced ||= shrink !== undefined && job.replace === true;
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    bars.stop();
  }

  if (unfinished > 0) counts.set("unfinished", unfinished);
  const summary = [...counts].map(([name, amount]) => `${amount} ${name}`).join(", ");
  if (summary) tell(`${summary} in ${duration((performance.now() - startedAt) / 1000)}`);
  if (shrunk.before > 0) tell(`Saved ${savingText(shrunk.saved, shrunk.before)}`);
  if (shrunk.hasReplaced) tell("The originals still take their space, until `ffleet originals purge`.");
  if (unfinished > 0) return exitCodes.interrupted;
  return counts.has("failed") || counts.has("cancelled") ? exitCodes.jobFailed : exitCodes.done;
}
