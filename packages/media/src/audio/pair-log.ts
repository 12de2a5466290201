import { fullLog, nowhere, openSource, threadArguments, time } from "../command/input.ts";
import { mapSound } from "../command/tracks.ts";
import type { Range, Source } from "../plan/plan.ts";
import type { AudioStream } from "../probe/facts.ts";

// What a stream's channels have to do with each other shows in two mixes of them, compared in each half second.

/** The levels of both mixes in one block, in dB under full scale. */
export type Pair = [first: number, second: number];

/** An output that logs the levels of the two channels which `mixing` makes of a stream. */
export function pairOutput(stream: AudioStream, mixing: string[], input: number): string[] {
  const filters = [
    "aformat=sample_fmts=fltp",
    ...mixing,
    `asetnsamples=${Math.ceil(stream.sampleRate / 2)}:p=0`,
    "astats=metadata=1:reset=1:measure_overall=none:measure_perchannel=RMS_level",
    `ametadata@pair${input}=print`,
  ];
  return [...mapSound(stream, input, filters), ...nowhere];
}

export function pairCommand(source: Source, stream: AudioStream, mixing: string[], range?: Range): string[] {
  // Ogg is never sought in.
  const skipped = source.facts.container === "ogg" ? (range?.start ?? 0) : 0;
  return [
    [...fullLog, ...threadArguments(1)],
    range?.duration === undefined ? [] : ["-t", time(skipped + range.duration)],
    openSource(source, range?.start),
    pairOutput(stream, mixing, 0),
  ].flat();
}

/** Reads what the `pairOutput`s of a command log. */
export class PairLog {
  readonly #levels = new Map<number, number[]>();

  add(line: string): void {
    const [, input, level] = /^\[[\w@]*pair(\d+) @ .*astats\.[12]\.RMS_level=(\S+)$/.exec(line) ?? [];
    if (level === undefined) return;
    const levels = this.#levels.get(Number(input)) ?? [];
    levels.push(Number(level) || -Infinity);
    this.#levels.set(Number(input), levels);
  }

  /** The blocks of an input in which either mix can be heard. */
  audible(input = 0): Pair[] {
    const levels = this.#levels.get(input) ?? [];
    const floor = levels.reduce((most, level) => Math.max(most, level - 40), -70);
    const pairs = Array.from(
      { length: levels.length >> 1 },
      (_, n) => levels.slice(2 * n, 2 * n + 2) as Pair,
    );
    return pairs.filter((pair) => Math.max(...pair) > floor);
  }
}
