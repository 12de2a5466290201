import { isDeepStrictEqual } from "node:util";
import { extensionFor, FleetError, type OutputFacts } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { assertUnchanged } from "@ffleet/storage";
import {
  type Cost,
  cueMemory,
  type Decode,
  type Encoded,
  type EncodeOptions,
  encode,
  joinOutput,
  type Plan,
  prepare,
  relabel,
  verify,
} from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Target } from "../attempt/workspace.ts";
import type { Outputs } from "./outputs.ts";
import type { JobPlan, PlannedDecode, PlannedOutput } from "./plan.ts";
import { weightOf } from "./progress.ts";
import { keepsParts } from "./tasks.ts";

export const relabelNote =
  "the existing output differs only in its labels or added tracks, so the rest is copied from it";

function joinCost({ cost, subtitles }: Plan): Cost {
  return { ...cost, maxCores: 1, memory: { base: 200 * 2 ** 20 + cueMemory(subtitles), perThread: 0 } };
}

/** Lends a published output to ffmpeg. Throws INPUT_CHANGED if something replaces it meanwhile. */
async function withPublished<T>(
  { context, slot }: Attempt,
  { destination: { location } }: Target,
  use: (path: string) => Promise<T>,
): Promise<T> {
  let failure: Error | undefined;
  const opening = { signal: slot.stopped, onFailure: (error: Error) => void (failure ??= error) };
  const source = await context.host.storage.of(location).openSource(location, opening);
  const used = await use(source.path);
  if (failure) throw failure;
  await assertUnchanged(source);
  return used;
}

/**
 * Writes and verifies one output. It is made of a decode's parts, of an output that is already published, or
 * else by one task that writes it straight from the source.
 */
export async function makeOutput(
  attempt: Attempt<JobLease>,
  outputs: Outputs,
  jobPlan: JobPlan,
  { target, plan, isWhole }: PlannedOutput,
  decode: PlannedDecode | undefined,
): Promise<{ path: string; facts: OutputFacts }> {
  const { tools } = attempt.slot;
  const { progress, shared } = jobPlan;
  const { workspace, soundFrom } = target;
  const span = decode
    ? progress.next(1, jobPlan.inside(decode).length - 1 + progress.weightBeside(decode.plans))
    : progress.next(weightOf(plan), progress.weightBeside([plan]));

  async function write(
    plan: Plan,
    step: { what: string; cost?: Cost },
    work: (options: EncodeOptions) => Promise<Encoded>,
  ) {
    const encoded = await attempt.encode({ ...plan, ...step, span }, workspace, (options) =>
      work({ ...options, shared }),
    );
    return { path: encoded.path, facts: await verify(tools, plan, encoded) };
  }

  const straight = (plan: Plan) =>
    write(plan, { what: `${plan.action}: ${plan.summary.join("; ")}` }, (options) =>
      encode(tools, plan, options),
    );

  async function joined(decode: Decode) {
    const { workspace } = attempt.checkpointTarget();
    const staging = await workspace.open();
    const partsFolder = keepsParts(decode) ? await workspace.checkpoints.folder(staging) : staging;
    const step = { what: "join", cost: joinCost(plan) };
    return write(plan, step, (options) => joinOutput(tools, decode, plan, { ...options, partsFolder }));
  }

  async function relabelled(facts: OutputFacts) {
    const step = { what: `remux: ${relabelNote}`, cost: { ...plan.cost, maxCores: 1 } };
    const from = (path: string) =>
      write(plan, step, (options) => relabel(tools, plan, { path, facts }, options));
    const isFolder = extensionFor(target.conversion.recipe) === "";
    const made = await (isFolder
      ? from(await workspace.copyPublished())
      : withPublished(attempt, target, from));
    // Asked again, so that the receipt is known to be that of what was copied.
    if (!isDeepStrictEqual((await target.destination.check()).relabels, facts))
      throw new FleetError("INPUT_CHANGED", "the existing output has been replaced");
    return made;
  }

  function drawn() {
    const sound = outputs.all.find(({ name }) => name === soundFrom);
    // This code is never retried, so the error of the audio output decides whether the job is.
    if (!sound || !outputs.resultOf(sound))
      throw new FleetError(
        "NO_USABLE_STREAM",
        `it is drawn from the audio of the output ${soundFrom}, which was not made`,
      );
    const { recipe } = target.conversion;
    return withPublished(attempt, sound, async (input) => straight(await prepare(tools, { input, recipe })));
  }

  if (decode) return joined(decode);
  // Only now, as the folder may have held parts that other outputs were still to be joined from.
  if (isWhole) await workspace.empty();
  if (soundFrom !== undefined) return drawn();
  return workspace.relabels ? relabelled(workspace.relabels) : straight(plan);
}
