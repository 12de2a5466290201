import { isDeepStrictEqual } from "node:util";
import {
  FleetError,
  hasCode,
  hasEnded,
  isBuiltIn,
  type Job,
  type JobSpec,
  type NamedOutput,
  type OperatorPreset,
  outputsOf,
  outranks,
  presetsNeeded,
  recipesOf,
  resolveRecipe,
  takeSignatures,
  toSpec,
  wantsFreshSignature,
} from "@ffleet/job";
import type { Added, CheckedRequest, Driver } from "./driver.ts";
import { jobHandle } from "./job-handle.ts";
import type { AddOutcome } from "./types.ts";
import type { Connection } from "./watcher.ts";

/** A batch is one Redis script, and nothing else is served while it runs. */
const maxBatch = { jobs: 100, bytes: 2 ** 20 };

function refusal(error: unknown): AddOutcome {
  if (error instanceof FleetError) return { ok: false, error };
  throw error;
}

function* inBatches<Item extends CheckedRequest>(items: Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    bytes += JSON.stringify([item.spec, item.signatures]).length;
    if (batch.push(item) < maxBatch.jobs && bytes < maxBatch.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The defaults of an operator's preset are its workers' own. */
function recipeJson(output: NamedOutput): unknown {
  return JSON.parse(JSON.stringify(isBuiltIn(output.preset) ? resolveRecipe(output) : output.options));
}

function firstDifference(job: Job, spec: JobSpec): string | undefined {
  const own = (["input", "tenant"] as const).find((field) => job[field] !== spec[field]);
  if (own) return own;
  if (JSON.stringify(job.edit) !== JSON.stringify(spec.edit)) return "edit";
  const [before, now] = [outputsOf(job), outputsOf(spec)];
  if (before.length !== now.length) return "outputs";
  for (const wanted of now) {
    const had = before.find(({ name }) => name === wanted.name);
    if (!had || Boolean(had.optional) !== Boolean(wanted.optional)) return "outputs";
    const field = (["output", "preset"] as const).find((field) => had[field] !== wanted[field]);
    if (field) return field;
    if (!isDeepStrictEqual(recipeJson(had), recipeJson(wanted))) return "options";
  }
  return undefined;
}

/** Applies a request to the job that already has its key: a fresh signature, or a higher priority. */
async function rejoin(
  driver: Driver,
  id: string,
  { spec, signatures, request }: CheckedRequest,
): Promise<void> {
  if (!driver.renewSignatures) return;
  const [job] = await driver.read([id]);
  if (!job) return;
  const field = firstDifference(job, spec);
  if (field) {
    const key = JSON.stringify(spec.key);
    throw new FleetError(
      "KEY_CONFLICT",
      `key ${key} belongs to ${hasEnded(job) ? job.state : "unfinished"} job ${id}, which differs in its ${field}; use another key for a different job`,
    );
  }
  if (Object.keys(signatures).length > 0) {
    await driver.renewSignatures(id, signatures);
    // The job failed only because its signature had expired, so the new one lets it run.
    if (wantsFreshSignature(job.error)) await driver.replay([id]);
  }
  if (request.priority !== undefined && outranks(spec.priority, job.priority))
    await driver.setPriority([id], spec.priority);
}

/** Of two with one name, the later counts. */
export async function operatorPresets(driver: Driver, options: { away: boolean }): Promise<OperatorPreset[]> {
  return [...new Map((await driver.presets(options)).map((preset) => [preset.name, preset])).values()];
}

/** Checks every request, then adds the good ones in order. Rejects only if Redis fails before any is added. */
export async function addRequests(
  connection: Connection,
  requests: readonly { priority?: unknown }[],
): Promise<AddOutcome[]> {
  const { driver } = connection;
  let presets: OperatorPreset[] | undefined;
  const outcomes: AddOutcome[] = [];
  const good: (CheckedRequest & { position: number })[] = [];
  for (const [position, request] of requests.entries()) {
    try {
      const spec = toSpec(request);
      if (!presetsNeeded(spec).every(isBuiltIn)) presets ??= await operatorPresets(driver, { away: true });
      recipesOf(spec, presets);
      const checked = { request, spec, signatures: takeSignatures(request).signatures };
      good.push({ ...checked, spec: driver.bind?.(checked) ?? spec, position });
    } catch (error) {
      if (!hasCode(error, "INVALID_JOB", "FORBIDDEN")) throw error;
      outcomes[position] = refusal(error);
    }
  }

  async function toOutcome(item: CheckedRequest, answer: Added | undefined): Promise<AddOutcome> {
    if (!answer || answer instanceof FleetError) throw answer;
    if (!answer.created) await rejoin(driver, answer.id, item);
    return { ok: true, job: { ...jobHandle(connection, answer.id), created: answer.created } };
  }

  for (const batch of inBatches(good)) {
    const answers = await driver.add(batch).catch((error: unknown) => {
      if (batch[0] === good[0]) throw error;
      for (const { position } of good) outcomes[position] ??= refusal(error);
    });
    if (!answers) break;
    for (const [index, item] of batch.entries())
      outcomes[item.position] = await toOutcome(item, answers[index]).catch(refusal);
  }
  return outcomes;
}
