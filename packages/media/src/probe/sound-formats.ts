import { type AudioStream, isFramedAac, type MediaFacts } from "./facts.ts";
import { listArguments } from "./report.ts";
import { placesIn } from "./shapes.ts";

/** The most channels that matter, of the codecs in which each frame states its own. */
const widest: Record<string, number | undefined> = { mp2: 2, mp3: 2, ac3: 6, eac3: 6, dts: 6, aac_latm: 6 };

/** Recordings of broadcasts, which change at every break, are read through. In other files a few places are tried. */
const broadcastContainers = ["mpegts", "mpeg", "wtv", "ac3", "eac3", "aac", "loas"];

/** Fewer frames of one format are more likely damage. */
const fewestFrames = 3;

export function mayChangeFormat(stream: AudioStream, facts: MediaFacts): boolean {
  return stream.changesFormat ?? (isFramedAac(stream, facts) || stream.codec in widest);
}

/** Learns from a sound's decoded frames whether its rate or channels change midway. */
export class FormatScan {
  /** For ffprobe. Absent where no change is possible, or none could alter the plan. */
  readonly arguments?: string[];
  readonly #stream: AudioStream;
  readonly #isFramed: boolean;
  readonly #counts = new Map<string, number>();

  constructor(stream: AudioStream, facts: MediaFacts, { isCopied = false, isEdited = false }) {
    this.#stream = stream;
    const isFramed = isFramedAac(stream, facts);
    this.#isFramed = isFramed;
    const mayWiden = (isEdited ? 0 : stream.channels) < (isFramed ? 6 : (widest[stream.codec] ?? 0));
    if (stream.changesFormat !== undefined || !(mayWiden || (isFramed && isCopied))) return;
    const places = placesIn(stream, facts, 24).map((time) => `${time.toFixed(3)}%+#4`);
    const isReadThrough = broadcastContainers.includes(facts.container) || (facts.seconds ?? 0) < 60;
    this.arguments = [
      // A frame's rate is not among ffprobe's entries, but its duration tells. Versions differ in their name for that.
      listArguments("compact", "frame=channels,channel_layout,pkt_duration_time,duration_time", stream.index),
      isReadThrough ? [] : ["-read_intervals", places.join()],
    ].flat();
  }

  add(line: string): void {
    const [layout] = /channels=\d+\|channel_layout=[^|]*/.exec(line) ?? [];
    const seconds = this.#isFramed ? Number(/duration_time=([\d.]+)/.exec(line)?.[1]).toFixed(3) : "";
    const key = layout && `${seconds} ${layout}`;
    if (key) this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
  }

  /** What is now known of the stream. It counts as having the most channels that it ever has. */
  get findings(): Partial<AudioStream> {
    const [wider] = [...this.#counts]
      .filter(([, count]) => count >= fewestFrames)
      .map(([key]) => /channels=(\d+)\|channel_layout=(.*)/.exec(key) ?? [])
      .map(([, channels, layout]) => ({
        channels: Number(channels),
        layout: layout === "unknown" ? undefined : layout,
      }))
      .filter(({ channels }) => channels > this.#stream.channels)
      .sort((a, b) => b.channels - a.channels);
    return { changesFormat: this.#counts.size > 1 || wider !== undefined, ...wider };
  }
}
