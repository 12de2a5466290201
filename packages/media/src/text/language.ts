import { iso6392BTo1 } from "iso-639-2/2b-to-1.js";
import type { Labelled } from "../subtitles/cue.ts";

/** What a language calls itself, such as "Deutsch" for `de` and `ger`. One that is not known keeps its code. */
export function languageName(tag: string): string {
  try {
    return new Intl.DisplayNames([tag, "en"], { type: "language" }).of(tag) ?? tag;
  } catch {
    // Its later parts are no script, region or variant.
    return tag;
  }
}

/** MP4 has three letters for a language, and HLS a tag such as `pt-BR`. */
function languageOf(code: string): Pick<Labelled, "language" | "languageTag"> & { name?: string } {
  const [given = "", ...rest] = code.split("-");
  const short = new Intl.Locale(given).language ?? given;
  const languageTag = [short, ...rest].join("-");
  const language =
    given.length === 3
      ? given.toLowerCase()
      : Object.keys(iso6392BTo1).find((long) => iso6392BTo1[long] === short);
  return { language, languageTag, name: languageName(languageTag) };
}

/** What a player's menu says of a track that a job adds. */
export function labelsFor(given: {
  language?: string;
  label?: string;
}): Pick<Labelled, "language" | "languageTag" | "tags"> {
  const { name, ...language } = given.language ? languageOf(given.language) : {};
  const title = given.label ?? name;
  return { ...language, tags: { ...(title && { title }) } };
}
