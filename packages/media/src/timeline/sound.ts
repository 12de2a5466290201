import { openSource } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import { soundSource } from "../command/tracks.ts";
import { limiterFilter } from "../loudness/limiter.ts";
import { delayOf } from "../plan/streams.ts";
import type { AudioStream } from "../probe/facts.ts";
import { jumpBounds } from "../probe/packets.ts";
import { mostDrift } from "../probe/survey.ts";
import { mixSpans } from "./mixer.ts";
import { type Open, type Read, readsOf, type Slice } from "./reads.ts";
import type { Span, TimelineSound, Voice } from "./timeline.ts";
import { between, endOf, lengthOf } from "./times.ts";

/** Decoders need the frames before the first that is kept. */
const runUp = 1;

/** In dB of full scale, for sums and for sound that is made louder. */
const ceiling = -1;

const step = "PTS-PREV_INPTS";

/** ffmpeg closes the jumps of a clock by itself, but not under -copyts. */
const closingJumps = `asetpts='if(N,PREV_OUTPTS+if(between((${step})*TB,${jumpBounds.join()}),${step},NB_SAMPLES),PTS)'`;

const layoutOf = ({ layout, channels }: AudioStream) =>
  layout && /^[\w.()]+$/.test(layout) ? layout : `${channels}c`;

/** A voice from `start` seconds on, in the form of the track `made`. */
function voiceChain({ source, stream, gain }: Voice, start: number, made: AudioStream, open: Open): string {
  const { facts } = source;
  // The clocks of these can start again midway, so their samples are counted instead.
  const isCounted = facts.joins !== undefined || facts.container === "ogg";
  const seek = isCounted || facts.hasJumps ? 0 : start - runUp;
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
    ...(facts.hasJumps ? [closingJumps] : []),
    `atrim=start_pts=${samples(start)}${hidden}`,
    `aresample=${conversion.join(":")}`,
    ...(gain === 0 ? [] : [`volume=${gain.toFixed(2)}dB`]),
  ];
  return soundSource(stream, input) + chain.join(",");
}

/** The sum of a read's voices, without an end. */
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
  const hasSamples = (span: Span) => Math.round(endOf(span) * sampleRate) > Math.round(span.at * sampleRate);
  const spans = between(all, slice.from, slice.to).filter(hasSamples);
  const [first, last] = [spans[0], spans.at(-1)];
  const inputSeconds = Math.max(...sound.voices.map(({ source }) => source.facts.seconds ?? 0));
  const isInputsEnd = last && endOf(last) >= lengthOf(all) && last.end >= inputSeconds && !last.addition;
  return mixSpans(readsOf(spans, { most: Math.ceil(16 / Math.max(1, sound.voices.length)), least: 10 }), {
    name,
    sampleRate,
    soundOf: (read, name) => readChain(read, sound, name, open),
    fades: { in: first?.start !== 0 && slice.from === 0, out: !isInputsEnd },
    origin: slice.from + slice.shift,
  });
}
