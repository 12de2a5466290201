import { FleetError, inputsOf, type JobEdit } from "@ffleet/job";
import { isMeasurable } from "../loudness/meter.ts";
import { Ledger } from "../plan/ledger.ts";
import type { Abilities, Size, Source } from "../plan/plan.ts";
import { statedSeconds } from "../plan/range.ts";
import {
  chooseAudio,
  delayOf,
  isUsable,
  mainVideo,
  type PlanContext,
  requireVideo,
} from "../plan/streams.ts";
import { type AudioStream, audioStreams, isStill, type VideoStream, videoStreams } from "../probe/facts.ts";
import { pictureFilters, scalerMatrix } from "../video/filters.ts";
import { displaySize, fitSize } from "../video/geometry.ts";
import { editedPicture, editedSound, factsOf, madeColour, rateOf } from "./facts.ts";
import { framedSpans } from "./picture.ts";
import { spansOf } from "./spans.ts";
import type { Footage, Span, Timeline, TimelinePicture, TimelineSound, Voice } from "./timeline.ts";
import { lengthOf } from "./times.ts";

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

/** Under this name, and those of `voiceName`, the facts of an edit have the loudness of each sound. */
export const inputName = "input";

export const voiceName = (n: number) => `voice.${n}`;

/** In dB. A microphone that needs more holds only the room. */
const mostLevelling = 30;

function gainFor(name: string, { facts }: Source, most = Infinity): number {
  const [target, own] = [inputName, name].map((key) => facts.edit?.loudness[key]);
  const isKnown = (loudness?: number): loudness is number =>
    loudness !== undefined && isMeasurable({ loudness });
  return isKnown(target) && isKnown(own) ? Math.min(target - own, most) : 0;
}

/** The largest size inside a frame that has a picture's shape. One that is nearly the frame's fills it. */
function sizeInside(stream: VideoStream, frame: Size): Size {
  const shown = displaySize(stream);
  const scale = Math.min(frame.width / shown.width, frame.height / shown.height);
  const side = (own: number, full: number) =>
    own * scale > 0.98 * full ? full : Math.max(2, 2 * Math.round((own * scale) / 2));
  return { width: side(shown.width, frame.width), height: side(shown.height, frame.height) };
}

function fitted(context: PlanContext, main: VideoStream, frame: Size): Footage {
  const { source, abilities } = context;
  const stream = requireVideo(context);
  const [from, to] = [stream, main].map(scalerMatrix);
  const filters = [
    ...pictureFilters(stream, sizeInside(stream, frame), abilities),
    // The scaler would go by way of RGB, at several times the cost.
    ...(from === to ? [] : [`colormatrix=${from}:${to}`]),
    `pad=${frame.width}:${frame.height}:-1:-1`,
    "sidedata=mode=delete",
  ];
  return { source, stream, filters };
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

/** The sum of some voices, in a form that loses nothing of any, up to stereo. */
function sumOf(voices: Voice[], main: AudioStream): AudioStream {
  const streams = voices.map(({ stream }) => stream);
  const channels = Math.max(main.channels, ...streams.map(({ channels }) => Math.min(channels, 2)));
  const sampleRate = Math.max(...streams.map(({ sampleRate }) => sampleRate));
  return { ...main, sampleRate, channels, layout: channels === main.channels ? main.layout : "stereo" };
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

  function microphones(): Omit<Voice, "gain">[] {
    const own = edit.mix === "tracks" ? usableSounds : chooseAudio(context).slice(0, 1);
    const further = (Array.isArray(edit.mix) ? edit.mix : []).map((_, n) => {
      const file = fileIn(`mix.${n}`);
      const [stream] = chooseAudio(file);
      if (!stream) throw new FleetError("NO_USABLE_STREAM", `edit.mix.${n} has no audio`);
      return { source: file.source, stream };
    });
    return [...own.map((stream) => ({ source: input, stream })), ...further];
  }

  if (isStill(input.facts)) throw new FleetError("NO_USABLE_STREAM", "edit: the input is a still picture");
  const usableSounds = audioStreams(input.facts).filter((stream) => isUsable(stream, context));
  const main = mainVideo(videoStreams(input.facts).filter((stream) => isUsable(stream, context)));
  // Tone mapping is dear, so the picture is made no larger than the output needs.
  const mostHeight = wish.aspect
    ? undefined
    : Math.min(wish.maxHeight ?? Infinity, Math.max(...(wish.heights ?? [Infinity])));
  const size = main && fitSize(main, mostHeight);
  const voices = (edit.mix ? microphones() : []).map((voice, n) => ({
    ...voice,
    gain: wish.leveler ? gainFor(voiceName(n), input, mostLevelling) : 0,
  }));
  // Whoever stops recording last ends an episode. A video ends with its picture.
  const recordings = [input, ...(main ? [] : voices.map(({ source }) => source))];
  const spans = spansOf(edit, Math.max(...recordings.map(({ facts }) => facts.seconds ?? 0)), (field) => {
    const file = fileIn(field);
    const [stream] = chooseAudio(file);
    const hasPicture = main && size && videoStreams(file.source.facts).length > 0;
    const addition = {
      field,
      footage: hasPicture ? fitted(file, main, size) : undefined,
      voice: stream && { source: file.source, stream, gain: gainFor(field, input) },
    };
    return { ...rangeOf(file.source), addition };
  });

  const sound = (stream: AudioStream, voices: Voice[]): TimelineSound => ({
    stream: editedSound(stream, lengthOf(spans)),
    voices,
    isLevelledLater: wish.loudness !== undefined,
  });
  const mixed = voices.flatMap(({ source, stream }) =>
    source === input ? (stream.parts ?? stream.index) : [],
  );
  const unmixed = usableSounds.filter(({ index }) => !mixed.includes(index));
  // An input without sound gets a track for that of its microphones or its additions.
  const first = (voices[0] ?? spans.find(({ addition }) => addition?.voice)?.addition?.voice)?.stream;
  const index = mixed[0] ?? input.facts.streams.length;
  const hasSum = first && (voices.length > 0 || unmixed.length === 0);
  const sounds = [
    ...(hasSum ? [sound({ ...(voices.length > 0 ? sumOf(voices, first) : first), index }, voices)] : []),
    ...unmixed.map((stream) => sound(stream, [{ source: input, stream, gain: 0 }])),
  ];
  const timeline: Timeline = { input, spans, sounds };
  if (main && size)
    timeline.picture = pictureOf(
      spans,
      { source: input, stream: main, filters: pictureFilters(main, size, abilities) },
      size,
    );
  return { ...input, facts: factsOf(timeline, mixed), timeline };
}

function pictureOf(spans: Span[], footage: Footage, size: Size): TimelinePicture {
  const rate = rateOf(footage.stream);
  const frames = framedSpans(spans, { rate, footage }).at(-1)?.to ?? 1;
  const { matrix, primaries = "unknown", transfer = "unknown" } = madeColour(footage.stream);
  const tagging = `setparams=range=tv:colorspace=${matrix}:color_primaries=${primaries}:color_trc=${transfer}`;
  return { stream: editedPicture(footage.stream, size, frames), rate, footage, tagging };
}
