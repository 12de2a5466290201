import { type AudioFormat, formats } from "../audio/formats.ts";
import type { Ledger } from "../plan/ledger.ts";
import type { Tags } from "../probe/facts.ts";

/** The long texts among the tags. Each format keeps them in a place of its own, and ffmpeg does not move them there. */
export type Notes = Partial<Record<"comment" | "description" | "lyrics", string>>;

const kinds = ["comment", "description", "lyrics"] as const;

/** The names under which ffmpeg reads each. It adds the language of an ID3 frame, as in `lyrics-eng`. */
const readAs = {
  comment: /^comment(-[a-z]{3})?$/i,
  description: /^(description|tdes|podcastdesc)$/i,
  lyrics: /^(unsynced)?lyrics(-.*)?$/i,
};

/** Linux takes no longer argument. */
const mostBytes = 128_000;

/** The name under which ffmpeg writes a note where players look, if there is one. */
function writtenAs(kind: keyof Notes, format: AudioFormat, notes: Notes): string | undefined {
  // A description is also left to ffmpeg in an MP3, as players that are built on it look under its name.
  if (format === "mp3") return kind === "description" ? kind : undefined;
  if (format === "wav") return kind === "comment" ? kind : undefined;
  // ffmpeg writes a comment as DESCRIPTION in these, so the description takes the name that tag editors know.
  const isTaken = kind === "description" && notes.comment && formats[format].chapters === "comments";
  return isTaken ? "PODCASTDESC" : kind;
}

/** Whether a source's tag may need more than copying. */
export function isMovedNote(name: string, format: AudioFormat): boolean {
  return kinds.some((kind) => readAs[kind].test(name)) && (name !== "comment" || format === "mp3");
}

/** Where the source's notes go, or the job's in their place: the tags that ffmpeg changes, and those for ID3 frames. */
export function planNotes(own: Tags, given: Notes, format: AudioFormat, ledger: Ledger) {
  const namesOf = (kind: keyof Notes) =>
    Object.keys(own).filter((name) => own[name] && readAs[kind].test(name));
  const notes: Notes = {};
  for (const kind of kinds) {
    const text = given[kind] ?? own[namesOf(kind)[0] ?? ""];
    if (text) notes[kind] = text;
  }
  const changes: Tags = {};
  for (const kind of kinds) {
    const text = notes[kind] ?? "";
    const name = writtenAs(kind, format, notes);
    const copied = namesOf(kind).find((other) => other.toLowerCase() === name && own[other] === text);
    for (const other of namesOf(kind)) if (other !== copied) changes[other] = "";
    if (copied || !text) continue;
    const fits = Buffer.byteLength(text) < mostBytes;
    if (name && fits) {
      // Names are the same in any case, and the removal of the source's must not come after this.
      delete changes[name];
      changes[name] = text;
    } else if (format !== "mp3") {
      ledger.warn(
        "TAGS_DROPPED",
        `dropped the ${kind}: ${fits ? `${format} cannot hold it` : "it is over 128 kB"}`,
      );
    }
  }
  return { changes, id3Notes: format === "mp3" ? notes : {} };
}
