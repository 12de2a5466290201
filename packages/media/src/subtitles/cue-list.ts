import type { Steps } from "../plan/steps.ts";
import type { Cue } from "./cue.ts";
import type { Amount } from "./limits.ts";

// As objects, the cues of a large file take ten times its size of the heap, and each keeps the file's whole text alive.
// So they are packed: their times into one array of numbers, and their texts end to end into one buffer.

/** When a cue is shown, and where its bytes lie. */
type Row = [start: number, end: number, from: number, to: number];

const fields = 4;

/** The times at which a cue is to be shown instead. There may be none, or several. */
export type Retiming = (start: number, end: number) => [start: number, end: number][];

/** Takes cues in any order, and gives them in order of time. */
export class CueList implements Iterable<Cue>, Amount {
  characters = 0;
  #texts: Buffer = Buffer.alloc(0);
  #used = 0;
  readonly #table: number[] = [];

  get length(): number {
    return this.#table.length / fields;
  }

  /** The memory that it holds. */
  get bytes(): number {
    return 8 * this.#table.length + this.#texts.buffer.byteLength;
  }

  /** In the order in which they came. */
  get texts(): Buffer {
    return this.#texts.subarray(0, this.#used);
  }

  get starts(): number[] {
    return this.#table.filter((_, n) => n % fields === 0);
  }

  /** At how many times cues begin. */
  get startCount(): number {
    return new Set(this.starts).size;
  }

  /** One that would show nothing is passed over. */
  add({ start, end, text, settings }: Cue): void {
    const packed = settings ? `${text}\0${settings}` : text;
    if (text && end > start) this.addBytes(start, end, Buffer.from(packed), packed.length);
  }

  /** Of a text that is not decoded yet, each byte counts as a character. */
  addBytes(start: number, end: number, bytes: Uint8Array, characters = bytes.length): void {
    const from = this.#used;
    this.#used += bytes.length;
    if (this.#used > this.#texts.length) this.#texts = Buffer.concat([this.#texts], 2 * this.#used);
    this.#texts.set(bytes, from);
    this.#table.push(start, end, from, this.#used);
    this.characters += characters;
  }

  /** By their starts, and otherwise as they came, each with how many came before it. */
  *rows(): Generator<[...Row, position: number]> {
    const { starts } = this;
    for (const n of starts.map((_, n) => n).sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0)))
      yield [...(this.#table.slice(fields * n, fields * (n + 1)) as Row), n];
  }

  *[Symbol.iterator](): Generator<Cue> {
    for (const [start, end, from, to] of this.rows()) {
      const [text = "", settings] = this.#texts.toString("utf8", from, to).split("\0");
      yield { start, end, text, ...(settings && { settings }) };
    }
  }

  retimed(move: Retiming): CueList {
    const moved = this.#withoutRows();
    for (const [start, end, from, to] of this.rows())
      for (const times of move(start, end)) moved.#table.push(...times, from, to);
    return moved;
  }

  /** ASS draws one line several times, as an outline, a shadow and a fill. */
  *withoutRepeats(): Steps<CueList> {
    const kept = this.#withoutRows();
    const together = new Set<string>();
    for (const [start, end, from, to] of this.rows()) {
      if (start !== kept.#table.at(-fields)) together.clear();
      const key = `${end} ${this.#texts.toString("latin1", from, to).replace(/\0.*/, "")}`;
      if (!together.has(key)) kept.#table.push(start, end, from, to);
      together.add(key);
      yield;
    }
    return kept;
  }

  /** An empty list whose rows can point into these texts. */
  #withoutRows(): CueList {
    const list = new CueList();
    [list.#texts, list.#used, list.characters] = [this.texts, this.#used, this.characters];
    return list;
  }
}
