import { blocksInWindow, type Envelope, envelopeOf, lowestLevel, toPower } from "./envelope.ts";
import { loudnessFilter } from "./meter.ts";

const loudnessKey = "lavfi.r128.M";
const peakKey = "lavfi.astats.Overall.Peak_level";

/** Filters that end a chain by logging its envelope. */
export function envelopeFilters(channels: number, dualMono: boolean): string[] {
  return [
    // With metadata, the meter passes the sound on in frames of one block.
    `${loudnessFilter(dualMono)}:metadata=1`,
    "astats=metadata=1:reset=1:measure_perchannel=none:measure_overall=Peak_level",
    `ametadata=print:key=${loudnessKey}`,
    `ametadata=print:key=${peakKey}`,
    // Counts the samples, and finds whether two channels ever differ.
    channels === 2 ? "pan=mono|c0=c0-c1" : "pan=mono|c0=c0",
    "volumedetect",
  ];
}

/** Reads what `envelopeFilters` log. The input's tags are logged too, but indented, so none can pass for it. */
export class EnvelopeLog {
  /** Of a stereo sound: its channels are the very same. */
  hasTwinChannels = false;
  /** ffmpeg built its filters anew, as it does where a stream changes its rate or channels. */
  hasRestarted = false;
  readonly #windows: number[] = [];
  readonly #peaks: number[] = [];
  #samples = 0;

  add(line: string): void {
    const text = /^\[Parsed_(?:ametadata|volumedetect)_\d+ @ \w+\] (.*)/.exec(line)?.[1];
    if (text === undefined) return;
    const [name, value] = text.split(/=|: /);
    const level = Number.isFinite(Number(value)) ? Number(value) : lowestLevel;
    if (name === loudnessKey) this.#windows.push(toPower(level));
    else if (name === peakKey) this.#peaks.push(Math.max(lowestLevel, level));
    else if (name === "n_samples") this.#samples += Number(value);
    // The filter works in 16 bits, and this is its word for 0.
    else if (name === "max_volume") this.hasTwinChannels = value === "-91.0 dB";
    else if (text.startsWith("frame:0 ") && this.#peaks.length > 1) this.hasRestarted = true;
  }

  /** Undefined if no sound came. */
  envelope(sampleRate: number): Envelope | undefined {
    if (this.#samples === 0) return undefined;
    const windows = Float32Array.from(this.#windows.slice(blocksInWindow - 1, this.#peaks.length));
    return envelopeOf(windows, Float32Array.from(this.#peaks), {
      blockSeconds: Math.floor(sampleRate / 10) / sampleRate,
      seconds: this.#samples / sampleRate,
    });
  }
}
