import type { ResolvedOptions } from "@ffleet/job";
import { openSource, time } from "../command/input.ts";
import type { OptionFile, Plan } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf, type PlanContext } from "../plan/streams.ts";
import type { AudioStream } from "../probe/facts.ts";
import { labelsFor } from "../text/language.ts";
import { editedSound } from "../timeline/facts.ts";
import { fileOf } from "../timeline/timeline.ts";

/** A file of the `audio` option, once it is probed. */
export interface ReadDub
  extends OptionFile,
    Omit<NonNullable<ResolvedOptions<"web">["audio"]>[number], "file"> {
  stream: AudioStream;
}

/** Recordings of one length often differ by this much, and it is silence. */
const harmlessOverhang = 1;

/** Each file's sound as a further stream of the input: it begins when the input does, and ends no later. */
export function dubStreams(
  dubs: ReadDub[] = [],
  { source: input, ledger, range }: PlanContext,
): AudioStream[] {
  const { facts } = fileOf(input);
  const streams: AudioStream[] = [];
  for (const [n, { source, stream: own, hash, ...wish }] of dubs.entries()) {
    const delay = delayOf(own, source.facts);
    const whole = statedSeconds(own, source.facts) ?? 0;
    const seconds = Math.max(0, Math.min(whole, (facts.seconds ?? Infinity) - delay));
    const cut = [...(seconds < whole ? [`atrim=duration=${time(seconds)}`] : []), "atrim=start=0"];
    // The first index after the input's own is a still's.
    const index = input.facts.streams.reduce((most, { index }) => Math.max(most, index), 0) + 2 + n;
    const placed = input.timeline
      ? {
          ...editedSound(own, input.facts.seconds ?? 0),
          file: { source, hash, index, input: 0, cut: [], voice: { source, stream: own, gain: 0 } },
        }
      : {
          ...own,
          start: facts.start + delay,
          seconds,
          file: { source, hash, index: own.index, input: 1 + streams.length, cut },
        };
    const stream: AudioStream = {
      ...placed,
      ...labelsFor({ language: own.language, ...wish }),
      index,
      isDefault: false,
      roles: [],
      extent: undefined,
      option: `audio.${n}`,
    };
    if (statedSeconds(stream, input.facts, range) === 0) {
      ledger.drop(stream, "it has nothing in the part of the input that is kept");
      continue;
    }
    if (whole - seconds > harmlessOverhang) {
      const lengths = `${showSeconds(delay + whole)}, and was cut at the input's end at ${showSeconds(delay + seconds)}`;
      ledger.warn("RANGE_SHORTENED", `audio.${n} lasts ${lengths}`);
    }
    streams.push(stream);
  }
  return streams;
}

/** The further files that a plan's sound comes from, in the order of their inputs. */
export function dubsOf({ audio }: Pick<Plan, "audio">) {
  return audio
    .flatMap(({ stream }) => (stream.file?.input ? stream.file : []))
    .sort((a, b) => a.input - b.input);
}

/**
 * Opens those files, which a command does directly after the source. `origin` is the time on the source's clock that
 * is 0 for the filters. They are read from their starts, as a seek in many a sound file is not exact.
 */
export function dubInputs(
  plan: Pick<Plan, "audio" | "source">,
  origin: number,
  keepsTimes: boolean,
): string[][] {
  return dubsOf(plan).map(({ source }) => {
    const shift = plan.source.facts.start - origin - (keepsTimes ? source.facts.start : 0);
    return ["-threads", "1", "-itsoffset", time(shift), ...openSource(source)];
  });
}
