import { ffmpegPreamble, Runner, type Tools } from "@ffleet/ffmpeg";
import {
  FleetError,
  hasCode,
  type JobSpec,
  LeftAlone,
  type Result,
  type Signatures,
  type Warning,
} from "@ffleet/job";
import {
  cutDecode,
  encodeArguments,
  examine,
  type Plan,
  partsOfTask,
  planOutput,
  type Source,
  shareDecodes,
  taskCommand,
  tasksOf,
} from "@ffleet/transcode";
import { type Located, locate } from "./attempt/locate.ts";
import type { Host } from "./host.ts";
import { assertShortEnough, assertSmallEnough } from "./pipeline/limits.ts";
import { relabelNote } from "./pipeline/make-output.ts";
import { mostChunks } from "./pipeline/plan.ts";

/** What would be done for one output. */
interface DryRun {
  /** Absent for an optional output that would be left out. */
  action?: Result["action"];
  /** Why the action is `keep`. */
  reason?: string;
  estimate?: Plan["estimate"];
  /** What becomes of each stream, and why. */
  plan: string[];
  warnings: Warning[];
  /** The files that would go, once the new output is verified. */
  removes: string[];
  /** The main ffmpeg command at one thread; for a shared decode, that of its first chunk. It runs in a staging folder. */
  command?: string[];
}

export type Outcome = DryRun | { error: FleetError };

/** For each plan that would share a decode with others, its command and a line that says so. */
async function sharedRuns(tools: Tools, names: Map<Plan, string>, threads: number) {
  const shared = new Map<Plan, { note: string; args: string[] }>();
  for (const plans of shareDecodes([...names.keys()]).filter(({ length }) => length > 1)) {
    const cuts = await cutDecode(tools, plans, { most: mostChunks });
    const decode = cuts && { plans, ...cuts };
    const [task] = decode ? tasksOf(decode) : [];
    if (!decode || !task) continue;
    const args = taskCommand(decode, task, partsOfTask(tools.installation, decode, task), threads);
    const note = `one decode in ${decode.chunks.length} chunk(s) serves ${plans.map((plan) => names.get(plan)).join(", ")}`;
    for (const plan of plans) shared.set(plan, { note, args });
  }
  return shared;
}

async function planAll(tools: Tools, outputs: Located[], threads: number): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  const planned = new Map<Plan, { name: string; removes: string[] }>();
  const recipes = outputs.map(({ conversion }) => conversion.recipe);
  let source: Promise<Source> | undefined;
  for (const { name, isOptional, conversion, destination, sources, soundFrom, problem } of outputs) {
    try {
      if (problem) throw problem;
      const { result, relabels, removes } = await destination.check();
      if (result?.reason) throw new LeftAlone(result.reason);
      outcomes.set(name, {
        action: "skip",
        plan: ["the output is up to date: it was made from this input with these options"],
        warnings: [],
        removes,
      });
      if (result) continue;
      source ??= examine(tools, conversion.input, recipes);
      const plan = await planOutput(tools, await source, conversion.recipe);
      const { warnings } = plan;
      if (relabels) outcomes.set(name, { action: "remux", plan: [relabelNote], warnings, removes });
      else if (soundFrom)
        outcomes.set(name, {
          action: plan.action,
          plan: [`drawn from the sound of ${soundFrom}, once that output is made`],
          warnings,
          removes,
        });
      else planned.set(plan, { name, removes });
    } catch (error) {
      if (error instanceof LeftAlone) {
        const { message: reason } = error;
        const { bytes } = sources[0].identity;
        const estimate = { before: bytes, after: bytes };
        outcomes.set(name, { action: "keep", reason, estimate, plan: [reason], warnings: [], removes: [] });
        continue;
      }
      if (!(error instanceof FleetError)) throw error;
      const warnings = [{ code: "OUTPUT_LEFT_OUT", message: `left out, as ${error.message}` }];
      outcomes.set(
        name,
        isOptional && hasCode(error, "NO_USABLE_STREAM") ? { plan: [], warnings, removes: [] } : { error },
      );
    }
  }

  const shared = await sharedRuns(
    tools,
    new Map(Array.from(planned, ([plan, { name }]) => [plan, name])),
    threads,
  );
  for (const [plan, { name, removes }] of planned) {
    const { note = [], args = encodeArguments(plan, { threads }) } = shared.get(plan) ?? {};
    const command = [tools.installation.ffmpeg, ...ffmpegPreamble, ...args];
    outcomes.set(name, {
      action: plan.action,
      estimate: plan.estimate,
      plan: plan.summary.concat(note),
      warnings: plan.warnings,
      removes,
      command,
    });
  }
  return outcomes;
}

/** What this host would do for each output of a job, by name. Nothing is written. */
export async function dryRun(
  host: Host,
  spec: JobSpec,
  signatures: Signatures,
): Promise<Map<string, Outcome>> {
  const ended = new AbortController();
  const tools = new Runner(host.installation, {
    nice: host.confinement.nice,
    relay: host.storage.remote?.relay.reader(ended.signal),
  });
  try {
    const outputs = await locate(host, { spec, addedAt: Infinity }, ended.signal, {
      signatureOf: (location) => ({ query: signatures[location] }),
      onFailure: (error) => tools.stop(error, "kill"),
    });
    assertSmallEnough(spec, outputs);
    await assertShortEnough(tools, spec, outputs);
    return await planAll(tools, outputs, host.budget.threads ?? 1);
  } finally {
    ended.abort();
  }
}
