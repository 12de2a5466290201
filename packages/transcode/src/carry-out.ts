import type { Tools } from "@ffleet/ffmpeg";
import type { OutputFacts } from "@ffleet/job";
import { type Plan, splice, timeMapOf } from "@ffleet/media";
import { takeExcerpts } from "./encode/excerpts.ts";
import type { Encoded, EncodeOptions } from "./encode/pass.ts";
import type { Earlier } from "./presets/preset.ts";
import { presetNamed } from "./presets/registry.ts";
import { stageVideoFiles } from "./presets/video-files.ts";

/** The arguments of a plan's main ffmpeg command. */
export function encodeArguments(plan: Plan, { threads }: { folder?: string; threads: number }): string[] {
  return splice(presetNamed(plan.kind).command(plan, threads), plan.source).args;
}

/** Makes a plan's output inside a staging folder. */
export async function encode(tools: Tools, plan: Plan, options: EncodeOptions): Promise<Encoded> {
  const preset = presetNamed(plan.kind);
  if (!plan.parts) await stageVideoFiles(tools, plan, options.folder);
  const encoded = await preset.encode(tools, plan, options);
  options.onProgress?.(1);
  return { ...encoded, excerpts: await takeExcerpts(options.folder, plan) };
}

/** As `encode`, where an earlier output differs only in its labels or added tracks, so that its streams can be copied. */
export async function relabel(
  tools: Tools,
  plan: Plan,
  earlier: Earlier,
  options: EncodeOptions,
): Promise<Encoded> {
  const encoded = await presetNamed(plan.kind).relabel?.(tools, plan, earlier, options);
  if (!encoded) return encode(tools, plan, options);
  const { encoder, warnings } = earlier.facts;
  // Only decoding showed the damage. The plan gives its own warnings again.
  const kept = {
    ...(encoder && { encoder }),
    warnings: warnings.filter(({ code }) => code === "INPUT_DAMAGED"),
  };
  const facts = { ...kept, ...encoded.facts, action: "remux" as const };
  return { ...encoded, facts, excerpts: await takeExcerpts(options.folder, plan) };
}

/** Checks an output against its plan. Throws INPUT_TRUNCATED or VERIFY_FAILED. */
export async function verify(tools: Tools, plan: Plan, encoded: Encoded): Promise<OutputFacts> {
  const facts = await presetNamed(plan.kind).verify(tools, plan, encoded);
  return plan.source.timeline ? { ...facts, timeMap: timeMapOf(plan, facts.edit) } : facts;
}
