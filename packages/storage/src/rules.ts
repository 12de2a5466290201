import { isDeepStrictEqual } from "node:util";
import { FleetError, type Result } from "@ffleet/job";
import { compareInput, type InputRecord, type Likeness, recordInput, restamp } from "./inputs.ts";
import { fingerprintOf, hashTerms, type Intent } from "./intent.ts";
import { hashInputName, type Receipt } from "./receipts.ts";
import type { Source } from "./source.ts";

// What may come to be at an output's name, on every kind of storage.

/** Each way in which the same options were spelt is kept, up to this many. */
const recipeHashesKept = 8;

export function outputExists(location: string, why: string): FleetError {
  return new FleetError("OUTPUT_EXISTS", `${location} ${why}`);
}

export function isTheInput(location: string): FleetError {
  return outputExists(location, "is the input or contains it, and an input is never replaced");
}

function unlabelledRecord(
  { unlabelled, sources }: Intent,
  spellings: ("asked" | "resolved")[],
): Pick<Receipt, "unlabelled"> {
  if (!unlabelled) return {};
  const recipe = [...new Set(spellings.map((spelling) => unlabelled.recipe[spelling]))];
  return { unlabelled: { recipe, inputs: unlabelled.sources.map((source) => sources.indexOf(source)) } };
}

/** The receipt for what a job has made. It may read the sources whole, so it is written up before any lock is taken. */
export async function receiptFor(
  intent: Intent,
  result: Result,
  appearance = { modified: 0 },
): Promise<Receipt> {
  const { sources, recipe, addedAt } = intent;
  return {
    format: 1,
    origin: fingerprintOf(intent),
    recipe: [...new Set([recipe.asked, recipe.resolved])],
    inputs: await Promise.all(sources.map((source) => recordInput(source, result.bytes))),
    ...unlabelledRecord(intent, ["asked", "resolved"]),
    inputName: hashInputName(sources[0].location),
    order: addedAt,
    ...appearance,
    result,
  };
}

async function compare({ origin: fingerprint, recipe, inputs }: Receipt, intent: Intent): Promise<Likeness> {
  const { asked, resolved, legacyTerms } = intent.recipe;
  if (!recipe || !inputs) return fingerprint === fingerprintOf(intent, legacyTerms) ? "same" : "other";
  const isSameRecipe = [asked, resolved, hashTerms(legacyTerms)].some((hash) => recipe.includes(hash));
  return isSameRecipe ? compareInputs(inputs, intent.sources) : "other";
}

async function compareInputs(inputs: InputRecord[], sources: Source[]): Promise<Likeness> {
  if (inputs.length !== sources.length) return "other";
  let likeness: Likeness = "same";
  for (const [index, record] of inputs.entries()) {
    const source = sources[index];
    const found = source ? await compareInput(record, source) : "other";
    if (found === "other") return found;
    if (found === "alike") likeness = found;
  }
  return likeness;
}

/**
 * Whether a job keeps what is at its output, as the very thing that it would make, or replaces it.
 * Throws OUTPUT_EXISTS or SUPERSEDED if it may do neither.
 */
export async function isKept(intent: Intent, receipt: Receipt | undefined): Promise<boolean> {
  const { location, overwrite, force, addedAt } = intent;
  const likeness = receipt ? await compare(receipt, intent) : "other";
  if (likeness !== "other") return likeness === "same" && !force;
  if (!overwrite) {
    throw outputExists(
      location,
      "exists and was not made from this input with these options; set overwrite (--overwrite) to replace it",
    );
  }
  if (!receipt && overwrite === "own")
    throw outputExists(
      location,
      "exists, and ffleet did not make it or it has changed since; set overwrite to true to replace it",
    );
  if (receipt && receipt.order > addedAt)
    throw new FleetError("SUPERSEDED", `a job added later has already written ${location}`);
  return false;
}

/** The result of an output that a job is to replace, if the job would change only its labels. */
export async function relabelled(
  { unlabelled, force }: Intent,
  receipt: Receipt | undefined,
): Promise<Result | undefined> {
  if (!unlabelled || force || !receipt) return undefined;
  // The videos of 0.2.0 have no such record. For one that was made without labels, the whole recipe is that.
  const whole = { recipe: receipt.recipe ?? [], inputs: [...(receipt.inputs ?? []).keys()] };
  const { recipe, inputs } = receipt.unlabelled ?? whole;
  if (!Object.values(unlabelled.recipe).some((hash) => recipe.includes(hash))) return undefined;
  const records = inputs.flatMap((index) => receipt.inputs?.[index] ?? []);
  return (await compareInputs(records, unlabelled.sources)) === "same" ? receipt.result : undefined;
}

/** `strangers` are the files in an output's folder that neither a receipt nor a playlist accounts for. */
export function assertNoStrangers(location: string, strangers: string[]): void {
  if (strangers.length === 0) return;
  const named = strangers.slice(0, 3).map((name) => JSON.stringify(name));
  const more = strangers.length > named.length ? ` and ${strangers.length - named.length} more` : "";
  throw outputExists(
    location,
    `holds files that no receipt or playlist of an earlier output accounts for (${named.join(", ")}${more}), ` +
      "so it is not replaced even with overwrite; move them away, or choose another folder",
  );
}

/**
 * The receipt of a kept output, brought up to date so that the next job need not read anything; undefined if it is.
 * With `overwrite` the output becomes this job's, so that no job added earlier replaces it. `seen` is what was found.
 */
export async function renewed(
  intent: Intent,
  receipt: Receipt,
  seen: Partial<Receipt> = {},
): Promise<Receipt | undefined> {
  const { sources, recipe, overwrite, addedAt } = intent;
  const inputs = sources.map(async (source, index) => {
    const record = receipt.inputs?.[index];
    return record ? restamp(record, source) : recordInput(source, receipt.result.bytes);
  });
  // Today's defaults are not those that it was made with, so `resolved` is never added.
  const spellings = receipt.recipe ?? [hashTerms(recipe.legacyTerms)];
  const next = {
    ...unlabelledRecord(intent, ["asked"]),
    ...receipt,
    ...seen,
    recipe: [...new Set([...spellings, recipe.asked])].slice(0, recipeHashesKept),
    inputs: await Promise.all(inputs),
    inputName: hashInputName(sources[0].location),
    order: overwrite ? Math.max(receipt.order, addedAt) : receipt.order,
  };
  return isDeepStrictEqual(next, receipt) ? undefined : next;
}

export function skipped({ result }: Receipt): Result {
  return { ...result, action: "skip" };
}
