import { FleetError } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { assertUnchanged } from "@ffleet/storage";
import {
  CannotSplit,
  type Encoded,
  encodePart,
  joinParts,
  type Part,
  type Plan,
  partCost,
  partFileName,
  prepare,
  split,
} from "@ffleet/transcode";
import type { Attempt, Ending } from "../job/attempt.ts";
import type { Located } from "../job/locate.ts";
import type { Workspace } from "../job/workspace.ts";

/** Audio is encoded in a small fraction of the time that its picture takes. */
function weightOf({ kind, seconds }: Part): number {
  return kind === "audio" ? seconds / 20 : seconds;
}

function weightOfAll(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + weightOf(part), 0);
}

async function missingParts(
  { context }: Attempt,
  workspace: Workspace,
  plan: Plan,
  parts: Part[],
): Promise<Part[]> {
  const kept = await workspace.checkpoints.list();
  return parts.filter((part) => !kept.includes(partFileName(context.host.installation, plan, part)));
}

async function makeWhole({ lease, context }: Attempt<JobLease>, why: string): Promise<void> {
  context.log.info({ why }, "job is encoded whole instead of in chunks");
  lease.report({ isPlain: true, progress: 0 }, `encoded whole: ${why}`);
  await lease.unsplit();
}

/** The job's plan, with its parts if it is to be made in chunks. Throws what a part failed with. */
export async function planJob(
  attempt: Attempt<JobLease>,
  { order, destination, workspace }: Located & { workspace: Workspace },
) {
  const { lease, slot, context } = attempt;
  const verdict = lease.returned?.verdict;
  if (verdict?.error) {
    if (verdict.error.code === "INPUT_CHANGED") await lease.unsplit();
    throw new FleetError(verdict.error.code, verdict.error.message, verdict.error);
  }
  if (verdict) await makeWhole(attempt, "a chunk could not be cut exactly");

  const known = context.plans.get(destination.origin);
  const plan = known?.plan ?? (await prepare(slot.tools, order));
  const { options } = order.recipe;
  const isFresh = "chunkSeconds" in options && options.chunkSeconds === "auto" && !lease.isResumed;
  const isWhole =
    lease.activity.isPlain ||
    (isFresh && lease.priority === "urgent" && (await workspace.checkpoints.list()).length === 0);
  const parts = isWhole ? undefined : (known?.parts ?? (await split(slot.tools, plan)));
  if (parts) context.plans.set(destination.origin, { plan, parts });
  return { plan, parts };
}

/**
 * The ending that hands the missing parts to the fleet. Undefined if none is missing or the fleet has had them, and
 * for an urgent job: its parts would fill every core, and the next urgent job would wait for them all.
 */
export async function splitJob(
  attempt: Attempt<JobLease>,
  { destination: { origin }, workspace }: Located & { workspace: Workspace },
  plan: Plan,
  parts: Part[],
): Promise<Ending | undefined> {
  const { lease, context } = attempt;
  await workspace.noteCheckpoints();
  const missing = await missingParts(attempt, workspace, plan, parts);
  if (missing.length === 0 || lease.priority === "urgent" || lease.returned?.origin === origin)
    return undefined;
  const orders = missing.map((part) => ({
    index: parts.indexOf(part),
    weight: weightOf(part),
    origin,
    piece: part,
  }));
  const total = weightOfAll(parts);
  workspace.keepCheckpoints();
  return async () => {
    // Heaviest first, so that the last ones to end are short.
    await lease.split(
      orders.toSorted((a, b) => Math.round(b.weight) - Math.round(a.weight)),
      total,
    );
    context.log.info({ parts: parts.length, missing: missing.length }, "job split into chunks");
  };
}

/** Encodes a part and keeps it as a checkpoint. */
export async function makeCheckpoint(
  attempt: Attempt,
  workspace: Workspace,
  plan: Plan,
  part: Part,
  span?: [number, number],
): Promise<void> {
  const { slot, context } = attempt;
  const cost = { ...partCost(plan, part), isBrief: true };
  const stretch = {
    cost,
    span,
    mediaSeconds: part.seconds,
    what: `${part.seconds.toFixed(1)} s of ${part.kind}`,
  };
  const path = await attempt.encode(stretch, workspace, (options) =>
    encodePart(slot.tools, plan, part, options),
  );
  await Promise.all(workspace.sources.map(assertUnchanged));
  await workspace.checkpoints.keep(path, partFileName(context.host.installation, plan, part));
}

/**
 * Makes what is still missing in this slot: an urgent job's parts, and chunks from another version of the encoder,
 * which have other names. It works from the end, as parts from before a promotion may be running at the start.
 */
async function makeMissing(
  attempt: Attempt<JobLease>,
  workspace: Workspace,
  plan: Plan,
  parts: Part[],
): Promise<void> {
  const doneWithout = (missing: Part[]) => 1 - weightOfAll(missing) / weightOfAll(parts);
  for (let round = 0; round <= parts.length; round++) {
    const missing = await missingParts(attempt, workspace, plan, parts);
    const part = missing.at(-1);
    if (!part) return;
    if (round === 0) {
      attempt.lease.report({ progress: doneWithout(missing) * 99 });
      await attempt.lease.unsplit();
    }
    await makeCheckpoint(attempt, workspace, plan, part, [
      doneWithout(missing),
      doneWithout(missing.slice(0, -1)),
    ]);
  }
  throw new FleetError("STORAGE_FAILED", "finished chunks keep disappearing");
}

/** Undefined if the chunks turn out not to make the file exactly. */
export async function joinChunks(
  attempt: Attempt<JobLease>,
  workspace: Workspace,
  plan: Plan,
  parts: Part[],
): Promise<Encoded | undefined> {
  try {
    await makeMissing(attempt, workspace, plan, parts);
    const partsFolder = await workspace.checkpoints.folder(await workspace.open());
    const cost = { ...plan.cost, maxCores: 1, memory: { base: 200 * 2 ** 20, perThread: 0 } };
    return await attempt.encode(
      { cost, mediaSeconds: plan.mediaSeconds, what: "join" },
      workspace,
      (options) => joinParts(attempt.slot.tools, plan, parts, { ...options, partsFolder }),
    );
  } catch (error) {
    if (!(error instanceof CannotSplit)) throw error;
    await workspace.empty();
    await makeWhole(attempt, error.message);
    return undefined;
  }
}
