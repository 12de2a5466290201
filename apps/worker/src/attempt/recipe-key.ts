import { inputsOf, type Recipe, withoutLabels } from "@ffleet/job";
import { type RecipeKey, sha256 } from "@ffleet/storage";

type Options = Record<string, unknown>;

const audio = { sampleRate: 48_000 };
const video = { codec: "h264", speed: "veryfast", copy: "auto" };

/** The defaults that the receipts of 0.1.0 have hashed. This is stored data: it never follows the presets. */
const firstDefaults: Record<string, Options | undefined> = {
  audio,
  podcast: { ...audio, loudness: -16, truePeak: -1, dualMono: false },
  web: { ...video, chunkSeconds: "auto" },
  hls: { ...video, heights: [1080, 720, 480, 360], progressive: false },
};

function sortedEntries(options: object): [string, unknown][] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** An output is the same one whichever encoder has made it. */
const withAnyEncoder = (options: object) => ({ ...options, hardware: undefined });

/** A further input counts by its contents, so only its place among the sources is hashed, and not its location. */
function hashOptions(preset: string, options: object, files: string[]): string {
  const json = JSON.stringify([preset, withAnyEncoder(options)], (_, value: unknown) => {
    if (typeof value === "string" && files.includes(value)) return { source: files.indexOf(value) };
    const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
    return isRecord ? Object.fromEntries(sortedEntries(value)) : value;
  });
  return sha256(json).slice(0, 32);
}

/**
 * What a receipt keeps of a recipe. `given` are the options as the request has them, and `files` are the locations
 * of the further inputs among them.
 */
export function recipeKey(recipe: Recipe, given: Options, files: string[]): RecipeKey {
  if (recipe.preset === "ffmpeg" && recipe.options.operator) {
    const { ownArgs, values } = recipe.options.operator;
    const more = [...sortedEntries(values), ...Object.keys(recipe.options.files)];
    const terms = ["operator", recipe.options.extension, ownArgs, ...more];
    const hash = sha256(JSON.stringify(terms)).slice(0, 32);
    return { asked: hash, resolved: hash, terms, legacyTerms: terms };
  }
  const { preset, options, edit } = recipe;
  const defaults = firstDefaults[preset] ?? {};
  const resolved = sortedEntries(withAnyEncoder(options)).filter(
    ([name]) => name !== "cover" && name !== "pictureFrom",
  );
  // The output's extension chooses the format.
  const chosen = resolved.filter(([name]) => given[name] !== undefined || name === "format");
  const termsOf = (options: Options) => [
    preset,
    sortedEntries({ ...options, ...Object.fromEntries(chosen), edit }),
  ];
  return {
    asked: hashOptions(preset, { ...given, edit }, files),
    resolved: hashOptions(preset, { ...options, edit }, files),
    terms: termsOf(Object.fromEntries(resolved.filter(([name]) => name in defaults))),
    legacyTerms: termsOf(defaults),
  };
}

/** As `recipeKey`, without the options that only label the output, and with the locations that the others read. */
export function unlabelledKey(recipe: Recipe, given: Options) {
  const [resolved, asked] = [withoutLabels(recipe), withoutLabels({ preset: recipe.preset, options: given })];
  if (!resolved || !asked) return undefined;
  const files = inputsOf(resolved).map(({ location }) => location);
  const hash = ({ options }: { options: object }) =>
    hashOptions(recipe.preset, { ...options, edit: recipe.edit }, files);
  return { recipe: { asked: hash(asked), resolved: hash(resolved) }, files };
}

/** The key of an output that is drawn from another one's sound, and so changes with that. */
export function drawnFrom(key: RecipeKey, sound: Pick<RecipeKey, "asked" | "resolved">): RecipeKey {
  const terms = [key.terms, sound.asked];
  const both = (spelling: "asked" | "resolved") => sha256(key[spelling] + sound[spelling]).slice(0, 32);
  return { asked: both("asked"), resolved: both("resolved"), terms, legacyTerms: terms };
}
