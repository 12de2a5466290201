import { isFramedAac, type MediaFacts, type Stream } from "../probe/facts.ts";
import { listArguments } from "../probe/report.ts";

/** Asks ffprobe for the lines of a `PacketPrints`. */
export const printArguments = [
  listArguments("compact=p=0", "packet=stream_index,pts_time,size,flags,data_hash"),
  ["-show_data_hash", "adler32"],
].flat();

/** All that a stream's packets hold. */
interface Print {
  /** Of those that are shown, or the first and last of sound, in the order in which they are stored. */
  times: number[];
  bytes: number;
  /** The two sums of Adler-32, which can be added up, and so do not depend on where a muxer cuts the packets. */
  sums: [number, number];
}

const adler = 65_521;

/** Matroska rounds times to milliseconds, and ffmpeg may round a codec's delay once more. */
const tolerance = 0.0021;

/** Sums up the packets of a file, to tell whether another has the same. */
export class PacketPrints {
  readonly #prints = new Map<number, Print>();
  readonly #streams: Stream[];
  #latest: { print: Print; size: number } | undefined;

  constructor({ streams }: MediaFacts) {
    this.#streams = streams;
  }

  of({ index }: Stream): Print {
    return this.#prints.get(index) ?? { times: [], bytes: 0, sums: [1, 0] };
  }

  add(line: string): void {
    const [, index, time, size, flags] =
      /^stream_index=(\d+)\|pts_time=([^|]*)\|size=(\d+)\|flags=(\w*)/.exec(line) ?? [];
    const stream = index === undefined ? undefined : this.#streams[Number(index)];
    if (stream) {
      const print = this.of(stream);
      this.#prints.set(stream.index, print);
      // MP4 fills the gaps between cues with empty ones.
      this.#latest =
        stream.codec === "mov_text" && Number(size) <= 2 ? undefined : { print, size: Number(size) };
      // A day of sound has millions of packets, and its ends show any shift.
      if (stream.kind === "audio") print.times.length = Math.min(1, print.times.length);
      // An MP4 marks the packet that primes a decoder of sound as hidden, whereas Matroska has it before the start.
      const isHidden = flags?.includes("D") && stream.kind !== "audio";
      if (this.#latest && !isHidden) print.times.push(Number(time));
    }
    // After side data it is on a line of its own.
    const [, high, low] = /data_hash=adler32:(\w{4})(\w{4})/.exec(line) ?? [];
    if (!this.#latest || !high || !low) return;
    const { print, size: length } = this.#latest;
    const [a, b] = print.sums;
    print.sums = [
      (a + Number.parseInt(low, 16) + adler - 1) % adler,
      (b + Number.parseInt(high, 16) + length * (a + adler - 1)) % adler,
    ];
    print.bytes += length;
  }
}

/** Whether frames or packets come at the same times, less `shift`. A container may leave some without a time. */
export function areAtSameTimes(source: ArrayLike<number>, made: ArrayLike<number>, shift: number): boolean {
  if (source.length !== made.length) return false;
  return Array.from(source).every((time, n) => !(Math.abs(time - shift - (made[n] ?? 0)) > tolerance));
}

/** Whether a copy has the bytes of its stream, at their times. */
export function isTrueCopy(
  stream: Stream,
  facts: MediaFacts,
  own: Print,
  copy: Print,
  shift: number,
): boolean {
  // Other containers take the header off each frame.
  const isRepacked = stream.kind === "audio" && isFramedAac(stream, facts) && own.bytes !== copy.bytes;
  const hasBytes = isRepacked
    ? copy.bytes > 0
    : own.bytes === copy.bytes && String(own.sums) === String(copy.sums);
  // Uncompressed sound is cut into packets anew.
  const timed = stream.codec.startsWith("pcm_") ? 1 : undefined;
  return hasBytes && areAtSameTimes(own.times.slice(0, timed), copy.times.slice(0, timed), shift);
}

/** When each frame of a video is shown, in rising order, and the bytes that say how hard it is. */
export interface PacketSizes {
  times: number[];
  costs: number[];
  bytes: number;
}

/** Takes the lines of `packetListArguments`, beside a `PacketTally`. */
export class SizeList {
  readonly #stream: number;
  readonly #packets: { time: number; dts: number; size: number; isKey: boolean }[] = [];
  #bytes = 0;

  constructor({ index }: Stream) {
    this.#stream = index;
  }

  add(line: string): void {
    if (!line.startsWith(`${this.#stream},`)) return;
    const fields = line.split(",");
    const [, time = NaN, dts = NaN, , size = 0] = fields.map(Number);
    const flags = fields[6] ?? "";
    this.#bytes += size;
    const isKey = flags.includes("K");
    if (!flags.includes("D")) this.#packets.push({ time, dts, size, isKey });
  }

  get sizes(): PacketSizes {
    const isTimed = this.#packets.every(({ time }) => Number.isFinite(time));
    const shown = this.#packets
      .map((packet) => (isTimed ? packet : { ...packet, time: packet.dts }))
      .filter(({ time }) => Number.isFinite(time))
      .sort((a, b) => a.time - b.time);
    // Where a keyframe falls is chance, unless all frames are such.
    const isIntra = shown.every(({ isKey }) => isKey);
    const costs = shown.map(({ size, isKey }) => (isKey && !isIntra ? 0 : size));
    return { times: shown.map(({ time }) => time), costs, bytes: this.#bytes };
  }
}
