import { FleetError, inputsOf, type JobEdit, type Recipe } from "@ffleet/job";
import { Ledger } from "../plan/ledger.ts";
import type { Abilities, Range, Source } from "../plan/plan.ts";
import { statedSeconds } from "../plan/range.ts";
import { chooseAudio, delayOf, isUsable, mainVideo, type PlanContext } from "../plan/streams.ts";
import { audioStreams, isStill, videoStreams } from "../probe/facts.ts";
import { fitSize } from "../video/geometry.ts";
import { factsOf } from "./facts.ts";
import { fitted, pictureOf } from "./footage.ts";
import { spansOf } from "./spans.ts";
import type { Span, Timeline } from "./timeline.ts";
import { gainFor, microphonesOf, mixedStreams, soundsOf } from "./voices.ts";

/** The options of an output that bear on its timeline. */
interface TimelineWish extends Partial<Range> {
  maxHeight?: number;
  heights?: number[];
  aspect?: unknown;
  leveler?: boolean;
  loudness?: number;
  /** Only the presets that measure their sound have these, and they always have the first. */
  trimSilence?: boolean;
  intro?: string;
  outro?: string;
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
function edited(input: Source, edit: JobEdit, wish: TimelineWish, abilities: Abilities): Source {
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
  const ends: Timeline["ends"] = {};
  // A range counts in the edited result, ends and all.
  const takesEnds = wish.trimSilence !== undefined && wish.start === undefined && wish.duration === undefined;
  for (const end of ["intro", "outro"] as const) {
    const file = takesEnds && edit[end] !== undefined && wish[end] === undefined && fileIn(end).source;
    if (file && audioStreams(file.facts).length > 0) ends[end] = file;
  }
  const rest = {
    ...edit,
    intro: ends.intro ? undefined : edit.intro,
    outro: ends.outro ? undefined : edit.outro,
  };
  // Whoever stops recording last ends an episode. A video ends with its picture.
  const recordings = [input, ...(main ? [] : voices.map(({ source }) => source))];
  const spans = spansOf(rest, Math.max(...recordings.map(({ facts }) => facts.seconds ?? 0)), (field) => {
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
    ends,
    picture: main && size && pictureOf(spans, context, main, size),
  };
  return { ...input, facts: factsOf(timeline, mixedStreams(voices, input)), timeline };
}

/** What a recipe is planned from: the input itself, or the timeline that its edit makes of that. */
export function sourceFor({ edit, options }: Recipe, input: Source, abilities: Abilities): Source {
  if (!edit) return input;
  return edited({ ...input, isPipelined: abilities.isPipelined }, edit, options as TimelineWish, abilities);
}
