import type { JobEdit } from "../edit.ts";
import { FleetError } from "../errors.ts";
import { extensionOf } from "../location.ts";
import { unknownName, validate } from "../validate.ts";
import { audioFormats } from "./audio.ts";
import { type BuiltInPreset, builtInPresets, isBuiltIn, type ResolvedOptions } from "./built-in.ts";
import type { OutputForm, PresetDefinition } from "./definition.ts";
import type { Command } from "./ffmpeg.ts";
import { type OperatorPreset, operatorCommand } from "./operator.ts";

/** A preset with the defaults of its options filled in: all that decides how an input becomes an output. */
export type Recipe = { edit?: JobEdit } & {
  [P in BuiltInPreset]: { preset: P; options: P extends "ffmpeg" ? Command : ResolvedOptions<P> };
}[BuiltInPreset];

interface RecipeRequest {
  preset: string;
  options?: Record<string, unknown>;
  /** Where it is known, its extension picks the format. */
  output?: string;
  edit?: JobEdit;
}

/** Extensions that mean a format, under the one that ffleet itself would use. */
const formatByExtension: Record<string, string | undefined> = {
  ...Object.fromEntries(
    [...audioFormats, "mp4", "jpg", "png", "gif", "webp", "aac", "mkv", "webm", "avi", "ts", "m3u8"].map(
      (extension) => [extension, extension],
    ),
  ),
  m4b: "m4a",
  m4v: "mp4",
  ogg: "opus",
  jpeg: "jpg",
};

function formOf(recipe: Recipe): OutputForm {
  const definition: PresetDefinition = builtInPresets[recipe.preset];
  return definition.makes(recipe.options);
}

/** The extension of the file that a recipe makes; "" for a folder. */
export function extensionFor(recipe: Recipe): string {
  const form = formOf(recipe);
  return "extension" in form ? form.extension : "";
}

/** The file that players open, if a recipe makes a folder. */
export function indexFor(recipe: Recipe): string | undefined {
  const form = formOf(recipe);
  return "index" in form ? form.index : undefined;
}

function parseRecipe(
  { preset, options = {}, output = "" }: RecipeRequest,
  spellings: (string | undefined)[],
  added: OperatorPreset[],
) {
  const at = ["options"];
  const ending = /\.([a-z\d]{1,16})$/i.exec(output)?.[1];
  if (isBuiltIn(preset)) {
    const schema = builtInPresets[preset].options;
    // A JPEG's receipt names no format.
    const format = spellings.find(
      (one) => one && one !== "jpg" && "format" in schema.shape && schema.shape.format.safeParse(one).success,
    );
    const given = format && options.format === undefined ? { ...options, format } : options;
    return {
      preset,
      options: validate(
        schema,
        { ...(preset === "ffmpeg" && ending && { extension: ending }), ...given },
        { at },
      ),
    } as Recipe;
  }
  const definition = added.find(({ name }) => name === preset);
  if (!definition) {
    const known = [...Object.keys(builtInPresets), ...added.map(({ name }) => name)];
    throw new FleetError("INVALID_JOB", unknownName("preset", preset, known));
  }
  return { preset: "ffmpeg", options: operatorCommand(definition, options) } satisfies Recipe;
}

/** These take the picture as the input has it. */
const uneditedOptions = ["seekable", "pictureFrom"];

function withEdit(recipe: Recipe, { preset, options = {}, edit }: RecipeRequest): Recipe {
  if (!edit) return recipe;
  const option = uneditedOptions.find((name) => options[name]);
  if (!isBuiltIn(preset) || builtInPresets[preset].refusesEdit || option) {
    const what = option ? `the option ${option}` : `the preset ${preset}`;
    throw new FleetError("INVALID_JOB", `edit: expected none, as ${what} does not take one`);
  }
  return { ...recipe, edit };
}

/** Throws INVALID_JOB for an unknown preset, a bad option, or an output named as another format. */
export function resolveRecipe(request: RecipeRequest, operatorPresets: OperatorPreset[] = []): Recipe {
  const extension = extensionOf(request.output ?? "");
  const named = Object.hasOwn(formatByExtension, extension) ? formatByExtension[extension] : undefined;
  const recipe = withEdit(parseRecipe(request, [extension, named], operatorPresets), request);
  const made = extensionFor(recipe);
  // The file would take the folder's name, and block every later output in that folder.
  if (made !== "" && request.output?.endsWith("/")) {
    throw new FleetError("INVALID_JOB", `output: expected a .${made} file, got the folder ${request.output}`);
  }
  const index = indexFor(recipe);
  const fits = index
    ? extension !== extensionOf(index)
    : named === undefined ||
      made === "" ||
      [extension, named].includes(made) ||
      (made === "m4a" && named === "mp4");
  if (fits) return recipe;
  const expected = index ? `a folder, which will hold ${index}` : `a .${made} file`;
  throw new FleetError("INVALID_JOB", `output: expected ${expected}, got a name ending in .${extension}`);
}

/** Whether its work may be cut into chunks, which are kept as checkpoints. */
export function mayHaveChunks({ options }: Recipe): boolean {
  return "chunkSeconds" in options;
}

/** Whether a preset's output is its input in another form. */
export function succeedsInput(preset: string): boolean {
  return isBuiltIn(preset) && builtInPresets[preset].succeeds !== undefined;
}

/** The extension of what a request makes of an input, where that depends on the input. */
export function successorExtension({ preset, options }: RecipeRequest, input: string): string | undefined {
  if (!isBuiltIn(preset) || !succeedsInput(preset)) return undefined;
  const definition: PresetDefinition = builtInPresets[preset];
  const recipe = resolveRecipe({ preset, options });
  return options?.format === undefined ? definition.succeeds?.(recipe.options, input) : extensionFor(recipe);
}
