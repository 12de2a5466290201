import { FleetError, type JobEdit } from "@ffleet/job";
import { isMeasurable } from "../loudness/meter.ts";
import type { Source } from "../plan/plan.ts";
import { chooseAudio, isUsable, type PlanContext } from "../plan/streams.ts";
import { type AudioStream, audioStreams } from "../probe/facts.ts";
import { editedSound } from "./facts.ts";
import type { Span, TimelineSound, Voice } from "./timeline.ts";
import { lengthOf } from "./times.ts";

/** Under this name, and those of `voiceName`, the facts of an edit have the loudness of each sound. */
export const inputName = "input";

export const voiceName = (n: number) => `voice.${n}`;

/** In dB. A microphone that needs more holds only the room. */
const mostLevelling = 30;

/** In dB: what brings a sound to the loudness of the input. */
export function gainFor(name: string, { facts }: Source, most = Infinity): number {
  const [target, own] = [inputName, name].map((key) => facts.edit?.loudness[key]);
  const isKnown = (loudness?: number): loudness is number =>
    loudness !== undefined && isMeasurable({ loudness });
  return isKnown(target) && isKnown(own) ? Math.min(target - own, most) : 0;
}

const usableSounds = (context: PlanContext) =>
  audioStreams(context.source.facts).filter((stream) => isUsable(stream, context));

/** What an edit sums, which is nothing without `mix`. `fileIn` gives the file in one of its fields. */
export function microphonesOf(
  { mix }: JobEdit,
  context: PlanContext,
  fileIn: (field: string) => PlanContext,
  hasLeveler = false,
): Voice[] {
  if (!mix) return [];
  const { source: input } = context;
  const own = mix === "tracks" ? usableSounds(context) : chooseAudio(context).slice(0, 1);
  const further = (mix === "tracks" ? [] : mix).map((_, n) => {
    const file = fileIn(`mix.${n}`);
    const [stream] = chooseAudio(file);
    if (!stream) throw new FleetError("NO_USABLE_STREAM", `edit.mix.${n} has no audio`);
    return { source: file.source, stream };
  });
  return [...own.map((stream) => ({ source: input, stream })), ...further].map((voice, n) => ({
    ...voice,
    gain: hasLeveler ? gainFor(voiceName(n), input, mostLevelling) : 0,
  }));
}

/** The indexes of the input's streams that are among the microphones. */
export function mixedStreams(microphones: Voice[], input: Source): number[] {
  return microphones.flatMap(({ source, stream }) =>
    source === input ? (stream.parts ?? stream.index) : [],
  );
}

/** The sum of some voices, in a form that loses nothing of any, up to stereo. */
function sumOf(voices: Voice[], main: AudioStream): AudioStream {
  const streams = voices.map(({ stream }) => stream);
  const channels = Math.max(main.channels, ...streams.map(({ channels }) => Math.min(channels, 2)));
  const sampleRate = Math.max(...streams.map(({ sampleRate }) => sampleRate));
  return { ...main, sampleRate, channels, layout: channels === main.channels ? main.layout : "stereo" };
}

/** The tracks of a timeline: the sum of its microphones, and each other track of the input. */
export function soundsOf(spans: Span[], microphones: Voice[], context: PlanContext): TimelineSound[] {
  const { source } = context;
  const sound = (stream: AudioStream, voices: Voice[]) => ({
    stream: editedSound(stream, lengthOf(spans)),
    voices,
  });
  const mixed = mixedStreams(microphones, source);
  const others = usableSounds(context)
    .filter(({ index }) => !mixed.includes(index))
    .map((stream) => sound(stream, [{ source, stream, gain: 0 }]));
  const index = mixed[0] ?? source.facts.streams.length;
  const [first] = microphones;
  if (first) return [sound({ ...sumOf(microphones, first.stream), index }, microphones), ...others];
  // An input without sound gets a track for that of its additions.
  const added = spans.find(({ addition }) => addition?.voice)?.addition?.voice;
  return added && others.length === 0 ? [sound({ ...added.stream, index }, [])] : others;
}
