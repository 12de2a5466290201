import type { Steps } from "../plan/steps.ts";
import type { Cue } from "./cue.ts";
import type { Amount } from "./limits.ts";

// As objects, the cues of a large file take ten times its size of the heap, and each keeps the file's whole text alive.
// So they are packed: their times into arrays of numbers, and their texts end to end into one buffer.

/** Where the bytes of a cue lie, and when it is shown. */
interface Packed extends Pick<Cue, "start" | "end"> {
  /** How many came before it. */
  position: number;
  from: number;
  to: number;
}

/** Gathers timed bytes in any order. */
export class Packer implements Amount {
  #bytes = Buffer.alloc(0);
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  readonly #offsets = [0];

  get length(): number {
    return this.#starts.length;
  }

  /** Each byte counts as one, as they are not yet text. */
  get characters(): number {
    return this.#offsets.at(-1) ?? 0;
  }

  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.characters);
  }

  add(start: number, end: number, bytes: Uint8Array): void {
    const from = this.characters;
    const to = from + bytes.length;
    if (to > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * to);
    this.#bytes.set(bytes, from);
    this.#starts.push(start);
    this.#ends.push(end);
    this.#offsets.push(to);
  }

  /** By their starts, and otherwise as they came. */
  *inOrder(): Generator<Packed> {
    const starts = this.#starts;
    for (const position of starts.map((_, n) => n).sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0))) {
      const [from = 0, to = 0] = this.#offsets.slice(position, position + 2);
      yield { position, start: starts[position] ?? 0, end: this.#ends[position] ?? 0, from, to };
    }
  }
}

/** A list's table has a row for each cue: its start, its end, and where its text begins and ends. */
const fields = 4;

/** Cues in order of time. */
export class CueList implements Iterable<Cue>, Amount {
  readonly characters: number;
  readonly #table: Float64Array;
  readonly #texts: Buffer;

  constructor(table: Float64Array, texts: Buffer, characters: number) {
    this.#table = table;
    this.#texts = texts;
    this.characters = characters;
  }

  get length(): number {
    return this.#table.length / fields;
  }

  /** The memory that it holds. */
  get bytes(): number {
    return this.#table.buffer.byteLength + this.#texts.buffer.byteLength;
  }

  /** At how many times cues begin. */
  get startCount(): number {
    return this.starts.filter((start, n, all) => start !== all[n - 1]).length;
  }

  get starts(): Float64Array {
    return new Float64Array(this.length).map((_, n) => this.#table[fields * n] ?? 0);
  }

  retimed(move: Retiming): CueList {
    const rows: number[][] = [];
    for (let at = 0; at < this.#table.length; at += fields) {
      const [start = 0, end = 0, ...text] = this.#table.subarray(at, at + fields);
      for (const times of move(start, end)) rows.push([...times, ...text]);
    }
    rows.sort(([a = 0], [b = 0]) => a - b);
    return new CueList(Float64Array.from(rows.flat()), this.#texts, this.characters);
  }

  *[Symbol.iterator](): Generator<Cue> {
    for (let at = 0; at < this.#table.length; at += fields) {
      const [start = 0, end = 0, from, to] = this.#table.subarray(at, at + fields);
      const [text = "", settings] = this.#texts.toString("utf8", from, to).split("\0");
      yield { start, end, text, ...(settings && { settings }) };
    }
  }
}

/** The times at which a cue is to be shown instead. There may be none, or several. */
export type Retiming = (start: number, end: number) => [start: number, end: number][];

/** Makes a `CueList` of cues that come in any order. */
export class CueListBuilder implements Amount {
  characters = 0;
  readonly #packer = new Packer();

  get length(): number {
    return this.#packer.length;
  }

  /** One that would show nothing is passed over. */
  add({ start, end, text, settings }: Cue): void {
    if (!text || end <= start) return;
    const packed = settings ? `${text}\0${settings}` : text;
    this.#packer.add(start, end, Buffer.from(packed));
    this.characters += packed.length;
  }

  *finish(): Steps<CueList> {
    const texts = Buffer.from(this.#packer.bytes);
    const table = new Float64Array(fields * this.length);
    // ASS draws one line several times, as an outline, a shadow and a fill.
    const together = new Set<string>();
    let [kept, latest] = [0, NaN];
    for (const { start, end, from, to } of this.#packer.inOrder()) {
      if (start !== latest) together.clear();
      latest = start;
      const key = `${end} ${texts.toString("latin1", from, to).replace(/\0.*/, "")}`;
      if (!together.has(key)) table.set([start, end, from, to], fields * kept++);
      together.add(key);
      yield;
    }
    return new CueList(table.subarray(0, fields * kept), texts, this.characters);
  }
}
