import type { ResolvedOptions } from "@ffleet/job";
import { openSource, time } from "../command/input.ts";
import type { OptionFile, Plan } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf, type PlanContext } from "../plan/streams.ts";
import type { AudioStream } from "../probe/facts.ts";
import { labelsFor } from "../text/language.ts";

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
  { source: { facts }, ledger, range }: PlanContext,
): AudioStream[] {
  const streams: AudioStream[] = [];
  for (const [n, { source, stream: own, hash, ...wish }] of dubs.entries()) {
    const delay = delayOf(own, source.facts);
    const whole = statedSeconds(own, source.facts) ?? 0;
    const seconds = Math.max(0, Math.min(whole, (facts.seconds ?? Infinity) - delay));
    const cut = [...(seconds < whole ? [`atrim=duration=${time(seconds)}`] : []), "atrim=start=0"];
    const stream: AudioStream = {
      ...own,
      ...labelsFor({ language: own.language, ...wish }),
      // The first index after the input's own is a still's.
      index: facts.streams.length + 1 + n,
      start: facts.start + delay,
      seconds,
      isDefault: false,
      roles: [],
      extent: undefined,
      option: `audio.${n}`,
      file: { source, hash, index: own.index, input: 1 + streams.length, cut },
    };
    if (statedSeconds(stream, facts, range) === 0) {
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
  return audio.flatMap(({ stream }) => stream.file ?? []).sort((a, b) => a.input - b.input);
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
