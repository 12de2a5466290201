import type { Warning } from "@ffleet/job";
import { subtitleName } from "../hls/names.ts";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { windowOf } from "../plan/range.ts";
import { shortLanguage } from "../plan/streams.ts";
import type { Stream } from "../probe/facts.ts";
import { decodeText, encodingIn } from "../text/decode.ts";
import { type Cue, type CueTrack, hasCues } from "./cue.ts";
import { fromOverrides, fromTags } from "./markup.ts";
import { cuesIn } from "./tracks.ts";

// ffmpeg's own conversion drops each cue that is not UTF-8, cuts those that overlap, and prints drawings as text.

/** Asks ffprobe for the lines of a `CueReader`. */
export const cueListArguments = [
  ["-v", "error", "-select_streams", "s", "-show_data", "-of", "default=nw=1"],
  ["-show_entries", "packet=stream_index,pts_time,duration_time,data"],
].flat();

/** For a cue that states no length, unless the next comes sooner. */
const usualSeconds = 4;

interface Packet {
  start: number;
  seconds: number;
  hex: string;
}

/** An MP4's cue has its length before its text, and its styles after. It may be UTF-16. */
function textOf({ codec }: Stream, { hex }: Packet): Buffer {
  const bytes = Buffer.from(hex, "hex");
  if (codec !== "mov_text" || bytes.length < 2) return bytes;
  const text = bytes.subarray(2, 2 + bytes.readUInt16BE());
  return text[0] === 0xfe && text[1] === 0xff ? Buffer.from(decodeText(text, "utf-16be")) : text;
}

function shown({ codec }: Stream, text: string): Pick<Cue, "text" | "settings"> {
  // The text of an ASS event follows eight other fields.
  if (codec === "ass" || codec === "ssa") return fromOverrides(text.split(",").slice(8).join(","));
  return fromTags(codec === "mov_text" ? text.replaceAll("&", "&amp;") : text);
}

/** Reads the cues of a source's text streams from its packets. */
export class CueReader {
  readonly #packets: Map<number, Packet[]>;
  #packet: Packet | undefined;

  constructor(streams: Stream[]) {
    this.#packets = new Map(streams.map(({ index }) => [index, []]));
  }

  add(line: string): void {
    const [name, value] = line.split("=", 2);
    if (name === "stream_index") {
      const packets = this.#packets.get(Number(value));
      this.#packet = packets && { start: NaN, seconds: NaN, hex: "" };
      if (this.#packet) packets?.push(this.#packet);
    }
    if (!this.#packet) return;
    if (name === "pts_time") this.#packet.start = Number(value);
    else if (name === "duration_time") this.#packet.seconds = Number(value);
    else if (/^[\da-f]{8}: /.test(line)) this.#packet.hex += line.slice(10, 50).replaceAll(" ", "");
  }

  /** On the container's clock. Those with nothing to show have no text. */
  #cuesOf(stream: Stream): Cue[] {
    const packets = (this.#packets.get(stream.index) ?? [])
      .filter((packet) => Number.isFinite(packet.start) && textOf(stream, packet).length > 0)
      .sort((a, b) => a.start - b.start);
    // An encoding is told from the whole track, as one cue is too little to go by. Each cue is a line of it.
    const lines = packets.map((packet) => textOf(stream, packet).toString("latin1").replace(/\r?\n/g, "\r"));
    const bytes = Buffer.from(lines.join("\n"), "latin1");
    // Containers ask for UTF-8, so text that is valid as such is no guess.
    const isUtf8 = Buffer.from(bytes.toString()).equals(bytes);
    const encoding = isUtf8 ? "utf-8" : encodingIn(shortLanguage(stream.language ?? "und"), bytes);
    const texts = decodeText(bytes, encoding).split("\n");
    return packets.map(({ start, seconds }, n) => {
      const end =
        seconds > 0 ? start + seconds : Math.min(start + usualSeconds, packets[n + 1]?.start ?? Infinity);
      return { start, end, ...shown(stream, (texts[n] ?? "").replaceAll("\r", "\n")) };
    });
  }

  #trackOf(stream: Stream, plan: Plan): Required<Pick<CueTrack, "origin">> & CueTrack {
    const { facts } = plan.source;
    const { from, to } = windowOf(facts, plan.range);
    const place = (cue: Cue) =>
      cuesIn([{ ...cue, start: cue.start - facts.start, end: cue.end - facts.start }], plan).filter(
        ({ text }) => text,
      );
    const all = this.#cuesOf(stream);
    const timesOf = (cues: Cue[]) =>
      new Set(cues.flatMap(({ start }) => (start >= from && start < to ? start : [])));
    const hidden = timesOf(all).size - timesOf(all.filter((cue) => place(cue).length > 0)).size;
    // ASS draws one line several times, as an outline, a shadow and a fill.
    const cues = new Map(all.flatMap(place).map((cue) => [`${cue.start} ${cue.end} ${cue.text}`, cue]));
    const { kind, language, tags, isDefault, isForced, roles } = stream;
    const labels = { kind, language, tags, isDefault, isForced, roles };
    return { ...labels, name: subtitleName(stream), cues: [...cues.values()], origin: { stream, hidden } };
  }

  /** The plan with the cues of each of its tracks, and without the tracks that have none. */
  complete<P extends Plan>(plan: P): P {
    const warnings: Warning[] = [];
    const subtitles = plan.subtitles.flatMap((stream) => {
      if (hasCues(stream)) return stream;
      const track = this.#trackOf(stream, plan);
      if (track.cues.length === 0) {
        warnings.push({
          code: "STREAM_DROPPED",
          message: `dropped ${nameOf(stream)}: it has no cues to show`,
        });
        return [];
      }
      const { hidden } = track.origin;
      const message = `dropped ${hidden} cues of ${nameOf(stream)}: they are drawings, empty, or after the end`;
      if (hidden > 0) warnings.push({ code: "CUES_DROPPED", message });
      return track;
    });
    return { ...plan, subtitles, warnings: [...plan.warnings, ...warnings] };
  }
}
