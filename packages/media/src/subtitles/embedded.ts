import type { Warning } from "@ffleet/job";
import { subtitleName } from "../hls/names.ts";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { windowOf } from "../plan/range.ts";
import type { Steps } from "../plan/steps.ts";
import type { Stream } from "../probe/facts.ts";
import { type Decoded, encodingWarnings } from "../text/decode.ts";
import { linesOf } from "../text/lines.ts";
import { fileOf } from "../timeline/timeline.ts";
import { keptParts, whenPlayed } from "../timeline/times.ts";
import type { Cue, CueTrack } from "./cue.ts";
import { CueList } from "./cue-list.ts";
import { type Amount, longestCue, passedLimit } from "./limits.ts";
import { fromOverrides, fromTags } from "./markup.ts";
import { onOutputClock } from "./tracks.ts";

// ffmpeg's own conversion drops each cue that is not UTF-8, cuts those that overlap, and prints drawings as text.

/** Asks ffprobe for the lines of a `CueReader`. */
export const cueListArguments = [
  ["-v", "error", "-select_streams", "s", "-show_data", "-of", "default=nw=1"],
  ["-show_entries", "packet=stream_index,pts_time,duration_time,data"],
].flat();

/** For a cue that states no length, unless the next comes sooner. */
const usualSeconds = 4;

interface Packet {
  stream: Stream;
  start: number;
  seconds: number;
  hex: string;
}

/** An MP4's cue has its length before its text, and its styles after. It may be UTF-16. */
function textOf({ stream, hex }: Packet): Buffer {
  const bytes = Buffer.from(hex, "hex");
  if (stream.codec !== "mov_text" || bytes.length < 2) return bytes;
  const text = bytes.subarray(2, 2 + bytes.readUInt16BE());
  return text[0] === 0xfe && text[1] === 0xff ? Buffer.from(new TextDecoder("utf-16be").decode(text)) : text;
}

function shown({ codec }: Stream, text: string): Pick<Cue, "text" | "settings"> {
  if (text.length > longestCue.written) return { text: "" };
  // The text of an ASS event follows eight other fields.
  const found =
    codec === "ass" || codec === "ssa"
      ? fromOverrides(text.split(",").slice(8).join(","))
      : fromTags(codec === "mov_text" ? text.replaceAll("&", "&amp;") : text);
  return found.text.length > longestCue.shown ? { text: "" } : found;
}

function dropped(stream: Stream, why: string): Warning {
  return { code: "STREAM_DROPPED", message: `dropped ${nameOf(stream)}: ${why}` };
}

/** What became of one of the source's streams. */
export interface ReadStream {
  track?: CueTrack;
  warnings: Warning[];
}

/** Reads the cues of a source's text streams from its packets. */
export class CueReader {
  readonly #others: Amount[];
  readonly #streams: Stream[];
  /** Each packet's text is one line. */
  readonly #packets: Map<Stream, CueList>;
  /** Why streams were given up. */
  readonly #refusals = new Map<Stream, string>();
  #packet: Packet | undefined;

  /** `others` are the output's tracks from files, with which the streams share its limits. */
  constructor(streams: Stream[], others: Amount[]) {
    this.#others = others;
    this.#streams = streams;
    this.#packets = new Map(streams.map((stream) => [stream, new CueList()]));
  }

  add(line: string): void {
    const [name, value] = line.split("=", 2);
    if (name === "stream_index") {
      this.#keepPacket();
      const stream = this.#streams.find(({ index }) => index === Number(value));
      this.#packet = stream && { stream, start: NaN, seconds: NaN, hex: "" };
    }
    const packet = this.#packet;
    if (!packet) return;
    if (name === "pts_time") packet.start = Number(value);
    else if (name === "duration_time") packet.seconds = Number(value);
    // What is cut off here belongs to a cue that is too long anyway.
    else if (/^[\da-f]{8}: /.test(line) && packet.hex.length < 8 * longestCue.written)
      packet.hex += line.slice(10, 50).replaceAll(" ", "");
  }

