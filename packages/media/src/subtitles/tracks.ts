import type { SubtitleFile } from "@ffleet/job";
import { iso6392BTo1 } from "iso-639-2/2b-to-1.js";
import { rangeSeconds, showSeconds } from "../plan/range.ts";
import type { Context } from "../plan/streams.ts";
import type { Cue, CueTrack } from "./cue.ts";

/** A file of the `subtitles` option, once it is read. */
export interface ReadSubtitles extends Pick<SubtitleFile, "language" | "label"> {
  cues: Cue[];
}

/** The part of each cue that lies in the output, on the output's clock. One that outlasted it would lengthen an MP4. */
export function cuesIn(cues: Cue[], { source, range }: Pick<Context, "source" | "range">): Cue[] {
  const seconds = rangeSeconds(source.facts, range) ?? Infinity;
  const moved = (time: number) =>
    Math.round(1000 * Math.min(Math.max(time - (range?.start ?? 0), 0), seconds)) / 1000;
  return cues
    .map((cue) => ({ ...cue, start: moved(cue.start), end: moved(cue.end) }))
    .filter(({ start, end }) => end > start);
}

/** MP4 has three letters for a language, and HLS a tag such as `pt-BR`. */
function languageOf(code: string): Pick<CueTrack, "language" | "languageTag"> & { name?: string } {
  const [given = "", ...rest] = code.split("-");
  const short = new Intl.Locale(given).language ?? given;
  const languageTag = [short, ...rest].join("-");
  const language =
    given.length === 3
      ? given.toLowerCase()
      : Object.keys(iso6392BTo1).find((long) => iso6392BTo1[long] === short);
  return { language, languageTag, name: ownName(languageTag) };
}

function ownName(tag: string): string {
  try {
    return new Intl.DisplayNames([tag, "en"], { type: "language" }).of(tag) ?? tag;
  } catch {
    // Its later parts are no script, region or variant.
    return tag;
  }
}

/** A track for each file that has something to show in the output. */
export function tracksFromFiles(files: ReadSubtitles[] | undefined, context: Context): CueTrack[] {
  const { ledger, source, range } = context;
  const end = source.facts.seconds ?? Infinity;
  return (files ?? []).flatMap((file, n) => {
    const option = `subtitles.${n}`;
    const cues = cuesIn(file.cues, context);
    const late = file.cues.filter(({ start }) => start >= end).length;
    if (late > 0) {
      ledger.warn(
        "CUES_DROPPED",
        `dropped ${late} cues of ${option}: they begin after the input's end at ${showSeconds(end)}`,
      );
    }
    if (cues.length === 0) {
      ledger.warn(
        "STREAM_DROPPED",
        `dropped ${option}: it has no cues${range ? " in the range" : " to show"}`,
      );
      return [];
    }
    ledger.add(`${option}: ${cues.length} cues, added as a track`);
    const { name, ...language } = file.language ? languageOf(file.language) : {};
    const title = file.label ?? name;
    return {
      kind: "subtitle",
      name: `subtitles${source.facts.streams.length + n}`,
      ...language,
      tags: { ...(title && { title }) },
      isDefault: false,
      isForced: false,
      cues,
    };
  });
}
