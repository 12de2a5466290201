import {
  builtInPresets,
  extensionFor,
  isUnreachable,
  type OperatorPreset,
  optionsOf,
  resolveRecipe,
} from "@ffleet/job";
import { readOperatorPresets } from "@ffleet/settings";
import * as z from "zod";
import { hasFleet, type Invocation, program } from "../program.ts";
import { tell } from "../terminal/output.ts";
import { table } from "../terminal/text.ts";

type Schema = z.core.JSONSchema.BaseSchema;

function optionRow([name, schema]: [string, Schema | boolean]): string[] {
  const { description = "", default: usual, type }: Schema = typeof schema === "object" ? schema : {};
  const isShown = usual !== undefined && type !== "object";
  return [
    `  ${name}`,
    isShown ? `${description} (default: ${[usual].flat().map(String).join(",")})` : description,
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

program
  .command("presets")
  .description("list the presets and their options")
  .runOnFleet(async (invocation) => {
    const added = await operatorPresets(invocation);
    const builtIn = Object.entries(builtInPresets).map(([name, { description }]) => {
      // A command's own arguments say what it makes.
      const extension = name === "ffmpeg" ? undefined : extensionFor(resolveRecipe({ preset: name }));
      return { name, description, extension };
    });
    const own = added.map(({ name, description, extension, maxCores }) => ({
      name,
      description,
      extension,
      maxCores,
    }));
    for (const preset of [...builtIn, ...own]) {
      const { name, description, extension } = preset;
      const options = z.toJSONSchema(optionsOf(name, added), { io: "input" }).properties ?? {};
      const heading = `${name}: ${description}${"maxCores" in preset && extension ? ` (.${extension})` : ""}`;
      invocation.output.print({ ...preset, options }, [
        heading,
        ...table(Object.entries(options).map(optionRow)),
        "",
      ]);
    }
  });
