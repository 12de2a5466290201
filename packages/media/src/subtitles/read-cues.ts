import { FleetError } from "@ffleet/job";
import type { Steps } from "../plan/steps.ts";
import { linesOf } from "../text/lines.ts";
import type { Cue } from "./cue.ts";
import { CueList } from "./cue-list.ts";
import { type Amount, checkAmounts, longestCue } from "./limits.ts";
import { fromOverrides, fromTags } from "./markup.ts";

// Files are typed by hand and written by many programs, so the spelling is free. But no cue is lost without a word.

const clock = String.raw`(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d+))?`;
const wholeClock = new RegExp(`^${clock}$`);
const timingLine = /^([\d:,.]+) ?(?:-{1,3}|[–—]) ?> ?([\d:,.]+)(?: (.*))?$/;

/** What was meant as a timing line, right or not: a time beside a whole arrow, or two with seconds. */
const nearlyTiming =
  /^\S{0,3}:\d\S{0,12}\s*--\s?>|^\S{0,16}\s*-->\s*\d+:\d|^\d+:\d+[:,.][\d:,. ]{1,12}[\s>–—-]{1,9}\d+:\d+[:,.]\d/;

const webVttSetting = /^(vertical|line|position|size|align):[\w%,.-]+$/;

interface Line {
  number: number;
  text: string;
}

/** What a line comes to: a cue that it completes, what is wrong with that cue, or nothing. */
type Found = Cue | string | undefined;

function problem({ number, text }: Line, what: string): string {
  return `line ${number} ${what}: ${JSON.stringify(text.slice(0, 80))}`;
}

function tooLong(line: Line): string {
  return problem(line, "begins a cue that is too long");
}

function cueOf(line: Line, times: (string | undefined)[], shown: Pick<Cue, "text" | "settings">): Found {
  const [start, end] = times.map((time = "") => {
    const [found, hours = 0, minutes, seconds, fraction = 0] = wholeClock.exec(time.trim()) ?? [];
    return found ? 3600 * Number(hours) + 60 * Number(minutes) + Number(`${seconds}.${fraction}`) : undefined;
  });
  if (start === undefined || end === undefined) return problem(line, "should have a start and an end time");
  if (end < start) return problem(line, "ends before it starts");
  return shown.text.length > longestCue.shown ? tooLong(line) : { start, end, ...shown };
}

function timedCue(timing: Line, lines: string, { isWebVtt, isLast }: Record<string, boolean>): Found {
  const [, from, to, rest = ""] =
    timingLine.exec(timing.text.replace(/\s+/g, " ").replace(/(?<=[:,]) (?=\d)/g, "")) ?? [];
  // Blocks after a WebVTT cue are comments, styles or the next one's name. In SRT, text goes on after an empty line.
  let body = isWebVtt ? lines.replace(/(^|\n)\n(NOTE|STYLE|REGION)\b.*/s, "") : lines;
  if (body.length + timing.text.length > longestCue.written) return tooLong(timing);
  if (!isLast) body = body.replace(isWebVtt ? /(^|\n)\n.+$|\n\d+$/ : /(^|\n)\n\d+\n*$|\n\d+$/, "");
  const settings = rest.split(" ").filter((setting) => webVttSetting.test(setting));
  return cueOf(timing, [from, to], {
    ...fromTags(body),
    ...(settings.length > 0 && { settings: settings.join(" ") }),
  });
}

/** SRT and WebVTT: each timing line begins a cue, whose text runs up to the next one's number or name. */
function* readTimed(lines: Iterable<Line>, isWebVtt: boolean): Generator<Found> {
  let timing: Line | undefined;
  let body = "";
  for (const line of lines) {
    if (nearlyTiming.test(line.text)) {
      yield timing && timedCue(timing, body.slice(1), { isWebVtt, isLast: false });
      [timing, body] = [line, ""];
    } else {
      if (body.length <= longestCue.written) body += `\n${line.text}`;
      yield;
    }
  }
  yield timing && timedCue(timing, body.slice(1), { isWebVtt, isLast: true });
}

function eventCue(line: Line, values: string[], fields: string[]): Found {
  if (line.text.length > longestCue.written) return tooLong(line);
  if (values.length < fields.length) return problem(line, `should have ${fields.length} fields`);
  const times = ["start", "end"].map((field) => values[fields.indexOf(field)]);
  return cueOf(line, times, fromOverrides(values.slice(fields.length - 1).join(",")));
}

/** ASS and SSA: a `Format` line names the fields of the lines after it, and the last field may hold commas. */
function* readEvents(lines: Iterable<Line>): Generator<Found> {
  let fields = "layer,start,end,style,name,marginl,marginr,marginv,effect,text".split(",");
  for (const line of lines) {
    const [, kind = "", rest = ""] = /^(format|dialogue)\s*:(.*)$/is.exec(line.text) ?? [];
    if (/^format$/i.test(kind) && /\btext$/i.test(rest))
      fields = rest.split(",").map((field) => field.trim().toLowerCase());
    yield /^dialogue$/i.test(kind) ? eventCue(line, rest.split(","), fields) : undefined;
  }
}

function* numbered(text: string): Generator<Line> {
  let number = 0;
  for (const line of linesOf(text)) {
    // The rest of a line that is too long for a cue would only keep the patterns busy.
    const kept = line.slice(0, 2 * longestCue.written);
    yield { number: ++number, text: kept.replaceAll("\x1a", "").trim() };
  }
}

export interface ReadCues {
  cues: CueList;
  isAss: boolean;
  /** How many cues could not be read, and what is wrong with the first of them. */
  skipped?: { count: number; first: string };
}

/**
 * The cues of an SRT, WebVTT or ASS file. Throws INPUT_UNREADABLE if most of them cannot be read, and as soon as they
 * pass a limit together with the output's `others`.
 */
export function* readCues(text: string, others: Amount[] = []): Steps<ReadCues> {
  const opening = text.trimStart().slice(0, longestCue.written);
  const isWebVtt = /^WEBVTT/i.test(opening);
  const isAss = /^[ \t]*\[(Script Info|Events)\][ \t]*$/im.test(opening);
  const list = new CueList();
  const amounts = [...others, list];
  let skipped: ReadCues["skipped"];
  let read = 0;
  for (const found of isAss ? readEvents(numbered(text)) : readTimed(numbered(text), isWebVtt)) {
    if (typeof found === "string") skipped = { first: found, ...skipped, count: 1 + (skipped?.count ?? 0) };
    else if (found) {
      read++;
      list.add(found);
      checkAmounts(amounts);
    }
    yield;
  }
  if (skipped && skipped.count > read) throw new FleetError("INPUT_UNREADABLE", skipped.first);
  if (read === 0 && opening && !isWebVtt && !isAss)
    throw new FleetError("INPUT_UNREADABLE", "it is not SRT, WebVTT or ASS");
  return { cues: yield* list.withoutRepeats(), isAss, skipped };
}
