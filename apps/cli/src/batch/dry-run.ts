import { FleetError, type OperatorPreset, outputsOf, takeSignatures, toSpec } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import type { Outcome } from "@ffleet/worker";
import { exitCodes } from "../exit.ts";
import { savingText } from "../terminal/job-text.ts";
import { type Output, tell } from "../terminal/output.ts";
import { count, shellLine } from "../terminal/text.ts";
import { type BatchRequest, locationsOf, rootsFor } from "./locations.ts";

function linesOf(heading: string, run: Outcome): string[] {
  if ("error" in run) return [heading, `  would fail: ${run.error.code}: ${run.error.message}`];
  const lines = [
    ...run.plan,
    run.estimate && !run.reason
      ? `would save about ${savingText(run.estimate.before - run.estimate.after, run.estimate.before)}`
      : "",
    ...run.warnings.map(({ message }) => `warning: ${message}`),
    ...run.removes.map((file) => `would remove: ${file}`),
    shellLine(run.command ?? []),
  ];
  return [`${heading} (${run.action ?? "left out"})`, ...lines.filter(Boolean).map((line) => `  ${line}`)];
}

/** Only the workers that have a preset know its arguments, and so whether an output that is there is up to date. */
function asWorkersOwn(preset: string, run: Outcome): Outcome {
  if ("error" in run && run.error.code !== "OUTPUT_EXISTS") return run;
  const plan = [
    `made by the arguments of the preset ${preset}, which only its workers know, unless it is up to date`,
  ];
  return { action: "transcode", plan, warnings: [], removes: [] };
}

/** Prints what this machine would do with each job, where it also knows the fleet's `presets`. Returns the exit code. */
export async function printDryRun(
  requests: BatchRequest[],
  settings: Settings,
  output: Output,
  presets: OperatorPreset[] = [],
): Promise<number> {
  const { dryRun, inspectHost } = await import("@ffleet/worker");
  const roots = rootsFor(locationsOf(requests), settings.FFLEET_ROOTS);
  const own = await inspectHost({ ...settings, FFLEET_ROOTS: roots, FFLEET_CGROUP: undefined });
  const others = presets.filter(({ name }) => !own.presets.some((preset) => preset.name === name));
  // No command is run, so this machine need not be one that runs them.
  const commands = { canPin: own.affinity !== undefined, maxBytes: 0 };
  const host = {
    ...own,
    installation: { ...own.installation, commands },
    presets: [...own.presets, ...others],
  };
  let exitCode: number = exitCodes.done;
  const estimates = [];
  for (const { unsigned: request, signatures } of requests.map((signed) => takeSignatures(signed))) {
    const { input } = request;
    try {
      const spec = toSpec(request);
      const outcomes = await dryRun(host, spec, signatures);
      const runs = outputsOf(spec).flatMap(({ name, ...wish }) => {
        const found = outcomes.get(name);
        const isOthers = others.some((other) => other.name === wish.preset);
        return found
          ? { name, record: { ...wish, ...(isOthers ? asWorkersOwn(wish.preset, found) : found) } }
          : [];
      });
      const outputs = Object.fromEntries(runs.map(({ name, record }) => [name, record]));
      const lines = runs.flatMap(({ record }) => linesOf(`${input} -> ${record.output}`, record));
      output.print({ input, ...(spec.outputs ? { outputs } : runs[0]?.record) }, lines);
      for (const run of outcomes.values())
        if (!("error" in run) && run.estimate) estimates.push(run.estimate);
      if (runs.some(({ record }) => "error" in record)) exitCode = exitCodes.jobFailed;
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      const [wishes, heading] =
        "outputs" in request
          ? [{ outputs: request.outputs }, input]
          : [
              { preset: request.preset, options: request.options, output: request.output },
              `${input} -> ${request.output ?? input}`,
            ];
      output.print({ input, ...wishes, error }, linesOf(heading, { error }));
      exitCode = exitCodes.jobFailed;
    }
  }
  const before = estimates.reduce((sum, { before }) => sum + before, 0);
  const saved = estimates.reduce((sum, { after }) => sum - after, before);
  if (estimates.length > 0)
    tell(`Would save about ${savingText(saved, before)} in ${count(estimates.length, "file")}`);
  return exitCode;
}
