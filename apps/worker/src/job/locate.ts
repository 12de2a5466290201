import {
  extensionFor,
  FleetError,
  type JobSpec,
  messageOf,
  type OperatorPreset,
  type Recipe,
  resolveRecipe,
} from "@ffleet/job";
import type { Output, Source, Storage } from "@ffleet/storage";
import type { Order } from "@ffleet/transcode";
import { recipeKey } from "./recipe-key.ts";

/** A job's files on this host. */
export interface Located {
  order: Order;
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
  const coverLocation = "cover" in recipe.options ? recipe.options.cover : undefined;
  const cover = coverLocation === undefined ? undefined : await open(coverLocation);
  const streamLocation = recipe.preset === "web" ? recipe.options.pictureFrom : undefined;
  const stream =
    streamLocation === undefined
      ? undefined
      : await storage.of(streamLocation).openFolderSource(streamLocation);
  const sources: [Source, ...Source[]] = [input, ...[cover, stream].flatMap((source) => source ?? [])];
  return {
    order: { input: input.path, cover: cover?.path, stream: stream?.path, recipe },
    sources,
    destination: outputFor({
      isFolder: extensionFor(recipe) === "",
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
