import { openSource } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import { soundSource } from "../command/tracks.ts";
import { limiterFilter } from "../loudness/limiter.ts";
import { delayOf } from "../plan/streams.ts";
import type { AudioStream } from "../probe/facts.ts";
import { mostDrift } from "../probe/survey.ts";
import { lastOf, type Open, type Read, readsOf, type Slice } from "./reads.ts";
import type { Span, TimelineSound, Voice } from "./timeline.ts";
import { between, endOf, lengthOf } from "./times.ts";

/** Long enough to take the click out of a cut, and too short to be heard as a fade. */
export const fadeSeconds = 0.005;

/** Decoders need the frames before the first that is kept. */
const runUp = 1;

/** In dB of full scale, for sums and for sound that is made louder. */
const ceiling = -1;

const layoutOf = ({ layout, channels }: AudioStream) =>
  layout && /^[\w.()]+$/.test(layout) ? layout : `${channels}c`;

/** A voice from `start` seconds on, in the form of the track `made`. */
function voiceChain({ source, stream, gain }: Voice, start: number, made: AudioStream, open: Open): string {
  const { facts } = source;
  // The clocks of these can start again midway, so their samples are counted instead.
  const isCounted = facts.joins !== undefined || facts.container === "ogg";
  const seek = isCounted ? 0 : start - runUp;
  // An MP4's header tells all that its sound needs, and the search for more would decode its first pictures.
  const header = facts.container === "mov" ? ["-nofind_stream_info"] : [];
  const input = open([
    ...header,
    ...shiftArguments(source, facts.start),
    "-noaccurate_seek",
    ...openSource(source, seek),
  ]);
  const samples = (seconds: number) => Math.round(seconds * stream.sampleRate);
  const delay = delayOf(stream, facts);
  const hidden = stream.isTrimmed && stream.seconds ? `:end_pts=${samples(delay + stream.seconds)}` : "";
  const conversion = [
    `${made.sampleRate}:osf=fltp:ochl=${layoutOf(made)}`,
    // Without it, a mix into fewer channels of floats is not scaled down, and clips.
    ...(made.channels < stream.channels ? ["rematrix_maxval=1"] : []),
    // Fills the time before a late start, and holes in the timestamps, with silence.
    `async=1:min_hard_comp=${mostDrift}:first_pts=${samples(start)}`,
  ];
  const chain = [
    `asettb=1/${stream.sampleRate}`,
    ...(isCounted ? [`asetpts=N+${samples(delay)}`] : []),
    `atrim=start_pts=${samples(start)}${hidden}`,
    `aresample=${conversion.join(":")}`,
    ...(gain === 0 ? [] : [`volume=${gain.toFixed(2)}dB`]),
  ];
  return soundSource(stream, input) + chain.join(",");
}

/** The sum of a read's voices, without an end, and timed by its samples. */
function readChain(
  [{ start, addition }]: Read<Span>,
  sound: TimelineSound,
  name: string,
  open: Open,
): string {
  const { stream, isLevelledLater } = sound;
  const voices = addition ? [addition.voice ?? []].flat() : sound.voices;
  const layout = layoutOf(stream);
  if (voices.length === 0) return `anullsrc=${layout}:${stream.sampleRate},aformat=fltp`;
  const labels = voices.map((_, n) => `[${name}v${n}]`);
  const mayOverload = !isLevelledLater && (voices.length > 1 || voices.some(({ gain }) => gain > 0));
  const summing = [
    // By default amix divides by the number of its inputs, which would halve each of two speakers.
    ...(voices.length > 1 ? [`amix=inputs=${voices.length}:normalize=0`] : []),
    "apad",
    ...(mayOverload ? [limiterFilter(ceiling, name, layout, stream.channels), "aformat=fltp"] : []),
    `asettb=1/${stream.sampleRate},asetpts=N`,
  ];
  const chains = voices.map((voice, n) => voiceChain(voice, start, stream, open) + labels[n]);
  return [...chains, labels.join("") + summing.join(",")].join(";");
}

/** A filter graph with one output, the sound of a slice. Its labels begin with `name`. */
export function soundGraph(
  all: Span[],
  sound: TimelineSound,
  slice: Slice,
  name: string,
  open: Open,
): string {
  const { sampleRate } = sound.stream;
  const samples = (seconds: number) => Math.round(seconds * sampleRate);
  // Each span's length follows from its place, so the roundings never add up.
  const lengthIn = (span: Span) => samples(endOf(span)) - samples(span.at);
  const spans = between(all, slice.from, slice.to).filter((span) => lengthIn(span) > 0);
  const inputSeconds = Math.max(...sound.voices.map(({ source }) => source.facts.seconds ?? 0));
  const labelOf = (span: Span) => `[${name}s${spans.indexOf(span)}]`;

  /** Takes a span, which begins at the read's sample `first`, with a fade at each end that is cut or joined. */
  function cutting(span: Span, first: number): string {
    const fade = Math.max(1, Math.min(samples(fadeSeconds), lengthIn(span) >> 1));
    const isStart = span.at <= slice.from && (span.start === 0 || slice.from > 0);
    const isEnd = endOf(span) >= lengthOf(all) && span.end >= inputSeconds && !span.addition;
    return [
      `atrim=start_pts=${first}`,
      ...(isStart ? [] : [`afade=in:${first}:${fade}`]),
      ...(isEnd ? [] : [`afade=out:${first + lengthIn(span) - fade}:${fade}`]),
    ].join(",");
  }

  const reads = readsOf(spans, { most: Math.ceil(16 / Math.max(1, sound.voices.length)), least: 10 });
  const graphs = reads.flatMap((read, n) => {
    const firstOf = ({ start }: Span) => samples(start - read[0].start);
    const afterOf = (span: Span) => firstOf(span) + lengthIn(span);
    // Each segment is a span and the gap before it. A filter that ended early would close all the others.
    const points = read.slice(0, -1).map(afterOf);
    const dividing = points.length > 0 ? `,asegment=samples=${points.join("|")}` : "";
    const labels = read.map((_, k) => `[${name}r${n}g${k}]`);
    const whole = `${readChain(read, sound, `${name}r${n}`, open)},atrim=end_sample=${afterOf(lastOf(read))}`;
    const cuts = read.map((span, k) => labels[k] + cutting(span, firstOf(span)) + labelOf(span));
    return [whole + dividing + labels.join(""), ...cuts];
  });
  const timing = `asettb=1/${sampleRate},asetpts=N+(${samples(slice.from + slice.shift)})`;
  return [...graphs, `${spans.map(labelOf).join("")}concat=n=${spans.length}:v=0:a=1,${timing}`].join(";");
}
