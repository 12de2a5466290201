import { FleetError, outputsOf, takeSignatures, toSpec } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import type { Outcome } from "@ffleet/worker";
import { exitCodes } from "../exit.ts";
import type { Output } from "../terminal/output.ts";
import { shellLine } from "../terminal/text.ts";
import { type BatchRequest, locationsOf, rootsFor } from "./places.ts";

function linesOf(heading: string, run: Outcome): string[] {
  if ("error" in run) return [heading, `  would fail: ${run.error.code}: ${run.error.message}`];
  const lines = [
    ...run.plan,
    ...run.warnings.map(({ message }) => `warning: ${message}`),
    ...run.removes.map((file) => `would remove: ${file}`),
    shellLine(run.command ?? []),
  ];
  return [`${heading} (${run.action ?? "left out"})`, ...lines.filter(Boolean).map((line) => `  ${line}`)];
}

/** Prints what this machine would do with each job. Returns the exit code. */
export async function printDryRun(
  requests: BatchRequest[],
  settings: Settings,
  output: Output,
): Promise<number> {
  const { dryRun, inspectHost } = await import("@ffleet/worker");
  const roots = rootsFor(locationsOf(requests), settings.FFLEET_ROOTS);
  const host = await inspectHost({ ...settings, FFLEET_ROOTS: roots, FFLEET_CGROUP: undefined });
  let exitCode: number = exitCodes.done;
  for (const { unsigned: request, signatures } of requests.map((signed) => takeSignatures(signed))) {
    const { input } = request;
    try {
      const spec = toSpec(request);
      const outcomes = await dryRun(host, spec, signatures);
      const runs = outputsOf(spec).flatMap(({ name, ...wish }) => {
        const run = outcomes.get(name);
        return run
          ? { name, record: { ...wish, ...run }, lines: linesOf(`${input} -> ${wish.output}`, run) }
          : [];
      });
      const outputs = Object.fromEntries(runs.map(({ name, record }) => [name, record]));
      output.print(
        { input, ...(spec.outputs ? { outputs } : runs[0]?.record) },
        runs.flatMap(({ lines }) => lines),
      );
      if (runs.some(({ record }) => "error" in record)) exitCode = exitCodes.jobFailed;
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      const [wishes, heading] =
        "outputs" in request
          ? [{ outputs: request.outputs }, input]
          : [
              { preset: request.preset, options: request.options, output: request.output },
              `${input} -> ${request.output}`,
            ];
      output.print({ input, ...wishes, error }, linesOf(heading, { error }));
      exitCode = exitCodes.jobFailed;
    }
  }
  return exitCode;
}
