import { FleetError, inputsOf, type JobEdit } from "@ffleet/job";
import { Ledger } from "../plan/ledger.ts";
import type { Abilities, Source } from "../plan/plan.ts";
import { statedSeconds } from "../plan/range.ts";
import { chooseAudio, delayOf, isUsable, mainVideo, type PlanContext } from "../plan/streams.ts";
import { isStill, videoStreams } from "../probe/facts.ts";
import { fitSize } from "../video/geometry.ts";
import { factsOf } from "./facts.ts";
import { fitted, pictureOf } from "./footage.ts";
import { spansOf } from "./spans.ts";
import type { Span, Timeline } from "./timeline.ts";
import { gainFor, microphonesOf, mixedStreams, soundsOf } from "./voices.ts";

/** The options of an output that bear on its timeline. */
export interface TimelineWish {
  maxHeight?: number;
  heights?: number[];
  aspect?: unknown;
  leveler?: boolean;
  loudness?: number;
}

/** The paths of an edit's files, by their fields. */
export function filesOf(edit: JobEdit): Map<string, string> {
  const inputs = inputsOf({ preset: "", options: {}, edit });
  return new Map(inputs.map(({ option, location }) => [option.replace("edit.", ""), location]));
}

/** A file's sound often outlasts its picture by a packet or two, which would show as a held frame. */
function rangeOf({ facts }: Source): Pick<Span, "start" | "end"> {
  const [stream, seconds] = [mainVideo(videoStreams(facts)), facts.seconds ?? 0];
  const own = stream?.extent
    ? stream.extent.end - stream.extent.start
    : stream && statedSeconds(stream, facts);
  if (!stream || !own || seconds - own > 0.06) return { start: 0, end: seconds };
  return { start: delayOf(stream, facts), end: delayOf(stream, facts) + own };
}

/** Makes the timeline of an edit, whose locations are paths. The input's facts have those of the edit's files. */
export function edited(input: Source, edit: JobEdit, wish: TimelineWish, abilities: Abilities): Source {
  const paths = filesOf(edit);
  const contextOf = (source: Source) => ({ source, abilities, ledger: new Ledger(source.facts) });
  const context = contextOf(input);

  function fileIn(field: string): PlanContext {
    const facts = input.facts.edit?.files[field];
    if (facts?.seconds && !isStill(facts))
      return contextOf({ ...input, path: paths.get(field) ?? "", facts });
    throw new FleetError("NO_USABLE_STREAM", `edit.${field} has no length: expected a video or a sound`);
  }

  if (isStill(input.facts)) throw new FleetError("NO_USABLE_STREAM", "edit: the input is a still picture");
  const main = mainVideo(videoStreams(input.facts).filter((stream) => isUsable(stream, context)));
  // Tone mapping is dear, so the picture is made no larger than the output needs.
  const mostHeight = wish.aspect
    ? undefined
    : Math.min(wish.maxHeight ?? Infinity, Math.max(...(wish.heights ?? [Infinity])));
  const size = main && fitSize(main, mostHeight);
  const voices = microphonesOf(edit, context, fileIn, wish.leveler);
  // Whoever stops recording last ends an episode. A video ends with its picture.
  const recordings = [input, ...(main ? [] : voices.map(({ source }) => source))];
  const spans = spansOf(edit, Math.max(...recordings.map(({ facts }) => facts.seconds ?? 0)), (field) => {
    const file = fileIn(field);
    const [stream] = chooseAudio(file);
    const hasPicture = videoStreams(file.source.facts).length > 0;
    const addition = {
      field,
      hasPicture,
      footage: hasPicture && main && size ? fitted(file, main, size) : undefined,
      voice: stream && { source: file.source, stream, gain: gainFor(field, input) },
    };
    return { ...rangeOf(file.source), addition };
  });

  const sounds = soundsOf(spans, voices, context).map((sound) => ({
    ...sound,
    isLevelledLater: wish.loudness !== undefined,
  }));
  const timeline: Timeline = {
    input,
    spans,
    sounds,
    picture: main && size && pictureOf(spans, context, main, size),
  };
  return { ...input, facts: factsOf(timeline, mixedStreams(voices, input)), timeline };
}
