import type { Edit, EditRange } from "@ffleet/job";
import { layoutFor } from "../audio/layouts.ts";
import { type CommandPart, openEpisode } from "../command/audio.ts";
import { nowhere, threadArguments } from "../command/input.ts";
import { encoderArguments } from "../command/tracks.ts";
import { type Envelope, toPower } from "../loudness/envelope.ts";
import { limiterFilter } from "../loudness/limiter.ts";
import { loudnessFilter, measuringLog } from "../loudness/meter.ts";
import { excessOf, type Level } from "../loudness/ride.ts";
import { mixSpans } from "../timeline/mixer.ts";
import type { Open, Read } from "../timeline/reads.ts";
import { endToEnd } from "../timeline/spans.ts";
import { toMilliseconds } from "../timeline/times.ts";
import { withThreads } from "../video/encoders.ts";
import { decoded, type Piece } from "./piece.ts";
import type { AudioPlan } from "./plan.ts";

/** The span of a piece that goes into the output. */
export interface Cut extends EditRange {
  piece: Piece;
  /** The length of the whole piece. */
  seconds: number;
  /** Of the span. */
  envelope: Envelope;
  /** Absent: it keeps its own. */
  level?: Level;
}

/** Values a second in the file of a gain that moves. */
const curveRate = 20;

export function curveFile({ piece }: Cut): string {
  return `${piece.role}-gain.raw`;
}

/** The factors of a moving gain, as floats. They run on past the end, as the product stops with the shorter input. */
export function curveSamples({ envelope }: Cut, curve: Float32Array): Uint8Array {
  const count = Math.ceil((envelope.seconds + 2) * curveRate);
  const samples = new DataView(new ArrayBuffer(4 * count));
  const at = (index: number) => curve[Math.min(index, curve.length - 1)] ?? 0;
  for (let n = 0; n < count; n++) {
    const block = n / curveRate / envelope.blockSeconds;
    const [before, after] = [at(Math.floor(block)), at(Math.floor(block) + 1)];
    samples.setFloat32(4 * n, toPower((before + (after - before) * (block % 1)) / 2), true);
  }
  return new Uint8Array(samples.buffer);
}

/** A piece at its level, from the start of its cut on. */
function soundOf({ audio: [track], format }: AudioPlan, cut: Cut, name: string, open: Open): string {
  const { piece, start, envelope, level } = cut;
  const { sampleRate, channels } = track;
  const layout = layoutFor({ ...track, format });
  const floats = `aformat=fltp:${sampleRate}:${layout}`;
  const chain = [decoded(piece, piece.input ? open(piece.input) : 0), floats];
  if (start > 0) chain.push(`atrim=start_sample=${Math.round(start * sampleRate)}`);
  if (level?.curve) {
    const curve = open(["-f", "f32le", "-ar", String(curveRate), "-i", curveFile(cut)]);
    const toEach = Array.from({ length: channels }, (_, n) => `c${n}=c0`).join("|");
    // A cubic through the values is smooth, and is exactly level where they are.
    const smooth = `aresample=${sampleRate}:filter_type=cubic:filter_size=4,pan=${layout}|${toEach},${floats}`;
    chain.push(`anull[${name}sound];[${curve}:0]${smooth}[${name}gain];[${name}sound][${name}gain]amultiply`);
  }
  if (level) chain.push(`volume=${level.gain.toFixed(2)}dB`);
  if (level && excessOf(envelope, level) > 0)
    chain.push(limiterFilter(level.ceiling, name, layout, channels));
  return chain.join(",");
}

/** The filter graph that joins cuts, and ends with `more`. */
function graphOf(plan: AudioPlan, cuts: Cut[], more: string[]): CommandPart {
  const inputs: string[][] = [];
  const open: Open = (input) => inputs.push(["-threads", "1", ...input]);
  const [first, last] = [cuts[0], cuts.at(-1)];
  const reads = endToEnd(cuts).map((span): Read<typeof span> => [span]);
  const graph = mixSpans(reads, {
    name: "mix",
    sampleRate: plan.audio[0].sampleRate,
    soundOf: ([cut], name) => soundOf(plan, cut, name, open),
    fades: { in: first?.start !== 0, out: last?.end !== last?.seconds },
  });
  return { inputs, mapping: ["-filter_complex", `${[graph, ...more].join()}[mix]`, "-map", "[mix]"] };
}

export function mixOf(plan: AudioPlan, cuts: Cut[]): CommandPart {
  // After the limiter, so that every format is given the same sound.
  const loss = plan.loudness?.encoderLoss;
  const { inputs, mapping } = graphOf(plan, cuts, loss ? [`volume=${loss}dB`] : []);
  const { encoder } = plan.audio[0];
  const encoding = encoderArguments(encoder && withThreads(encoder, 1), "a:0");
  return { inputs, mapping: [...mapping, ...encoding, "-disposition:a:0", "default"] };
}

/** Measures the loudness of one cut at its level, without the cost of encoding it. */
export function rehearsalCommand(plan: AudioPlan, cut: Cut): string[] {
  const { inputs, mapping } = graphOf(plan, [cut], [loudnessFilter(plan.loudness?.dualMono ?? false)]);
  return [measuringLog, threadArguments(1), openEpisode(plan), ...inputs, mapping, nowhere].flat();
}

export function editOf(cuts: Cut[]): Edit {
  const cutOf = (role: Piece["role"]) =>
    cuts.find(({ piece }) => piece.role === role) ?? { start: 0, end: 0, seconds: 0 };
  const { start, end, seconds } = cutOf("episode");
  return {
    introSeconds: toMilliseconds(cutOf("intro").seconds),
    trimmedStartSeconds: toMilliseconds(start),
    trimmedEndSeconds: toMilliseconds(seconds - end),
    outroSeconds: toMilliseconds(cutOf("outro").seconds),
  };
}
