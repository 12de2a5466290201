import { ffmpegPreamble, Runner } from "@ffleet/ffmpeg";
import type { JobSpec, Warning } from "@ffleet/job";
import { encodeArguments, prepare } from "@ffleet/transcode";
import type { Host } from "./host.ts";
import { locate } from "./job/locate.ts";

export interface DryRun {
  action: "transcode" | "remux" | "skip";
  /** What becomes of each stream, and why. */
  plan: string[];
  warnings: Warning[];
  /** The files that would go, once the new output is verified. */
  removes: string[];
  /** The main ffmpeg command at one thread. It runs in the job's staging folder. */
  command?: string[];
}

/** What this host would do with a job. Nothing is written. */
export async function dryRun(host: Host, spec: JobSpec): Promise<DryRun> {
  const { order, sources, destination } = await locate(host, { spec, order: Infinity });
  const { result, removes } = await destination.check();
  if (result) return { action: "skip", plan: ["this very output is already there"], warnings: [], removes };
  const tools = new Runner(host.installation, {
    nice: host.confinement.nice,
    relay: host.storage.remote?.relay,
  });
  const holds = sources.map((source) => source.hold?.((error) => tools.stop(error, "kill")));
  const plan = await prepare(tools, order).finally(() => holds.forEach((release) => release?.()));
  const args = encodeArguments(plan, { folder: ".", threads: host.budget.threads ?? 1 });
  const command = [host.installation.ffmpeg, ...ffmpegPreamble, ...args];
  return { action: plan.action, plan: plan.summary, warnings: plan.warnings, removes, command };
}
