import type { Edit } from "@ffleet/job";
import { layoutFor } from "../audio/layouts.ts";
import type { CommandPart } from "../command/audio.ts";
import { openSource, threadArguments, time } from "../command/input.ts";
import { encoderArguments } from "../command/tracks.ts";
import { type Envelope, toPower } from "../loudness/envelope.ts";
import { limiterFilter } from "../loudness/limiter.ts";
import { meterFilters } from "../loudness/meter.ts";
import { excessOf, type Level } from "../loudness/ride.ts";
import { fadeSeconds } from "../timeline/sound.ts";
import { withThreads } from "../video/encoders.ts";
import { cutFilters, decoded, measuringLog, type Piece } from "./piece.ts";
import type { AudioPlan } from "./plan.ts";

/** A piece as it goes into the output. */
export interface Cut {
  piece: Piece;
  /** Of what is kept. */
  envelope: Envelope;
  /** The seconds that are taken off each end. */
  trimmed: { start: number; end: number };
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

function levelFilters({ piece, envelope, level }: Cut, layout: string, channels: number): string[] {
  if (!level) return [];
  const volume = `volume=${level.gain.toFixed(2)}dB`;
  if (excessOf(envelope, level) <= 0) return [volume];
  return [volume, limiterFilter(level.ceiling, piece.role, layout, channels)];
}

/** A fade at each end that is cut, or that meets another piece. */
function fades({ trimmed, envelope }: Cut, isFirst: boolean, isLast: boolean): string[] {
  const out = time(Math.max(0, envelope.seconds - fadeSeconds));
  return [
    ...(isFirst && trimmed.start === 0 ? [] : [`afade=t=in:d=${fadeSeconds}`]),
    ...(isLast && trimmed.end === 0 ? [] : [`afade=t=out:st=${out}:d=${fadeSeconds}`]),
  ];
}

/** The filter graph that joins cuts at their levels, and ends with `last`. */
function graphOf({ audio: [track], format }: AudioPlan, cuts: Cut[], last: string[]): CommandPart {
  const layout = layoutFor({ ...track, format });
  const floats = `aformat=fltp:${track.sampleRate}:${layout}`;
  const toEach = Array.from({ length: track.channels }, (_, n) => `c${n}=c0`).join("|");
  // A cubic through the values is smooth, and is exactly level where they are.
  const smooth = `aresample=${track.sampleRate}:filter_type=cubic:filter_size=4,pan=${layout}|${toEach}`;
  const inputs: string[][] = [];
  const add = (input: string[]) => inputs.push(["-threads", "1", ...input]);

  const chains = cuts.map((cut, n) => {
    const { piece, trimmed, envelope, level } = cut;
    const { role } = piece;
    const isTrimmed = trimmed.start + trimmed.end > 0;
    const trim = isTrimmed ? cutFilters(trimmed.start, envelope.seconds) : [];
    const head = [decoded(piece, piece.input ? add(piece.input) : 0), ...trim, floats].join(",");
    const tail = [
      ...levelFilters(cut, layout, track.channels),
      ...fades(cut, n === 0, n === cuts.length - 1),
      "anull",
    ].join(",");
    if (!level?.curve) return `${head},${tail}[${role}]`;
    const curve = add(["-f", "f32le", "-ar", String(curveRate), "-i", curveFile(cut)]);
    const gain = `[${curve}:0]${smooth},${floats}[${role}gain]`;
    return `${head}[${role}sound];${gain};[${role}sound][${role}gain]amultiply,${tail}[${role}]`;
  });
  const joined = cuts.map(({ piece }) => `[${piece.role}]`).join("");
  const end = [cuts.length > 1 ? `concat=n=${cuts.length}:v=0:a=1` : "anull", ...last].join(",");
  return {
    inputs,
    mapping: ["-filter_complex", `${chains.join(";")};${joined}${end}[mix]`, "-map", "[mix]"],
  };
}

export function mixOf(plan: AudioPlan, cuts: Cut[]): CommandPart {
  // After the limiter, so that every format is given the same sound.
  const loss = plan.loudness?.encoderLoss;
  const { inputs, mapping } = graphOf(plan, cuts, loss ? [`volume=${loss}dB`] : []);
  const { encoder } = plan.audio[0];
  const encoding = encoderArguments(encoder && withThreads(encoder, 1), "a:0");
  return { inputs, mapping: [...mapping, ...encoding, "-disposition:a:0", "default"] };
}

/** Measures one cut at its level, without the cost of encoding it. */
export function rehearsalCommand(plan: AudioPlan, cut: Cut): string[] {
  const { inputs, mapping } = graphOf(plan, [cut], meterFilters(plan.loudness?.dualMono ?? false));
  const source = openSource(plan.source, plan.range?.start);
  return [...measuringLog, ...threadArguments(1), ...source, ...inputs.flat(), ...mapping, "-f", "null", "-"];
}

export function editOf(cuts: Cut[]): Edit {
  const cutOf = (role: Piece["role"]) => cuts.find(({ piece }) => piece.role === role);
  const rounded = (seconds = 0) => Number(seconds.toFixed(3));
  return {
    introSeconds: rounded(cutOf("intro")?.envelope.seconds),
    trimmedStartSeconds: rounded(cutOf("episode")?.trimmed.start),
    trimmedEndSeconds: rounded(cutOf("episode")?.trimmed.end),
    outroSeconds: rounded(cutOf("outro")?.envelope.seconds),
  };
}
