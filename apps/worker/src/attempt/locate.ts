import {
  extensionFor,
  FleetError,
  hasCode,
  indexFor,
  inputsOf,
  type JobSpec,
  locationsRead,
  mapInputs,
  messageOf,
  type NamedOutput,
  needsSandbox,
  type OperatorPreset,
  outputsOf,
  type Recipe,
  type Result,
  resolveRecipe,
  soundDrawnBy,
  succeedsInput,
} from "@ffleet/job";
import { type Destination, type Opening, type Signature, type Source, shrunkFrom } from "@ffleet/storage";
import type { Conversion } from "@ffleet/transcode";
import type { Host } from "../host.ts";
import { assertApart } from "./overlaps.ts";
import { drawnFrom, recipeKey, unlabelledKey } from "./recipe-key.ts";
import { asSeekable } from "./same-picture.ts";

/** One output of a job, and its files on this host. */
export interface Located {
  name: string;
  isOptional: boolean;
  conversion: Conversion;
  sources: [input: Source, ...Source[]];
  destination: Destination;
  /** The name of the output whose finished sound it is made from, in place of the input. */
  soundFrom?: string;
  /** What an earlier lease of the job has published there. */
  earlier?: Result;
  /** A file that its options name cannot be read. The job's other outputs can still be made. */
  problem?: Error;
}

interface Request {
  spec: JobSpec;
  /** When the job was added. */
  addedAt: number;
  results?: Record<string, Result>;
}

/** Stands for the input of a command that has none. */
const noInput: Source = {
  location: "",
  path: "",
  identity: { name: "", bytes: 0 },
  isUnchanged: async () => true,
  digest: async () => undefined,
};

/** The producer accepted the job, so what is refused here is something that this host lacks. */
function recipeHere(output: NamedOutput, presets: OperatorPreset[]): Recipe {
  try {
    return resolveRecipe(output, presets);
  } catch (error) {
    throw new FleetError("UNSUPPORTED", `this worker cannot run the job: ${messageOf(error)}`);
  }
}

/** Each of a job's outputs, in order. A location that several read is opened once, until the signal aborts. */
export async function locate(
  { storage, presets, installation }: Pick<Host, "storage" | "presets" | "installation">,
  { spec, addedAt, results = {} }: Request,
  signal: AbortSignal,
  {
    signatureOf,
    onFailure,
  }: Pick<Opening, "onFailure"> & { signatureOf?: (location: string) => Signature } = {},
): Promise<Located[]> {
  if (needsSandbox(spec) && !installation.commands?.sandbox)
    throw new FleetError("UNSUPPORTED", "a token's command needs a worker with FFLEET_COMMANDS=sandboxed");
  // The files of an operator's own choosing are not held to a token's folders.
  const operatorFiles = presets.flatMap(({ files = {} }) => Object.values(files));
  const opened = new Map<string, Source>();
  async function open(location: string, isFolder = false): Promise<Source> {
    if (location === "") return noInput;
    const isOperators = operatorFiles.includes(location) && !locationsRead(spec).includes(location);
    const backend = storage.of(location, isOperators ? undefined : spec.folders);
    const source =
      opened.get(location) ??
      (await (isFolder
        ? backend.openFolderSource(location)
        : backend.openSource(location, { signal, onFailure, signature: signatureOf?.(location) })));
    opened.set(location, source);
    return source;
  }

  /** An earlier attempt may have replaced the input by a file with another extension, and died before it said so. */
  async function openReplacement(error: unknown): Promise<Source> {
    const made =
      spec.replace && hasCode(error, "INPUT_NOT_FOUND") && (await open(spec.output).catch(() => undefined));
    if (made && made.stats && (await shrunkFrom(made.path))?.(spec.input)) return made;
    throw error;
  }

  const located: Located[] = [];
  const outputs = outputsOf(spec);
  const ladders = outputs.filter(({ preset }) => preset === "hls").map((one) => recipeHere(one, presets));
  for (const output of outputs) {
    const { name, options, optional = false } = output;
    const drawn = soundDrawnBy(output, outputs);
    // The sound that it draws is edited already.
    const recipe = recipeHere(drawn ? { ...output, edit: undefined } : output, presets);
    const outputFor = await storage.of(output.output, spec.folders).resolveOutput(output.output);
    const input = await open(spec.input).catch(openReplacement);
    const sound = drawn && unlabelledKey(recipeHere(drawn, presets), drawn.options);
    const files: Source[] = [];
    let problem: Error | undefined;
    try {
      for (const { location, isFolder } of inputsOf(recipe)) files.push(await open(location, isFolder));
      for (const location of sound?.files ?? []) files.push(await open(location));
    } catch (error) {
      if (
        !spec.outputs ||
        !(error instanceof FleetError) ||
        !hasCode(error, "INPUT_NOT_FOUND", "INPUT_UNREADABLE")
      )
        throw error;
      problem = error;
    }
    const earlier = Object.hasOwn(results, name) ? results[name] : undefined;
    const key = recipeKey(
      asSeekable(recipe, ladders),
      options,
      files.map(({ location }) => location),
    );
    const unlabelled = unlabelledKey(recipe, options);
    const destination = outputFor({
      isFolder: extensionFor(recipe) === "",
      index: indexFor(recipe),
      sources: [input, ...files],
      recipe: sound ? drawnFrom(key, sound.recipe) : key,
      unlabelled: unlabelled && {
        recipe: unlabelled.recipe,
        sources: [input, ...unlabelled.files.flatMap((location) => opened.get(location) ?? [])],
      },
      overwrite: spec.overwrite,
      force: spec.force && !earlier,
      mayKeep: succeedsInput(output.preset),
      replaces: spec.replace,
      addedAt,
    });
    const conversion = {
      input: input.path,
      recipe: mapInputs(recipe, ({ location }) => opened.get(location)?.path),
    };
    located.push({
      name,
      isOptional: optional,
      conversion,
      sources: [input, ...files],
      destination,
      soundFrom: drawn?.name,
      earlier,
      problem,
    });
  }
  // A lone output is compared with its own files whenever its destination is looked at.
  if (outputs.length > 1 || inputsOf(spec).some(({ isFolder }) => isFolder)) await assertApart(storage, spec);
  return located;
}