  #keepPacket(): void {
    const packet = this.#packet;
    this.#packet = undefined;
    const text = packet && Number.isFinite(packet.start) ? textOf(packet).toString("latin1") : "";
    if (!packet || !text) return;
    const line = Buffer.from(`${text.replaceAll("\0", "").replace(/\r?\n/g, "\r")}\n`, "latin1");
    this.#packets.get(packet.stream)?.addBytes(packet.start, packet.start + packet.seconds, line);
    const limit = passedLimit([...this.#others, ...this.#packets.values()]);
    if (!limit) return;
    const [largest] = [...this.#packets].reduce((a, b) => (b[1].characters > a[1].characters ? b : a));
    this.#packets.delete(largest);
    this.#refusals.set(largest, limit);
  }

  /** All the text of a stream, as one cue is too little to tell an encoding by. */
  bytesOf(stream: Stream): Uint8Array {
    this.#keepPacket();
    return this.#packets.get(stream)?.texts ?? new Uint8Array();
  }

  /** On the container's clock, and in order. Those with nothing to show have no text. */
  *#cuesOf(stream: Stream, text: string): Generator<Cue> {
    const lines = [...linesOf(text, /\n/g)];
    let open: Cue | undefined;
    for (const [start, end, , , position] of this.#packets.get(stream)?.rows() ?? []) {
      if (open) yield { ...open, end: Math.min(open.end, start) };
      const cue = { start, end, ...shown(stream, (lines[position] ?? "").replaceAll("\r", "\n")) };
      open = end > start ? undefined : { ...cue, end: start + usualSeconds };
      if (!open) yield cue;
    }
    if (open) yield open;
  }

  /** A stream's track, from the text of its `bytesOf`. One without cues gets none. */
  *read(stream: Stream, decoded: Decoded, plan: Plan): Steps<ReadStream> {
    const refusal = this.#refusals.get(stream);
    if (refusal) return { warnings: [dropped(stream, refusal)] };
    const { source, range } = plan;
    const { facts } = fileOf(source);
    const parts = keptParts(plan);
    const { from, to } = windowOf(facts, range);
    const isKept = (time: number) =>
      source.timeline
        ? whenPlayed(parts, time - facts.start, time - facts.start + 0.002).length > 0
        : time >= from && time < to;
    const move = onOutputClock(plan);
    const list = new CueList();
    const hiddenTimes = new Set<number>();
    let lastShown = NaN;
    for (const cue of this.#cuesOf(stream, decoded.text)) {
      const before = list.length;
      for (const [start, end] of move(cue.start - facts.start, cue.end - facts.start))
        list.add({ ...cue, start, end });
      if (list.length > before) lastShown = cue.start;
      if (lastShown === cue.start) hiddenTimes.delete(cue.start);
      else if (isKept(cue.start)) hiddenTimes.add(cue.start);
      // Markup makes some text longer than its packet.
      const limit = passedLimit([list]);
      if (limit) return { warnings: [dropped(stream, limit)] };
      yield;
    }
    if (list.length === 0) return { warnings: [dropped(stream, "it has no cues to show")] };

    const hidden = hiddenTimes.size;
    const message = `dropped ${hidden} cues of ${nameOf(stream)}: they are drawings, empty, too long, or after the end`;
    const { kind, language, tags, isDefault, isForced, roles } = stream;
    const labels = { kind, language, tags, isDefault, isForced, roles };
    return {
      track: {
        ...labels,
        name: subtitleName(stream),
        cues: yield* list.withoutRepeats(),
        origin: { stream, hidden },
      },
      warnings: [
        ...encodingWarnings(nameOf(stream), decoded),
        ...(hidden > 0 ? [{ code: "CUES_DROPPED", message }] : []),
      ],
    };
  }
}
