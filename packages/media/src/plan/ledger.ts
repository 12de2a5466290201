import type { Warning } from "@ffleet/job";
import type { MediaFacts, Stream } from "../probe/facts.ts";

/** Names a stream without its title, which is a stranger's text and may hold a path. */
export function nameOf({ kind, index, codec, language, option }: Stream): string {
  return `${option ?? `${kind} stream ${index}`} (${language ? `${codec}, ${language}` : codec})`;
}

/** Records what a plan does with each stream, so that none can vanish without a word. */
export class Ledger {
  readonly #facts: MediaFacts;
  readonly #fates = new Map<number, string>();
  readonly #additions: string[] = [];
  readonly #warnings: Warning[] = [];

  constructor(facts: MediaFacts) {
    this.#facts = facts;
  }

  note(stream: Stream, fate: string): void {
    if (stream.option) this.add(`${nameOf(stream)}: ${fate}`);
    else this.#fates.set(stream.index, fate);
  }

  /** Notes something in the output that is not from the source. */
  add(line: string): void {
    this.#additions.push(line);
  }

  drop(stream: Stream, why: string): void {
    this.note(stream, `dropped: ${why}`);
    this.warn("STREAM_DROPPED", `dropped ${nameOf(stream)}: ${why}`);
  }

  warn(code: string, message: string): void {
    this.#warnings.push({ code, message });
  }

  warnAll(warnings: Warning[]): void {
    this.#warnings.push(...warnings);
  }

  /** Drops every stream whose fate is still open. */
  dropRest(why: (stream: Stream) => string): void {
    for (const stream of this.#facts.streams.filter(({ index }) => !this.#fates.has(index))) {
      const holdsChapters = stream.codec === "bin_data" && this.#facts.chapters.length > 0;
      if (holdsChapters) this.note(stream, "read as the chapter list");
      else this.drop(stream, why(stream));
    }
  }

  close(): { summary: string[]; warnings: Warning[] } {
    const fateOf = ({ index }: Stream) => this.#fates.get(index) ?? "not used";
    const summary = this.#facts.streams.map((stream) => `${nameOf(stream)}: ${fateOf(stream)}`);
    return { summary: [...summary, ...this.#additions], warnings: this.#warnings };
  }
}
