import { type Labelled, roleNames } from "@ffleet/transcode";
import { iso6392BTo1 } from "iso-639-2/2b-to-1.js";
import type { Track } from "../types.ts";

const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** The tag of the language that a word means: `fr` for "fr", "fre", "fra" and "French". */
export function languageIn(word: string): string | undefined {
  if (/^[a-z]{2,3}(?:[-_][a-z]{2}|[-_][a-z]{4})?$/i.test(word)) {
    const tag = new Intl.Locale(word.replace("_", "-")).baseName;
    return tag !== "und" && names.of(tag) ? tag : undefined;
  }
  return Object.values(iso6392BTo1).find((code) => names.of(code)?.toLowerCase() === word.toLowerCase());
}

/** What a player's menu calls each of a video's tracks of one kind. No two are called the same. */
export function labelTracks(tracks: Labelled[]): Track[] {
  const labelled = tracks.map(({ kind, language: code, languageTag, tags, isForced, roles = [] }) => {
    const language = languageTag ?? (code && languageIn(code));
    const spoken = language && names.of(language);
    // An MP4 keeps a track's title as its handler's name, which is otherwise the muxer's boilerplate.
    const handler = /handler|media|produced|gpac|bento/i.test(tags.handler_name ?? "")
      ? ""
      : tags.handler_name;
    const title =
      (tags.title ?? handler) ||
      [isForced ? "forced" : [], roles.map((role) => roleNames[role])].flat().join(", ");
    const full = spoken && title && !title.includes(spoken) ? `${spoken} (${title})` : title || spoken;
    const label = (full || (kind === "audio" ? "Sound" : "Subtitles"))
      .replace(/["\p{Cc}]/gu, " ")
      .slice(0, 90);
    return { label, language };
  });
  return labelled.map((track, n) =>
    labelled.findIndex(({ label }) => label === track.label) < n
      ? { ...track, label: `${track.label} ${n + 1}` }
      : track,
  );
}
