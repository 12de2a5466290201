import {
  type AudioStream,
  audioStreams,
  type MediaFacts,
  type VideoStream,
  videoStreams,
  withStream,
} from "./facts.ts";
import { PacketTally, packetEntries } from "./packets.ts";
import { listArguments } from "./report.ts";
import { KeyframeScan, keyframesOnly, skippingCodecs } from "./shapes.ts";
import { FormatScan } from "./sound-formats.ts";
import { withPackets } from "./survey.ts";

/** Of a longer MP4, a few keyframes stand for all, which is cheaper than the starts that are saved. */
const longestSeconds = { mp4: 15, other: 90 };

/** An encoder's delay gives no frames. */
const silentPackets = 2;

const frameEntries = [
  "stream_index,best_effort_timestamp_time,pkt_pos,pkt_duration_time,duration_time",
  "width,height,sample_aspect_ratio,interlaced_frame,channels,channel_layout",
].join();

/** Whether to read a file's packets, keyframes and sound in one ffprobe. In a short one, each start costs the most. */
export function isShort(facts: MediaFacts): boolean {
  const videos = videoStreams(facts);
  const isScanned = videos.length === 1 && skippingCodecs.includes(videos[0]?.codec ?? "");
  return (
    isScanned && (facts.seconds ?? Infinity) <= longestSeconds[facts.container === "mov" ? "mp4" : "other"]
  );
}

/** Does the work of a `PacketTally`, a `KeyframeScan` and each sound's `FormatScan`, from the lines of one ffprobe. */
export class ShortSurvey {
  readonly arguments = [
    ...listArguments("compact", `${packetEntries}:frame=${frameEntries}:frame_side_data=side_data_type`),
    ...keyframesOnly,
  ];
  readonly #facts: MediaFacts;
  readonly #tally: PacketTally;
  readonly #sounds: Map<number, FormatScan>;
  /** The keyframes are judged last, as that needs the packets' count. */
  readonly #pictureLines: string[] = [];

  /** By stream index, the frames of sound that were decoded. */
  readonly #decoded = new Map<number, number>();
  #hasErrors = false;

  constructor(facts: MediaFacts) {
    this.#facts = facts;
    this.#tally = new PacketTally(facts);
    const scans = audioStreams(facts).map(
      (stream) => [stream.index, new FormatScan(stream, facts, { isCopied: true })] as const,
    );
    this.#sounds = new Map(scans.filter(([, scan]) => scan.arguments));
  }

  add(line: string): void {
    const index = Number(/stream_index=(\d+)/.exec(line)?.[1]);
    if (line.startsWith("packet|"))
      this.#tally.add(Array.from(line.matchAll(/=([^|]*)/g), ([, value]) => value).join());
    else if (line.includes("|channels=")) this.#addSound(index, line);
    else if (line.includes("Closed Captions") || videoStreams(this.#facts)[0]?.index === index)
      this.#pictureLines.push(line);
  }

  addError(): void {
    this.#hasErrors = true;
  }

  get findings(): MediaFacts {
    let facts = withPackets(this.#facts, this.#tally, true);
    for (const stream of audioStreams(facts)) facts = withStream(facts, stream, this.#soundOf(stream));
    for (const stream of videoStreams(facts)) facts = withStream(facts, stream, this.#shapeOf(stream, facts));
    return facts;
  }

  #addSound(index: number, line: string): void {
    this.#decoded.set(index, (this.#decoded.get(index) ?? 0) + 1);
    this.#sounds.get(index)?.add(line);
  }

  /** All the sound has been decoded, which spares a copy its trial unless something went wrong. */
  #soundOf({ index, extent }: AudioStream): Partial<AudioStream> {
    const isWhole = extent && (this.#decoded.get(index) ?? 0) >= extent.packets - silentPackets;
    return { ...this.#sounds.get(index)?.findings, ...(isWhole && !this.#hasErrors && { isDamaged: false }) };
  }

  #shapeOf(stream: VideoStream, facts: MediaFacts): Partial<VideoStream> {
    const scan = new KeyframeScan(stream, facts);
    for (const line of this.#pictureLines) scan.add(line);
    return scan.findings;
  }
}
