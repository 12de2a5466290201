import { isLargeForTrial } from "../command/decode.ts";
import { audioStreams, type MediaFacts, type Stream, videoStreams, withStream } from "./facts.ts";
import type { Outline } from "./outline.ts";
import { PacketTally, packetFields } from "./packets.ts";
import { parseFacts } from "./parse.ts";
import { reportArguments } from "./report.ts";
import { KeyframeScan, skippingCodecs } from "./shapes.ts";
import { FormatScan } from "./sound-formats.ts";
import { withPackets } from "./survey.ts";

// In a short file, each start of ffprobe costs more than the reading. So one run gives its report, lists its packets,
// and decodes its keyframes and its sound.

/** Of a longer MP4, a few keyframes stand for all, which is cheaper than the starts that are saved. */
const longestSeconds = { mp4: 15, other: 90 };

/** The answer is held whole, so it ends here even if a header has understated the length. */
const mostPackets = 50_000;

/** An encoder's delay gives no frames. */
const silentPackets = 2;

/** What a `KeyframeScan` and a `FormatScan` read, in their order. */
const frameFields = [
  ["best_effort_timestamp_time", "pkt_pos", "pkt_duration_time", "duration_time", "width", "height"],
  ["sample_aspect_ratio", "interlaced_frame", "channels", "channel_layout"],
].flat();

const colourFields = "color_range,color_space,color_primaries,color_transfer";

export const surveyArguments = [
  [...reportArguments(), "-v", "level+warning", "-of", "json=compact=1"],
  // A stream is "usable" once ffprobe has opened the file. To pass over frames before that would change the report.
  ["-skip_frame:v:u", "nokey", "-skip_loop_filter:v", "all"],
  [
    "-show_entries",
    `packet=${packetFields.join()}:frame=stream_index,${frameFields.join()},${colourFields}:frame_side_data`,
  ],
  ["-read_intervals", `%+#${mostPackets}`],
].flat();

export function isShort({ container, seconds = Infinity, streams }: Outline): boolean {
  const [video, ...others] = streams.filter(({ kind }) => kind === "video");
  const isScanned = others.length === 0 && skippingCodecs.includes(video?.codec ?? "");
  return isScanned && seconds <= longestSeconds[container === "mov" ? "mp4" : "other"];
}

/** A packet, a frame or a stream. Only its plain fields are read here. */
type Entry = Record<string, string | number | undefined>;

/** ffprobe's answer to `surveyArguments`. */
export class ShortSurvey {
  /** As any probe gives them. */
  readonly facts: MediaFacts;
  readonly #packets: Entry[] = [];
  /** By stream index. */
  readonly #frames: Entry[][] = [];
  readonly #hasErrors: boolean;

  constructor(json: string, hasErrors: boolean) {
    const { packets_and_frames: entries = [], ...report } = JSON.parse(json) as Record<string, Entry[]>;
    for (const entry of entries) {
      const list =
        entry.type === "packet" ? this.#packets : (this.#frames[Number(entry.stream_index)] ??= []);
      list.push(entry);
    }
    const streams = report.streams?.map((stream, index) => {
      const frames = this.#firstFrames(index, stream.codec_type === "video");
      // The sample is that one frame, and not all the packets that were listed.
      return { ...stream, nb_read_packets: frames.length, nb_read_frames: frames.length, frames };
    });
    this.facts = parseFacts({ ...report, streams, frames: streams?.flatMap(({ frames }) => frames) });
    this.#hasErrors = hasErrors;
  }

  /** A decoder that passes over frames can reorder the keyframes, or lose the first. That is then sampled by itself. */
  #firstFrames(index: number, isVideo: boolean): Entry[] {
    const entry = this.#packets.find(
      ({ stream_index, flags }) => stream_index === index && String(flags).startsWith("K_"),
    );
    const isFirst = (frame: Entry) => !isVideo || frame.best_effort_timestamp_time === entry?.pts_time;
    return this.#frames[index]?.filter(isFirst).slice(0, 1) ?? [];
  }

  /** Adds what a `PacketTally`, a `KeyframeScan` and each sound's `FormatScan` would find, if the whole file was read. */
  addTo(known: MediaFacts): MediaFacts {
    if (this.#packets.length >= mostPackets) return known;
    const tally = new PacketTally(known);
    for (const packet of this.#packets) tally.add(packetFields.map((name) => packet[name] ?? "N/A").join());
    let facts = withPackets(known, tally, true);
    for (const stream of [...audioStreams(facts), ...videoStreams(facts)]) {
      const isSound = stream.kind === "audio";
      const scan = isSound
        ? new FormatScan(stream, facts, { isCopied: true })
        : new KeyframeScan(stream, facts);
      if (!isSound || scan.arguments) {
        for (const frame of this.#frames[stream.index] ?? []) scan.add(lineOf(frame));
        facts = withStream<Stream>(facts, stream, scan.findings);
      }
      if (this.#hasPassedTrial(stream)) facts = withStream<Stream>(facts, stream, { isDamaged: false });
    }
    return facts;
  }

  /** Whether all that the trial of a copy would decode has been decoded here, and nothing went wrong. */
  #hasPassedTrial(stream: Stream): boolean {
    const { index, extent } = stream;
    if (!extent || this.#hasErrors) return false;
    const decoded = this.#frames[index]?.length ?? 0;
    if (stream.kind === "audio") return decoded >= extent.packets - silentPackets;
    return isLargeForTrial(stream) && decoded >= extent.keyframes;
  }
}

/** A frame as the scans get it from ffprobe. */
function lineOf(frame: Entry): string {
  const fields = frameFields.map((name) => `${name}=${frame[name] ?? "unknown"}`);
  return [...fields, JSON.stringify(frame.side_data_list)].join("|");
}
