import { builtInPresets, extensionFor, isUnreachable, type OperatorPreset, resolveRecipe } from "@ffleet/job";
import { readOperatorPresets } from "@ffleet/settings";
import type { Command } from "commander";
import * as z from "zod";
import { act, hasFleet, type Invocation, withFleetFlags } from "../invocation.ts";
import { tell } from "../terminal/output.ts";
import { table } from "../terminal/text.ts";

type Schema = z.core.JSONSchema.BaseSchema;

function optionRow([name, schema]: [string, Schema | boolean]): string[] {
  const { description, default: fallback } = typeof schema === "object" ? schema : ({} as Schema);
  return [
    `  ${name}`,
    `${description ?? ""}${fallback === undefined ? "" : ` (default: ${[fallback].flat().map(String).join(",")})`}`,
  ];
}

/** The fleet is asked only if there seems to be one: the list is useful without. */
async function operatorPresets({ settings, fleet }: Invocation): Promise<OperatorPreset[]> {
  const own = readOperatorPresets(settings);
  if (!hasFleet(settings)) return own;
  return fleet.operatorPresets().catch((error: unknown) => {
    if (!isUnreachable(error)) throw error;
    tell("The fleet is unreachable, so the workers' own presets are not listed.");
    return own;
  });
}

export function addPresetsCommand(program: Command): void {
  act(
    withFleetFlags(program.command("presets").description("list the presets and their options")),
    async (invocation) => {
      const added = await operatorPresets(invocation);
      for (const [name, preset] of Object.entries(builtInPresets)) {
        const options = z.toJSONSchema(preset.options, { io: "input" }).properties ?? {};
        const { description } = preset;
        const extension = extensionFor(resolveRecipe({ preset: name }));
        const lines = [`${name}: ${description}`, ...table(Object.entries(options).map(optionRow)), ""];
        invocation.output.print({ name, description, extension, options }, lines);
      }
      for (const { name, description, extension, maxCores } of added) {
        invocation.output.print(
          { name, description, extension, maxCores, options: {} },
          `${name}: ${description} (.${extension})`,
        );
      }
    },
  );
}
