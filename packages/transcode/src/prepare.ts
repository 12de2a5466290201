import type { Tools } from "@ffleet/ffmpeg";
import type { Recipe } from "@ffleet/job";
import { type Abilities, checkAbilities, Ledger, type Plan, type Source } from "@ffleet/media";
import { presetNamed } from "./presets/registry.ts";
import { explainRefusal, probe } from "./probe/probe.ts";
import { withFormatChanges } from "./probe/sample-audio.ts";

/** One output to make. Its input, and the locations in its options, are absolute paths or those of the tools' relay. */
export interface Conversion {
  input: string;
  recipe: Recipe;
}

interface Known {
  source: Source;
  recipe: Recipe;
  /** What the preset has read of the files that its options name. */
  files?: unknown;
}

/** Decides how an input becomes an output. Throws NO_USABLE_STREAM or UNSUPPORTED where it cannot. */
export function makePlan({ source, recipe, files }: Known, abilities: Abilities): Plan {
  const preset = presetNamed(recipe.preset);
  const plan = preset.plan({ source, abilities, ledger: new Ledger(source.facts) }, recipe.options, files);
  checkAbilities(plan, abilities, preset.filters);
  return plan;
}

/** Probes an input and plans its output. Nothing is written. */
export async function prepare(tools: Tools, { input: path, recipe }: Conversion): Promise<Plan> {
  const preset = presetNamed(recipe.preset);
  const probed = { path, facts: await probe(tools, path) };
  const facts = (await preset.sample?.(tools, probed, recipe.options).catch(explainRefusal)) ?? probed.facts;
  const files = await preset.read?.(tools, recipe.options);
  const plan = makePlan({ source: { path, facts }, recipe, files }, tools.installation);
  const changed = await withFormatChanges(tools, plan).catch(explainRefusal);
  return changed ? makePlan({ source: { path, facts: changed }, recipe, files }, tools.installation) : plan;
}
