import { type EditRange, editPrecision, FleetError, type JobEdit } from "@ffleet/job";
import { showSeconds } from "../plan/range.ts";
import type { Span } from "./timeline.ts";

/** People round a file's length, and players show it rounded. */
const overrun = 0.5;

/** A file outlasts its round length by a packet or two of sound, and a cut there must not leave those behind. */
const sliver = 0.06;

const orEnd = (time: number, seconds: number) => (time > seconds - sliver ? seconds : time);

function checkInside({ keep, remove, insert = [] }: JobEdit, seconds: number): void {
  const refuse = (field: string, time: number) =>
    new FleetError(
      "NO_USABLE_STREAM",
      `edit.${field} is ${showSeconds(time)}, but the input ends at ${showSeconds(seconds)}`,
    );
  for (const [n, { start, end }] of (keep ?? remove ?? []).entries()) {
    const field = `${keep ? "keep" : "remove"}.${n}`;
    if (start >= seconds) throw refuse(`${field}.start`, start);
    if (end > seconds + overrun) throw refuse(`${field}.end`, end);
  }
  for (const [n, { at }] of insert.entries()) if (at > seconds + overrun) throw refuse(`insert.${n}.at`, at);
}

/** What an edit leaves of the input. Ranges that touch are one. */
function keptRanges({ keep, remove = [] }: JobEdit, seconds: number): EditRange[] {
  const cuts = remove.toSorted((a, b) => a.start - b.start);
  const between = [{ end: 0 }, ...cuts].map(({ end }, n) => ({
    start: n === 0 ? 0 : orEnd(end, seconds),
    end: cuts[n]?.start ?? seconds,
  }));
  const kept: EditRange[] = [];
  for (const range of keep ?? between) {
    const [before, end] = [kept.at(-1), Math.min(range.end, seconds)];
    if (end - range.start < editPrecision) continue;
    if (before && range.start - before.end < editPrecision) before.end = end;
    else kept.push({ start: range.start, end });
  }
  if (kept.length > 0) return kept;
  throw new FleetError("NO_USABLE_STREAM", `edit.${keep ? "keep" : "remove"} leaves nothing of the input`);
}

type Unplaced = Omit<Span, "at">;

/** An insert at a time that is cut out comes at that cut. */
function withInsert(spans: Unplaced[], time: number, insert: Unplaced): Unplaced[] {
  const position = spans.findIndex(({ addition, end }) => !addition && end - time >= editPrecision);
  const next = spans[position];
  if (!next) return [...spans, insert];
  if (time - next.start < editPrecision) return spans.toSpliced(position, 0, insert);
  return spans.toSpliced(position, 1, { ...next, end: time }, insert, { ...next, start: time });
}

export function endToEnd<S extends EditRange>(spans: S[]): (S & { at: number })[] {
  let time = 0;
  return spans.map((span) => {
    const at = time;
    time += span.end - span.start;
    return { ...span, at };
  });
}

/** The spans of an edit of an input that lasts `seconds`. `spanOf` gives that of the file in a field. */
export function spansOf(edit: JobEdit, seconds: number, spanOf: (field: string) => Unplaced): Span[] {
  checkInside(edit, seconds);
  const inserts = (edit.insert ?? []).map(({ at }, n) => ({ at, n })).sort((a, b) => a.at - b.at);
  const middle = inserts.reduce<Unplaced[]>(
    (spans, { at, n }) => withInsert(spans, orEnd(at, seconds), spanOf(`insert.${n}.file`)),
    keptRanges(edit, seconds),
  );
  const atEnd = (field: "intro" | "outro") => (edit[field] === undefined ? [] : [spanOf(field)]);
  return endToEnd([...atEnd("intro"), ...middle, ...atEnd("outro")]);
}
