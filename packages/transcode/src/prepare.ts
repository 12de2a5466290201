import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { builtInPresets, type Recipe } from "@ffleet/job";
import {
  type Abilities,
  checkAbilities,
  fileOf,
  Ledger,
  type Plan,
  type Range,
  type Source,
  sourceFor,
  withCoverArt,
  withoutCopies,
  withRange,
  withTimeline,
} from "@ffleet/media";
import type { Purpose, Scratch } from "./presets/preset.ts";
import { presetNamed } from "./presets/registry.ts";
import { refuseEmptyHours } from "./probe/emptiness.ts";
import { explainRefusal, probe } from "./probe/probe.ts";
import { sampleTracks } from "./probe/sample-tracks.ts";
import { type Options, takesAll } from "./probe/sample-video.ts";
import { sampleEdit } from "./timeline/sample-edit.ts";
import { splicing } from "./timeline/splicing.ts";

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
  const context = {
    source: { ...source, isPipelined: abilities.isPipelined },
    abilities,
    ledger: new Ledger(source.facts),
  };
  const plan = preset.plan(withRange(context, recipe.options as Partial<Range>), recipe.options, files);
  checkAbilities(plan, abilities, builtInPresets[recipe.preset].filters);
  return withTimeline({ ...plan, cost: withCoverArt(plan.cost, source.facts) });
}

/** Without `scratch`, as in a dry run, its trial encodes go to a temporary folder. */
async function search(tools: Tools, source: Source, { preset, options }: Recipe, scratch?: Scratch) {
  let temporary: string | undefined;
  const folder = scratch ?? (async () => (temporary ??= await mkdtemp(join(tmpdir(), "ffleet-"))));
  try {
    return await presetNamed(preset).search?.(tools, source, options, folder).catch(explainRefusal);
  } finally {
    if (temporary) await rm(temporary, { recursive: true, force: true });
  }
}

/** Learns all that these recipes need to know of an input, reading it once for them all. */
export async function examine(
  tools: Tools,
  path: string,
  recipes: Recipe[],
  scratch?: Scratch,
): Promise<Source> {
  const [only] = recipes.length === 1 ? recipes : [];
  const takesVideo = recipes.some(
    ({ preset, options }) => builtInPresets[preset].plays === "video" && takesAll(options as Options),
  );
  let facts = await ((only && presetNamed(only.preset).probe?.(tools, path, only.options)) ??
    probe(tools, path, takesVideo));
  const { edit } = recipes.find((recipe) => recipe.edit) ?? {};
  if (edit) return { path, facts: await sampleEdit(tools, { path, facts }, edit, recipes) };
  for (const { preset, options } of recipes) {
    facts =
      (await presetNamed(preset).sample?.(tools, { path, facts }, options).catch(explainRefusal)) ?? facts;
  }
  return { path, facts: (only && (await search(tools, { path, facts }, only, scratch))) ?? facts };
}

async function planFor(plain: Tools, recipe: Recipe, purpose: Purpose): Promise<Plan> {
  const source = sourceFor(recipe, fileOf(purpose.source), plain.installation);
  const tools = splicing(plain, source);
  const files = await presetNamed(recipe.preset).read?.(tools, recipe.options, { ...purpose, source });
  const plan = makePlan({ source, recipe, files }, tools.installation);
  await refuseEmptyHours(tools, plan).catch(explainRefusal);
  const facts = await sampleTracks(tools, plan).catch(explainRefusal);
  return facts ? makePlan({ source: { ...source, facts }, recipe, files }, tools.installation) : plan;
}

/** Plans one output of an input that has been examined. The plan's source has whatever more was learnt on the way. */
export function planOutput(tools: Tools, source: Source, recipe: Recipe): Promise<Plan> {
  return planFor(tools, recipe, { source, isForParts: false });
}

/** The same for a task, which needs only as much of the plan as shapes the output's parts. */
export function planParts(tools: Tools, source: Source, recipe: Recipe): Promise<Plan> {
  return planFor(tools, recipe, { source, isForParts: true });
}

/** Probes an input and plans its one output. */
export async function prepare(tools: Tools, { input, recipe }: Conversion): Promise<Plan> {
  return planOutput(tools, await examine(tools, input, [recipe]), recipe);
}

/** The plan that encodes what this one copies, if an error may be the copy's fault. */
export async function planWithoutCopies(
  tools: Tools,
  plan: Plan,
  recipe: Recipe,
  error: unknown,
): Promise<Plan | undefined> {
  const facts = withoutCopies(plan, error);
  return facts && planOutput(tools, { ...plan.source, facts }, recipe);
}
