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
import { hasPictureOf } from "./attempt/same-picture.ts";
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

const upToDateNote = "the output is up to date: it was made from this input with these options";

const commandOf = ({ installation }: Tools, args: string[]) => [
  installation.ffmpeg,
  ...ffmpegPreamble,
  ...args,
];

/** What a job would make of an error in one of its outputs. */
function outcomeAfter(error: unknown, { isOptional, sources }: Located): Outcome {
  if (error instanceof LeftAlone) {
    const { message: reason } = error;
    const { bytes } = sources[0].identity;
    const estimate = { before: bytes, after: bytes };
    return { action: "keep", reason, estimate, plan: [reason], warnings: [], removes: [] };
  }
  if (!(error instanceof FleetError)) throw error;
  if (!isOptional || !hasCode(error, "NO_USABLE_STREAM")) return { error };
  const warnings = [{ code: "OUTPUT_LEFT_OUT", message: `left out, as ${error.message}` }];
  return { plan: [], warnings, removes: [] };
}

async function planAll(tools: Tools, outputs: Located[], threads: number): Promise<Map<string, Outcome>> {
  const recipes = outputs.map(({ conversion }) => conversion.recipe);
  const encoded = new Map<Plan, { name: string; run: DryRun }>();
  let source: Promise<Source> | undefined;

  async function planOne({ name, conversion, destination, soundFrom, problem }: Located): Promise<DryRun> {
    if (problem) throw problem;
    const { result, relabels, removes } = await destination.check();
    if (result?.reason) throw new LeftAlone(result.reason);
    if (result) return { action: "skip", plan: [upToDateNote], warnings: [], removes };
    source ??= examine(tools, conversion.input, recipes);
    const plan = await planOutput(tools, await source, conversion.recipe);
    const { action, estimate, summary, warnings } = plan;
    if (relabels) return { action: "remux", plan: [relabelNote], warnings, removes };
    if (soundFrom) {
      const note = `drawn from the sound of ${soundFrom}, once that output is made`;
      return { action, plan: [note], warnings, removes };
    }
    const ladder = outputs.find((other) => hasPictureOf(conversion.recipe, other.conversion.recipe));
    if (ladder && plan.video?.renditions[0].encoder) {
      const note = `its video is copied from ${ladder.name}, once that output is made`;
      const isEncoded = plan.audio.some(({ encoder }) => encoder);
      return { action: isEncoded ? action : "remux", plan: [note], warnings, removes };
    }
    const run = { action, estimate, plan: [...summary], warnings, removes };
    encoded.set(plan, { name, run });
    return run;
  }

  const outcomes = new Map<string, Outcome>();
  for (const output of outputs)
    outcomes.set(output.name, await planOne(output).catch((error: unknown) => outcomeAfter(error, output)));

  for (const plans of shareDecodes([...encoded.keys()]).filter(({ length }) => length > 1)) {
    const cuts = await cutDecode(tools, plans, { most: mostChunks });
    const decode = cuts && { plans, ...cuts };
    const [task] = decode ? tasksOf(decode) : [];
    if (!decode || !task) continue;
    const args = taskCommand(decode, task, partsOfTask(tools.installation, decode, task), threads);
    const sharing = plans.flatMap((plan) => encoded.get(plan) ?? []);
    for (const { run } of sharing) {
      run.command = commandOf(tools, args);
      run.plan.push(
        `one decode in ${decode.chunks.length} chunk(s) serves ${sharing.map(({ name }) => name).join(", ")}`,
      );
    }
  }
  for (const [plan, { run }] of encoded) run.command ??= commandOf(tools, encodeArguments(plan, { threads }));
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
