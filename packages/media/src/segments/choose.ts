import type { SegmentRange } from "./grid.ts";

// Which segments to make next. `made` has an item for each segment, and `viewers` are the segments that they are at.

/** With fewer segments made ahead of them, a viewer may soon have to wait. */
const safeLead = 5;

function firstMissing(made: boolean[], from: number): number {
  const found = made.indexOf(false, from);
  return found < 0 ? Infinity : found;
}

const leadOf = (made: boolean[], viewer: number) => firstMissing(made, viewer) - viewer;

/** At most `most` missing segments in a row, from the first that is missing at or after `from`. */
function missingFrom(made: boolean[], from: number, most: number): SegmentRange | undefined {
  const first = firstMissing(made, from);
  if (first === Infinity) return undefined;
  const next = made.indexOf(true, first);
  return { from: first, to: Math.min(first + most, next < 0 ? made.length : next) };
}

/** What lies ahead of the viewer who has the least; then the rest, from the start. */
export function nextRange(made: boolean[], viewers: number[], most: number): SegmentRange | undefined {
  const [neediest = 0] = viewers.toSorted((a, b) => leadOf(made, a) - leadOf(made, b) || 0);
  return missingFrom(made, neediest, most) ?? missingFrom(made, 0, most);
}

/** Whether a run should be ended for a viewer elsewhere. It loses the segment that it is at. */
export function isNeededElsewhere(made: boolean[], viewers: number[], run: SegmentRange): boolean {
  const head = firstMissing(made, run.from);
  // Entering the source anew costs about as much as a segment does.
  const isServed = (viewer: number) => {
    const needed = firstMissing(made, viewer);
    return needed >= head && needed < Math.min(head + 2, run.to);
  };
  const needy = viewers.filter((viewer) => leadOf(made, viewer) < safeLead);
  const others = needy.filter((viewer) => !isServed(viewer));
  if (others.length === 0 || head >= run.to) return false;
  // Two viewers who both wait take turns.
  return others.length === needy.length || head - run.from >= safeLead;
}
