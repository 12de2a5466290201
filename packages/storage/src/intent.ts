import { sha256 } from "./contents.ts";
import type { Source } from "./source.ts";

/** Whatever decides an output besides its sources. */
export interface RecipeKey {
  /** A hash of the options as they were asked for, which no new option or default changes. */
  asked: string;
  /** A hash of the options with today's defaults filled in, by which a default that is spelt out is no change. */
  resolved: string;
  /** The recipe as JSON data, for the fingerprint. */
  terms: unknown;
  /** The same with the defaults of 0.1.0, whose receipts hold only a fingerprint. */
  legacyTerms: unknown;
}

/** What a job wants at its output. */
export interface Intent {
  location: string;
  /** From `Roots.resolveOutput`. */
  path: string;
  isFolder: boolean;
  /** The file by which a folder is opened, and which names its other files; `index.m3u8` unless set. */
  index?: string;
  /** The input, then any other file that goes into the output. */
  sources: [Source, ...Source[]];
  recipe: RecipeKey;
  /** The recipe and the sources without those that only label the output, if it can be labelled anew. */
  unlabelled?: { recipe: Pick<RecipeKey, "asked" | "resolved">; sources: Source[] };
  /** It may replace something else; with `own`, only what a receipt accounts for. */
  overwrite: boolean | "own";
  /** It replaces this very output too. */
  force?: boolean;
  /** The job may end by keeping its input as it is, which is then remembered. */
  mayKeep?: boolean;
  /** The output takes the place of the input, whose original is kept. */
  replaces?: boolean;
  /** When the job was added, in microseconds. */
  addedAt: number;
}

export function indexOf({ index = "index.m3u8" }: Pick<Intent, "index">): string {
  return index;
}

/** A hash of the recipe and of the sources' names, sizes and times. It needs no reading, and all hosts agree on it. */
export function fingerprintOf({ sources, recipe }: Intent, terms = recipe.terms): string {
  return sha256(JSON.stringify([sources.map(({ identity }) => identity), terms]));
}

/** As short as a receipt keeps it. */
export function hashTerms(terms: unknown): string {
  return sha256(JSON.stringify(terms)).slice(0, 32);
}
