import type { Plan } from "@ffleet/media";
import type { Earlier } from "../presets/preset.ts";
import { takeExcerpts } from "./excerpts.ts";
import type { Encoded, EncodeOptions } from "./pass.ts";

/** A video that has an earlier output's picture. Only decoding that showed its damage, and the plan gives the other warnings again. */
export async function asRemux(
  encoded: Encoded,
  plan: Plan,
  { facts }: Earlier,
  { folder }: EncodeOptions,
): Promise<Encoded> {
  const warnings = facts.warnings.filter(({ code }) => code === "INPUT_DAMAGED");
  return { ...encoded, facts: { action: "remux", warnings }, excerpts: await takeExcerpts(folder, plan) };
}
