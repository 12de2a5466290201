import { type Envelope, loudnessOf, toDecibels, toPower } from "./envelope.ts";
import { silence } from "./meter.ts";

/** A span of speech at one level. It begins and ends with speech, and is counted in blocks. */
export interface Turn {
  from: number;
  to: number;
  /** How many of its blocks are speech. */
  spoken: number;
  /** In LUFS. */
  loudness: number;
}

/** Speech dips to the room's noise within this many blocks on either side. */
const floorReach = 15;

/** What a change of level must explain to count as a new turn, in nats. Speakers mostly change in a pause. */
const changeCost = { inPause: 2.5, inSpeech: 6 };

/** With less speech than this, a quiet sound may be a breath or a rustle. */
const shortestTurn = 12;

/** In LU. One speaker's sentences differ by as much. */
const sameLevel = 2.5;

function slide(values: Float32Array, pick: (a: number, b: number) => number): Float32Array {
  return values.map((value, n) => {
    let picked = value;
    for (let at = n - floorReach; at <= n + floorReach; at++) picked = pick(picked, values[at] ?? value);
    return picked;
  });
}

/** The power of the steady sound under each block. It follows a step, as where another microphone opens. */
export function noiseFloorOf({ power }: Envelope): Float32Array {
  return slide(slide(power, Math.min), Math.max);
}

/** The blocks that stand out from the noise. A steady sound counts only if it is loud, as music is. */
function spokenBlocks(envelope: Envelope): number[] {
  const floor = noiseFloorOf(envelope);
  const faint = toPower(Math.max(silence, envelope.loudness - 40));
  const loud = toPower(envelope.loudness - 8);
  const spoken: number[] = [];
  for (const [n, power] of envelope.power.entries()) {
    if (power > faint && power > Math.min(loud, (floor[n] ?? 0) * toPower(8))) spoken.push(n);
  }
  return spoken;
}

interface Path {
  /** Where its last turn begins, among the spoken blocks. */
  from: number;
  before?: Path;
}

/**
 * Where the level changes, by Viterbi's algorithm over levels 1.5 dB apart. A block's power is taken to be spread
 * exponentially about its speaker's: a loud block is then very unlikely in a quiet turn, but a soft one fits any.
 */
function changesIn({ power, loudness }: Envelope, spoken: number[]): number[] {
  const start: Path = { from: 0 };
  const states = Array.from({ length: 40 }, (_, n) => {
    const level = toPower(loudness + 20 - 1.5 * n);
    return { level, logLevel: Math.log(level), cost: 0, path: start };
  });
  let best = { cost: 0, path: start };
  for (const [index, block] of spoken.entries()) {
    const followsPause = block - (spoken[index - 1] ?? block) > 2;
    const changed = best.cost + (followsPause ? changeCost.inPause : changeCost.inSpeech);
    const turn = { from: index, before: best.path };
    best = { cost: Infinity, path: start };
    for (const state of states) {
      if (changed < state.cost) [state.cost, state.path] = [changed, turn];
      state.cost += (power[block] ?? 0) / state.level + state.logLevel;
      if (state.cost < best.cost) best = { cost: state.cost, path: state.path };
    }
  }
  const changes: number[] = [];
  for (let path: Path | undefined = best.path; path; path = path.before) changes.push(path.from);
  return changes.reverse();
}

function turnOf({ power }: Envelope, from: number, to: number, spoken: number): Turn {
  const blocks = power.subarray(from, to);
  const mean = () => toDecibels(blocks.reduce((sum, value) => sum + value, 0) / blocks.length);
  return { from, to, spoken, loudness: spoken < shortestTurn ? mean() : loudnessOf(blocks) };
}

function joined(envelope: Envelope, first: Turn, second: Turn): Turn {
  const spoken = first.spoken + second.spoken;
  // An hour of one speaker is joined from hundreds of pieces, and must not be measured again for each.
  if (first.spoken > 600) return { ...first, to: second.to, spoken };
  return turnOf(envelope, first.from, second.to, spoken);
}

/** Joins each short turn to the neighbour that it is more like, unless it is a loud word between quiet ones. */
function withoutShortTurns(envelope: Envelope, turns: Turn[]): Turn[] {
  const kept: Turn[] = [];
  let carried: Turn | undefined;
  for (const [n, own] of turns.entries()) {
    const turn: Turn = carried ? joined(envelope, carried, own) : own;
    const [before, after] = [kept.at(-1), turns[n + 1]];
    const over = (other?: Turn) => (other ? turn.loudness - other.loudness : Infinity);
    carried = undefined;
    if (turn.spoken >= shortestTurn || Math.min(over(before), over(after)) > 8) kept.push(turn);
    else if (before && Math.abs(over(before)) <= Math.abs(over(after)))
      kept.splice(-1, 1, joined(envelope, before, turn));
    else carried = turn;
  }
  return kept;
}

function withoutSmallChanges(envelope: Envelope, turns: Turn[]): Turn[] {
  const kept: Turn[] = [];
  for (const turn of turns) {
    const before = kept.at(-1);
    if (before && Math.abs(before.loudness - turn.loudness) < sameLevel)
      kept.splice(-1, 1, joined(envelope, before, turn));
    else kept.push(turn);
  }
  return kept;
}

/** A loud speaker's first or last soft sounds look like the quiet one's. A longer pause beside them says otherwise. */
function movedToPauses(turns: Turn[], spoken: number[]): Turn[] {
  const pauseBefore = (index: number) => (spoken[index] ?? 0) - (spoken[index - 1] ?? Infinity) - 1;
  const moved = turns.map((turn) => ({ ...turn }));
  let index = 0;
  for (const [n, second] of moved.entries()) {
    const first = moved[n - 1];
    index += first?.spoken ?? 0;
    if (!first) continue;
    const direction = first.loudness < second.loudness ? -1 : 1;
    const near = [1, 2, 3, 4].map((away) => index + direction * away);
    const better = near.find((at) => pauseBefore(at) >= Math.max(3, pauseBefore(index) + 2));
    if (better !== undefined) [first.to, second.from] = [(spoken[better - 1] ?? 0) + 1, spoken[better] ?? 0];
  }
  return moved;
}

/** Who speaks when, as far as their levels tell. */
export interface Speech {
  turns: Turn[];
  /** 1 for each block in a pause, which may hold a breath. The gaps between syllables are no pauses. */
  isPause: Uint8Array;
}

function pausesIn({ power }: Envelope, turns: Turn[], spoken: number[]): Uint8Array {
  const softest = new Float32Array(power.length);
  for (const { from, to, loudness } of turns) softest.fill(toPower(loudness - 18), from, to);
  const isPause = new Uint8Array(power.length).fill(1);
  let last = -Infinity;
  for (const block of spoken) {
    if ((power[block] ?? 0) < (softest[block] ?? 0)) continue;
    isPause.fill(0, block - last <= 3 ? last : block, block + 1);
    last = block;
  }
  return isPause;
}

export function findSpeech(envelope: Envelope): Speech {
  const spoken = spokenBlocks(envelope);
  const changes = spoken.length > 0 ? changesIn(envelope, spoken) : [];
  const found = changes.map((first, n) => {
    const end = changes[n + 1] ?? spoken.length;
    return turnOf(envelope, spoken[first] ?? 0, (spoken[end - 1] ?? 0) + 1, end - first);
  });
  const whole = withoutSmallChanges(envelope, withoutShortTurns(envelope, found));
  const turns = movedToPauses(whole, spoken).map((turn) => turnOf(envelope, turn.from, turn.to, turn.spoken));
  return { turns, isPause: pausesIn(envelope, turns, spoken) };
}
