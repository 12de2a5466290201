import { join } from "node:path";
import { FleetError } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import { assertUnchanged } from "@ffleet/storage";
import {
  CannotSplit,
  cutDecode,
  type Decode,
  type Encoded,
  encodeTask,
  joinOutput,
  type Plan,
  partsOfTask,
  prepare,
  shareDecodes,
  type Task,
  taskCost,
  tasksOf,
} from "@ffleet/transcode";
import type { Attempt, Ending } from "../job/attempt.ts";
import type { Located } from "../job/locate.ts";
import type { Workspace } from "../job/workspace.ts";

/** One task of a decode. */
export interface Part {
  decode: Decode;
  task: Task;
}

function weightOf({ decode, task }: Part): number {
  const { cost, mediaSeconds } = taskCost(decode, task);
  return cost.cpuPerSecond * mediaSeconds;
}

function weightOfAll(parts: Part[]): number {
  return parts.reduce((sum, part) => sum + weightOf(part), 0);
}

export async function missingParts(
  { context }: Attempt,
  workspace: Workspace,
  parts: Part[],
): Promise<Part[]> {
  const kept = await workspace.checkpoints.list();
  return parts.filter(({ decode, task }) =>
    partsOfTask(context.host.installation, decode, task).some(({ name }) => !kept.includes(name)),
  );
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
  const [plans] = isWhole ? [] : shareDecodes([plan]);
  const cuts = plans && (await cutDecode(slot.tools, plans, { most: 350 }));
  const decode = cuts && { plans, ...cuts };
  const parts = decode && tasksOf(decode).map((task) => ({ decode, task }));
  if (parts) context.plans.set(destination.origin, { plan });
  return { plan, parts };
}

/**
 * The ending that hands the missing parts to the fleet. Undefined if none is missing or the fleet has had them, and
 * for an urgent job: its parts would fill every core, and the next urgent job would wait for them all.
 */
export async function splitJob(
  attempt: Attempt<JobLease>,
  { destination: { origin }, workspace }: Located & { workspace: Workspace },
  parts: Part[],
): Promise<Ending | undefined> {
  const { lease, context } = attempt;
  await workspace.noteCheckpoints();
  const missing = await missingParts(attempt, workspace, parts);
  if (missing.length === 0 || lease.priority === "urgent" || lease.returned?.fingerprint === origin)
    return undefined;
  const orders = missing.map((part) => ({
    index: parts.indexOf(part),
    weight: weightOf(part),
    fingerprint: origin,
    work: { chunks: part.decode.chunks, isSteady: part.decode.isSteady },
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
  { decode, task }: Part,
  span?: [number, number],
): Promise<void> {
  const { slot, context } = attempt;
  const { cost, mediaSeconds } = taskCost(decode, task);
  const what = `${mediaSeconds.toFixed(1)} s of ${task.chunk ? "video" : "audio"}`;
  const files = partsOfTask(context.host.installation, decode, task);
  await attempt.encode({ cost: { ...cost, isBrief: true }, span, mediaSeconds, what }, workspace, (options) =>
    encodeTask(slot.tools, decode, task, files, options),
  );
  await Promise.all(workspace.sources.map(assertUnchanged));
  for (const { name } of files) await workspace.checkpoints.keep(join(await workspace.open(), name), name);
}

/**
 * Makes what is still missing in this slot: an urgent job's parts, and chunks from another version of the encoder,
 * which have other names.
 */
async function makeMissing(attempt: Attempt<JobLease>, workspace: Workspace, parts: Part[]): Promise<void> {
  const doneWithout = (missing: Part[]) => 1 - weightOfAll(missing) / weightOfAll(parts);
  for (let round = 0; round <= parts.length; round++) {
    const missing = await missingParts(attempt, workspace, parts);
    const part = missing.at(-1);
    if (!part) return;
    if (round === 0) {
      attempt.lease.report({ progress: doneWithout(missing) * 99 });
      await attempt.lease.unsplit();
    }
    await makeCheckpoint(attempt, workspace, part, [doneWithout(missing), doneWithout(missing.slice(0, -1))]);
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
    await makeMissing(attempt, workspace, parts);
    const decode = parts[0]?.decode;
    if (!decode) return undefined;
    const partsFolder = await workspace.checkpoints.folder(await workspace.open());
    const cost = { ...plan.cost, maxCores: 1, memory: { base: 200 * 2 ** 20, perThread: 0 } };
    return await attempt.encode(
      { cost, mediaSeconds: plan.mediaSeconds, what: "join" },
      workspace,
      (options) => joinOutput(attempt.slot.tools, decode, plan, { ...options, partsFolder }),
    );
  } catch (error) {
    if (!(error instanceof CannotSplit)) throw error;
    await workspace.empty();
    await makeWhole(attempt, error.message);
    return undefined;
  }
}
