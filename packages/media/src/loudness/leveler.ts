import type { Turn } from "./turns.ts";

/** In dB. A voice further down is more likely in the next room than at a microphone. */
const mostLift = 26;

/** The loudness that most of the speech has. */
function usualLoudness(turns: Turn[]): number {
  let half = turns.reduce((sum, { spoken }) => sum + spoken, 0) / 2;
  const byLoudness = turns.toSorted((a, b) => b.loudness - a.loudness);
  return byLoudness.find(({ spoken }) => (half -= spoken) <= 0)?.loudness ?? 0;
}

function gainOf({ loudness, spoken }: Turn, usual: number): number {
  // A sentence or two may be a little soft or loud on purpose.
  const isNear = Math.abs(usual - loudness) < Math.min(2, 0.7 + 20 / spoken);
  return isNear ? 0 : Math.min(mostLift, usual - loudness);
}

/** How many blocks a change of gain takes. Without a pause to hide in, a small one is made slowly. */
function rampBlocks(step: number, pause: number): number {
  if (pause >= 2) return Math.min(pause, 4);
  return step > 5 ? 2 : 10;
}

/**
 * The gain in dB at each block's start, and at the end, that brings all turns to one loudness. It is steady within a
 * turn. Between two it is the lower of theirs, so neither the louder voice nor the noise after it is ever lifted.
 */
export function levelerCurve(turns: Turn[], blocks: number): Float32Array {
  const usual = usualLoudness(turns);
  const gains = turns.map((turn) => gainOf(turn, usual));
  const curve = new Float32Array(blocks + 1);
  for (const [n, gain] of gains.entries())
    curve.fill(gain, turns[n - 1]?.to ?? 0, (turns[n + 1]?.from ?? blocks) + 1);
  for (const [n, second] of turns.entries()) {
    const [first, before = 0, after = 0] = [turns[n - 1], gains[n - 1], gains[n]];
    if (!first) continue;
    const step = Math.abs(after - before);
    const pause = second.from - first.to;
    const ramp = rampBlocks(step, pause);
    const held = Math.max(0, pause - ramp);
    const [edge, direction] = after > before ? [first.to, 1] : [second.from, -1];
    for (let away = 0; away <= held + ramp; away++) {
      const at = edge + direction * away;
      const gain = Math.min(before, after) + (step * Math.max(0, away - held)) / ramp;
      curve[at] = away <= pause ? gain : Math.min(curve[at] ?? gain, gain);
    }
  }
  return curve;
}
