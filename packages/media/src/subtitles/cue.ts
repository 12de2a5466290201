import type { Stream } from "../probe/facts.ts";
import type { CueList } from "./cue-list.ts";

/** Text that is shown for a time. */
export interface Cue {
  /** In seconds. */
  start: number;
  end: number;
  /** As WebVTT has it: `<i>`, `<b>` and `<u>` are styles, and other such characters are escaped. */
  text: string;
  /** WebVTT's placement, such as `line:0`. */
  settings?: string;
}

/** A subtitle track whose text is known. Its cues are in order, on the output's clock. */
export interface CueTrack extends Labelled {
  /** What its files are named after. */
  name: string;
  cues: CueList;
  /** The source's stream that it was read from, and at how many of that stream's times nothing is to be shown. */
  origin?: { stream: Stream; hidden: number };
  /** It is to be drawn on the picture. `ass` is its file, on the input's clock, if that has styles of its own. */
  burn?: { hash: string; ass?: string };
}

/** What a player's menu says of a track. */
export interface Labelled
  extends Pick<Stream, "kind" | "language" | "tags" | "isDefault" | "isForced" | "roles"> {
  /** The language with its script and region, such as `pt-BR`, where those are known. */
  languageTag?: string;
}

/** A stream's cues lie all over its file, so they are read only when the output is written. */
export type SubtitleTrack = Stream | CueTrack;

export function hasCues(track: SubtitleTrack): track is CueTrack {
  return "cues" in track;
}

export function isEmbedded(track: SubtitleTrack): track is Stream {
  return !hasCues(track);
}

/** The source's stream that a track comes from, if any. */
export function streamOf(track: SubtitleTrack): Stream | undefined {
  return hasCues(track) ? track.origin?.stream : track;
}
