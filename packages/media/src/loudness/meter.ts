export interface MeterReading {
  /** Integrated, in LUFS. */
  loudness: number;
  /** In LU. */
  range: number;
  /** In dBTP. Infinite unless all of `meterFilters` have run. */
  peak: number;
}

/** What the meter says of silence, and of anything shorter than its 400 ms window. */
export const silence = -70;

export function isMeasurable({ loudness }: { loudness: number }): boolean {
  return loudness > silence;
}

/** Filters log what they measure at this level. Damage is counted when the sound is encoded. */
export const measuringLog = ["-v", "info", "-max_error_rate", "1"];

export function loudnessFilter(dualMono: boolean): string {
  return `ebur128=framelog=verbose:dualmono=${dualMono}`;
}

/** Filters that end a chain by measuring it. */
export function meterFilters(dualMono: boolean): string[] {
  // The same oversampling as ebur128's own peak=true, which does it in doubles and at twice the cost.
  return [
    loudnessFilter(dualMono),
    "aresample=192000:osf=fltp:internal_sample_fmt=fltp",
    "astats=measure_perchannel=none:measure_overall=Peak_level",
  ];
}

/** Picks a meter's summary out of ffmpeg's log, which is the only place where ffmpeg puts it. */
export class MeterLog {
  #isInSummary = false;
  readonly #found: Partial<MeterReading> = {};

  add(line: string): void {
    // The input's tags are logged too, but always indented, so none can pass for this line.
    if (/^\[Parsed_ebur128_\d+ @ \w+\] Summary:/.test(line)) this.#isInSummary = true;
    const peak = /^\[Parsed_astats_\d+ @ \w+\] Peak level dB: (\S+)$/.exec(line)?.[1];
    if (peak) this.#found.peak = peak === "-inf" ? -Infinity : Number(peak);
    if (!this.#isInSummary) return;
    const [, name, text] = /^ +(I|LRA): +(-?[\d.]+) LU(?:FS)?$/.exec(line) ?? [];
    if (name) this.#found[name === "I" ? "loudness" : "range"] = Number(text);
  }

  get reading(): MeterReading | undefined {
    const { loudness, range, peak = Infinity } = this.#found;
    return loudness === undefined || range === undefined ? undefined : { loudness, range, peak };
  }
}
