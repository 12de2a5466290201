import { FleetError, type JobRequest, jobSpec, validate } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { exitCodes } from "../exit.ts";
import type { Output } from "../terminal/output.ts";
import { shellLine } from "../terminal/text.ts";
import { rootsFor } from "./places.ts";

/** Prints what this machine would do with each job. Returns the exit code. */
export async function printDryRun(
  requests: JobRequest<string>[],
  settings: Settings,
  output: Output,
): Promise<number> {
  const { dryRun, inspectHost } = await import("@ffleet/worker");
  const roots = rootsFor(requests, settings.FFLEET_ROOTS);
  const host = await inspectHost({ ...settings, FFLEET_ROOTS: roots, FFLEET_CGROUP: undefined });
  let exitCode: number = exitCodes.done;
  for (const request of requests) {
    const job = {
      input: request.input,
      output: request.output,
      preset: request.preset,
      options: request.options,
    };
    const heading = `${job.input} -> ${job.output}`;
    try {
      const run = await dryRun(host, validate(jobSpec, request));
      const lines = [
        ...run.plan,
        ...run.warnings.map(({ message }) => `warning: ${message}`),
        ...run.removes.map((file) => `would remove: ${file}`),
        shellLine(run.command ?? []),
      ];
      output.print({ ...job, ...run }, [
        `${heading} (${run.action})`,
        ...lines.filter(Boolean).map((line) => `  ${line}`),
      ]);
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      output.print({ ...job, error }, [heading, `  would fail: ${error.code}: ${error.message}`]);
      exitCode = exitCodes.jobFailed;
    }
  }
  return exitCode;
}
