import type { KeptPart } from "@ffleet/job";
import { lastOf, type Read } from "./reads.ts";
import { endOf } from "./times.ts";

/** Long enough to take the click out of a cut, and too short to be heard as a fade. */
const fadeSeconds = 0.005;

interface Mix<S extends KeptPart> {
  /** The graph's labels begin with it. */
  name: string;
  sampleRate: number;
  /** The graph that makes a read's sound in floats at that rate, from the start of its first span on. */
  soundOf: (read: Read<S>, name: string) => string;
  /** Whether the first span fades in, and the last out. Every other end of a span does. */
  fades: { in: boolean; out: boolean };
  /** The time of the first sample. */
  origin?: number;
}

/** A filter graph with one output, in which spans are cut at their samples, faded, and laid end to end. */
export function mixSpans<S extends KeptPart>(
  reads: Read<S>[],
  { name, sampleRate, soundOf, fades, origin = 0 }: Mix<S>,
): string {
  const samples = (seconds: number) => Math.round(seconds * sampleRate);
  // Each span's length follows from its place, so the roundings never add up.
  const lengthIn = (span: S) => samples(endOf(span)) - samples(span.at);
  const countingFrom = (sample: number) => `asettb=1/${sampleRate},asetpts=N+(${sample})`;
  const spans: S[] = reads.flatMap((read) => read);
  const labelOf = (span: S) => `[${name}s${spans.indexOf(span)}]`;

  /** Takes a span, which begins at the read's sample `first`. */
  function cutting(span: S, first: number): string {
    const fade = Math.max(1, Math.min(samples(fadeSeconds), lengthIn(span) >> 1));
    return [
      `atrim=start_pts=${first}`,
      ...(fades.in || span !== spans[0] ? [`afade=in:${first}:${fade}`] : []),
      ...(fades.out || span !== spans.at(-1) ? [`afade=out:${first + lengthIn(span) - fade}:${fade}`] : []),
    ].join(",");
  }

  const graphs = reads.flatMap((read, n) => {
    const firstOf = ({ start }: S) => samples(start - read[0].start);
    const afterOf = (span: S) => firstOf(span) + lengthIn(span);
    // Each segment is a span and the gap before it. A filter that ended early would close all the others.
    const points = read.slice(0, -1).map(afterOf);
    const dividing = points.length > 0 ? `,asegment=samples=${points.join("|")}` : "";
    const labels = read.map((_, k) => `[${name}r${n}g${k}]`);
    const whole = `${soundOf(read, `${name}r${n}`)},${countingFrom(0)},atrim=end_sample=${afterOf(lastOf(read))}`;
    const cuts = read.map((span, k) => labels[k] + cutting(span, firstOf(span)) + labelOf(span));
    return [whole + dividing + labels.join(""), ...cuts];
  });
  const joining = `concat=n=${spans.length}:v=0:a=1,${countingFrom(samples(origin))}`;
  return [...graphs, spans.map(labelOf).join("") + joining].join(";");
}
