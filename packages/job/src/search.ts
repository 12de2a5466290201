import { outputsOf } from "./needs.ts";
import type { Job } from "./shown/job.ts";

type Named = Pick<Job, "input" | "output" | "preset" | "options" | "outputs">;

/** The last part of a location, as a person would write it. A URL's query is no part of it. */
export function fileName(location: string): string {
  const isEscaped = location.startsWith("https://");
  const path = isEscaped ? location.replace(/[?#].*/s, "") : location;
  const name = path.split(/[/\\]/).findLast(Boolean) ?? location;
  try {
    return isEscaped ? decodeURIComponent(name) : name;
  } catch {
    return name;
  }
}

/**
 * One spelling for every case, and for the decomposed accents of a Mac's names. Going through capitals makes "ß" into
 * "ss". Lower case alone would keep a Greek final sigma, and the dot of a Turkish capital I.
 */
function fold(text: string): string {
  const lower = text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase();
  return lower.replaceAll("ς", "σ").replaceAll("i\u0307", "i").normalize();
}

/** What a search looks for. A whole path stands for its file's name. */
export function searchTerm(search: string): string {
  return fold(fileName(search.trim()));
}

/** What a search looks in: the names of the input and the outputs, with slashes between them. */
export function searchedNames(job: Named): string {
  const locations = [job.input, ...outputsOf(job).map(({ output }) => output)];
  return [...new Set(locations.map((location) => fold(fileName(location))))].join("/");
}

/** A search finds a job by its whole id, or by part of the name of its input or an output, in any case. */
export function matchesSearch(job: Named & Pick<Job, "id">, search: string): boolean {
  const term = searchTerm(search);
  return job.id === term || searchedNames(job).includes(term);
}
