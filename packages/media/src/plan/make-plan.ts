import type { Recipe } from "@ffleet/job";
import { planWeb } from "../video/plan-web.ts";
import { Ledger } from "./ledger.ts";
import type { Abilities, Plan, Source } from "./plan.ts";

/** What `web` would do with the whole of a source that has been probed. */
export function makePlan({ source, recipe }: { source: Source; recipe: Recipe }, abilities: Abilities): Plan {
  if (recipe.preset !== "web") throw new TypeError(`expected the web preset, got ${recipe.preset}`);
  return planWeb({ source, abilities, ledger: new Ledger(source.facts) }, recipe.options);
}
