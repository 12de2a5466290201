import type { SubtitleFile } from "@ffleet/job";
import { showSeconds } from "../plan/range.ts";
import type { PlanContext } from "../plan/streams.ts";
import { type Decoded, encodingWarnings } from "../text/decode.ts";
import { labelsFor } from "../text/language.ts";
import { fileOf } from "../timeline/timeline.ts";
import { keptParts, whenPlayed } from "../timeline/times.ts";
import { type CueTrack, hasCues, type SubtitleTrack } from "./cue.ts";
import type { Retiming } from "./cue-list.ts";
import type { ReadCues } from "./read-cues.ts";

/** What a subtitle file holds. */
export interface FileCues extends ReadCues, Pick<Decoded, "guessed"> {
  /** Tells its text from any other. */
  hash: string;
  /** The text of an ASS file. */
  ass?: string;
}

/** A file of the `subtitles` option, once it is read. */
export interface ReadSubtitles extends FileCues, Pick<SubtitleFile, "language" | "label" | "burn"> {}

/** From a cue's times in the input to those in the output. A cue that outlasted the output would lengthen an MP4. */
export function onOutputClock(context: Pick<PlanContext, "source" | "range">): Retiming {
  const parts = keptParts(context);
  return (start, end) => whenPlayed(parts, start, end);
}

/** A track for each file that has something to show in the output. */
export function tracksFromFiles(files: ReadSubtitles[] | undefined, context: PlanContext): CueTrack[] {
  const { ledger, source, range } = context;
  const end = fileOf(source).facts.seconds ?? Infinity;
  return (files ?? []).flatMap((file, n) => {
    const option = `subtitles.${n}`;
    const cues = file.cues.retimed(onOutputClock(context));
    ledger.warnAll(encodingWarnings(option, file));
    if (file.skipped) {
      const { count, first } = file.skipped;
      ledger.warn("CUES_DROPPED", `dropped ${count} cues of ${option} that cannot be read: ${first}`);
    }
    const late = file.cues.starts.filter((start) => start >= end).length;
    if (late > 0) {
      ledger.warn(
        "CUES_DROPPED",
        `dropped ${late} cues of ${option}: they begin after the input's end at ${showSeconds(end)}`,
      );
    }
    if (cues.length === 0) {
      ledger.warn(
        "STREAM_DROPPED",
        `dropped ${option}: it has no cues${range || source.timeline ? " in the range" : " to show"}`,
      );
      return [];
    }
    ledger.add(`${option}: ${cues.length} cues, ${file.burn ? "drawn on the picture" : "added as a track"}`);
    return {
      kind: "subtitle",
      name: `subtitles${source.facts.streams.length + n}`,
      ...labelsFor(file),
      isDefault: false,
      isForced: false,
      cues,
      ...(file.burn && { burn: { hash: file.hash, ass: file.ass } }),
    };
  });
}

/** The bytes that ffmpeg takes to write these into an MP4, for which it holds all their cues. */
export function cueMemory(tracks: SubtitleTrack[]): number {
  return tracks.filter(hasCues).reduce((sum, { cues }) => sum + 500 * cues.length + 3 * cues.characters, 0);
}
