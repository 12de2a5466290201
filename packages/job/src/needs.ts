import type { JobEdit } from "./edit.ts";
import { builtInPresets, isBuiltIn } from "./presets/built-in.ts";
import type { PresetDefinition } from "./presets/definition.ts";
import { inputsOf } from "./presets/inputs.ts";
import { resolveRecipe } from "./presets/recipe.ts";
import type { JobSpec } from "./request.ts";
import type { OutputSpec } from "./shown/job.ts";

// What a host must have to do a job, as far as its request tells.

type Spec = Pick<JobSpec, "input" | "output" | "preset" | "options" | "outputs" | "edit">;

export type NamedOutput = OutputSpec & { name: string; edit?: JobEdit };

/** The fields of a job that a worker of 0.2.0 would ignore, and so do the wrong thing. */
export const newerFields = ["folders", "edit", "replace"] as const satisfies (keyof JobSpec)[];

export function newerFieldsOf(spec: JobSpec): string[] {
  return newerFields.filter((field) => spec[field] !== undefined);
}

const distinct = (names: string[]) => [...new Set(names)];

/** What a job makes, in either form of its request. */
export function outputsOf({ preset, options, output, outputs, edit }: Spec): NamedOutput[] {
  return Object.entries(outputs ?? { output: { preset, options, output } }).map(([name, spec]) => ({
    ...spec,
    name,
    ...(edit && { edit }),
  }));
}

/** The input, if there is one, then the locations in the options. */
export function locationsRead(spec: Spec): string[] {
  const named = outputsOf(spec).flatMap((output) => inputsOf(output));
  return distinct([spec.input, ...named.map(({ location }) => location)]).filter(Boolean);
}

export function locationsWritten(spec: Spec): string[] {
  return outputsOf(spec).map(({ output }) => output);
}

export function presetsNeeded(spec: Spec): string[] {
  return distinct(outputsOf(spec).map(({ preset }) => preset));
}

/** An operator's preset adds none, as only the hosts that offer it know its arguments. Throws INVALID_JOB for bad options. */
export function encodersNeeded(spec: Spec): string[] {
  const needed = outputsOf(spec).flatMap((output) => {
    if (!isBuiltIn(output.preset)) return [];
    const definition: PresetDefinition = builtInPresets[output.preset];
    return definition.encoders(resolveRecipe(output).options);
  });
  return distinct(needed);
}

/** Whether it brings a command of its own under a token's folders, to which only a sandbox can hold it. */
export function needsSandbox(spec: JobSpec): boolean {
  return spec.folders !== undefined && presetsNeeded(spec).includes("ffmpeg");
}
