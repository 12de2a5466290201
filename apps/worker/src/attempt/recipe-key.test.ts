import { operatorPreset, resolveRecipe } from "@ffleet/job";
import { expect, test } from "vitest";
import { recipeKey } from "./recipe-key.ts";

test("an operator's preset without files or options keeps the receipts of 0.2.0", () => {
  const own = operatorPreset.parse({ name: "own", extension: "webm", args: ["-crf", 32] });
  const { terms } = recipeKey(resolveRecipe({ preset: "own" }, [own]), {}, []);
  expect(terms).toEqual(["operator", "webm", ["-crf", "32"]]);
});
