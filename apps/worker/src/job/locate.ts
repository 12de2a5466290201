import {
  extensionFor,
  FleetError,
  indexFor,
  inputsOf,
  type JobSpec,
  mapInputs,
  messageOf,
  type OperatorPreset,
  type Recipe,
  resolveRecipe,
} from "@ffleet/job";
import type { Output, Source, Storage } from "@ffleet/storage";
import type { Conversion } from "@ffleet/transcode";
import { recipeKey } from "./recipe-key.ts";

/** A job's files on this host. */
export interface Located {
  order: Conversion;
  sources: Source[];
  destination: Output;
}

/** The producer accepted the job, so what is refused here is something that this host lacks. */
function recipeHere(spec: JobSpec, presets: OperatorPreset[]): Recipe {
  try {
    return resolveRecipe(spec, presets);
  } catch (error) {
    throw new FleetError("UNSUPPORTED", `this worker cannot run the job: ${messageOf(error)}`);
  }
}

export async function locate(
  { storage, presets }: { storage: Storage; presets: OperatorPreset[] },
  { spec, order }: { spec: JobSpec; order: number },
): Promise<Located> {
  const recipe = recipeHere(spec, presets);
  const open = (location: string) => storage.of(location).openSource(location);
  const outputFor = await storage.of(spec.output).resolveOutput(spec.output);
  const input = await open(spec.input);
  const sources: [Source, ...Source[]] = [input];
  const paths = new Map<string, string>();
  for (const { location, isFolder } of inputsOf(recipe)) {
    const source = await (isFolder ? storage.of(location).openFolderSource(location) : open(location));
    sources.push(source);
    paths.set(location, source.path);
  }
  return {
    order: { input: input.path, recipe: mapInputs(recipe, ({ location }) => paths.get(location)) },
    sources,
    destination: outputFor({
      isFolder: extensionFor(recipe) === "",
      index: indexFor(recipe),
      sources,
      recipe: recipeKey(
        recipe,
        spec.options,
        sources.slice(1).map(({ location }) => location),
      ),
      overwrite: spec.overwrite,
      force: spec.force,
      order,
    }),
  };
}
