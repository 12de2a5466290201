import {
  builtInPresets,
  extensionFor,
  mapInputs,
  type OperatorPreset,
  optionsOf,
  resolveRecipe,
  unsign,
} from "@ffleet/job";
import { usageError } from "../exit.ts";
import { toLocation } from "./locations.ts";
import { parseSets } from "./set-options.ts";

/** What one `--preset` makes of each input. */
export interface Wish {
  preset: string;
  options: Record<string, unknown>;
  optional?: true;
  /** What an output's name ends in, after a dot; "" for nothing. */
  suffix: string;
  isFolder: boolean;
}

export interface OutputFlags {
  preset: string[];
  set?: string[];
  optional?: string[];
}

/** The `--set` flags for one preset: the plain ones whose option it has, then those aimed at it, which win. */
function setsFor(preset: string, presets: string[], sets: string[], added: OperatorPreset[]): string[] {
  const hasOption = (preset: string, set: string) =>
    Object.hasOwn(optionsOf(preset, added).shape, set.replace(/[.=].*/s, ""));
  const aimOf = (set: string) => presets.find((name) => set.startsWith(`${name}.`));
  // One that no preset has goes to the first, whose error then names it.
  const isWanted = (set: string) =>
    hasOption(preset, set) || (preset === presets[0] && !presets.some((other) => hasOption(other, set)));
  return [
    ...sets.filter((set) => !aimOf(set) && isWanted(set)),
    ...sets.filter((set) => aimOf(set) === preset).map((set) => set.slice(preset.length + 1)),
  ];
}

/** Where two presets would give one name, the one that `ffleet presets` lists first keeps it, whatever the flags' order. */
function rankOf(preset: string, added: OperatorPreset[]): number {
  return [...Object.keys(builtInPresets), ...added.map(({ name }) => name)].indexOf(preset);
}

/** Throws for an unknown preset or a bad option. */
export function wishesOf(
  { preset: presets, set = [], optional = [] }: OutputFlags,
  added: OperatorPreset[],
): Wish[] {
  const twice = presets.find((preset, n) => presets.indexOf(preset) < n);
  if (twice) throw usageError(`--preset: expected each preset once, got ${twice} twice`);
  const stray = optional.find((name) => !presets.includes(name));
  if (stray) throw usageError(`--optional: expected one of ${presets.join(", ")}, got ${stray}`);

  const wishes = presets.map((preset) => {
    const given = { preset, options: parseSets(preset, setsFor(preset, presets, set, added), added) };
    const chosen = mapInputs(given, ({ location }) => toLocation(location));
    const unsigned = mapInputs(chosen, ({ location }) => unsign(location));
    return { ...chosen, extension: extensionFor(resolveRecipe(unsigned, added)) };
  });
  return wishes.map(({ preset, options, extension }) => {
    const isTaken = wishes.some(
      (other) => other.extension === extension && rankOf(other.preset, added) < rankOf(preset, added),
    );
    const suffix = [isTaken && preset, extension].filter(Boolean).join(".");
    return {
      preset,
      options,
      suffix,
      isFolder: extension === "",
      ...(optional.includes(preset) && { optional: true }),
    };
  });
}
