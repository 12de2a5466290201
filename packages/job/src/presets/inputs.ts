import { editInputs } from "../edit.ts";
import { builtInPresets, isBuiltIn } from "./built-in.ts";
import type { Recipe } from "./recipe.ts";

/** A location that one of a preset's options names, or the job's edit. */
export interface OptionInput {
  /** Such as `subtitles.0.file` or `edit.intro`. */
  option: string;
  location: string;
  isFolder: boolean;
}

interface Chosen {
  preset: string;
  options: object;
  edit?: unknown;
}

type Change = (input: OptionInput) => unknown;

function walk(value: unknown, pattern: string[], at: string[], isFolder: boolean, change: Change): unknown {
  const [step, ...rest] = pattern;
  if (step === undefined) {
    return typeof value === "string" ? change({ option: at.join("."), location: value, isFolder }) : value;
  }
  const enter = (inner: unknown, key: string) =>
    step === "*" || step === key ? walk(inner, rest, [...at, key], isFolder, change) : inner;
  if (Array.isArray(value)) return value.map((inner, n) => enter(inner, String(n)));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, enter(inner, key)]));
}

/** The same preset, options and edit, resolved or not, with something else in place of each location that they read. */
export function mapInputs<C extends Chosen = Recipe>(chosen: C, change: Change): C {
  // An operator's preset is a command, so its files are found without knowing it.
  const { inputs } = builtInPresets[isBuiltIn(chosen.preset) ? chosen.preset : "ffmpeg"];
  const walkAll = (value: unknown, patterns: object, at: string[]) =>
    Object.entries(patterns).reduce(
      (changed, [pattern, kind]) => walk(changed, pattern.split("."), at, kind === "folder", change),
      value,
    );
  return {
    ...chosen,
    options: walkAll(chosen.options, inputs ?? {}, []),
    ...(chosen.edit !== undefined && { edit: walkAll(chosen.edit, editInputs, ["edit"]) }),
  };
}

/** The locations that a preset's options and an edit read, in a fixed order. */
export function inputsOf(chosen: Chosen): OptionInput[] {
  const found: OptionInput[] = [];
  mapInputs(chosen, (input) => found.push(input));
  return found;
}

/** The same without the options that only label its output. Undefined for a preset that has none. */
export function withoutLabels<C extends Chosen>(chosen: C): C | undefined {
  const definition = isBuiltIn(chosen.preset) ? builtInPresets[chosen.preset] : undefined;
  const options = definition?.withoutLabels?.({ ...chosen.options });
  return options && { ...chosen, options };
}

/** The output among a job's whose finished sound this one draws, so that a player's waveform fits what it plays. */
export function soundDrawnBy<C extends Pick<Chosen, "preset">>(chosen: C, all: C[]): C | undefined {
  const definitionOf = ({ preset }: C) => (isBuiltIn(preset) ? builtInPresets[preset] : undefined);
  if (!definitionOf(chosen)?.drawsSound || all.some((other) => definitionOf(other)?.plays === "video"))
    return undefined;
  return all.find((other) => definitionOf(other)?.plays === "sound");
}
