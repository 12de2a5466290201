import { FleetError } from "@ffleet/job";
import type { Cue } from "./cue.ts";
import { fromOverrides, fromTags } from "./markup.ts";

// Files are typed by hand and written by many programs, so the spelling is free. But no cue is lost without an error.

const clock = String.raw`(?:(\d+):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d+))?`;
const wholeClock = new RegExp(`^${clock}$`);
const timingLine = /^([\d:,.]+) ?(?:-{1,3}|[–—]) ?> ?([\d:,.]+)(?: (.*))?$/;

/** What was meant as a timing line, right or not: a time beside a whole arrow, or two with seconds. */
const nearlyTiming =
  /^\S{0,3}:\d\S{0,12}\s*--\s?>|^\S{0,16}\s*-->\s*\d+:\d|^\d+:\d+[:,.][\d:,. ]{1,12}[\s>–—-]{1,9}\d+:\d+[:,.]\d/;

const webVttSetting = /^(vertical|line|position|size|align):[\w%,.-]+$/;

function problem(line: number, text: string, what: string): FleetError {
  return new FleetError("INPUT_UNREADABLE", `line ${line + 1} ${what}: ${JSON.stringify(text.slice(0, 80))}`);
}

function timesOf(from: string | undefined, to: string | undefined, line: number, text: string) {
  const [start, end] = [from, to].map((time = "") => {
    const [found, hours = 0, minutes, seconds, fraction = 0] = wholeClock.exec(time.trim()) ?? [];
    return found ? 3600 * Number(hours) + 60 * Number(minutes) + Number(`${seconds}.${fraction}`) : undefined;
  });
  if (start === undefined || end === undefined)
    throw problem(line, text, "should have a start and an end time");
  if (end < start) throw problem(line, text, "ends before it starts");
  return { start, end };
}

/** SRT and WebVTT: each timing line begins a cue, whose text runs up to the next one's number or name. */
function readTimed(lines: string[], isWebVtt: boolean): Cue[] {
  const starts = lines.flatMap((line, n) => (nearlyTiming.test(line) ? n : []));
  return starts.map((at, n) => {
    const line = lines[at] ?? "";
    const [, from, to, rest = ""] =
      timingLine.exec(line.replace(/\s+/g, " ").replace(/(?<=[:,]) (?=\d)/g, "")) ?? [];
    const next = starts[n + 1];
    let body = lines.slice(at + 1, next).join("\n");
    // Blocks after a WebVTT cue are comments, styles or the next one's name. In SRT, text goes on after an empty line.
    if (isWebVtt) body = body.replace(/(^|\n)\n(NOTE|STYLE|REGION)\b.*/s, "");
    if (next !== undefined)
      body = body.replace(isWebVtt ? /(^|\n)\n.+$|\n\d+$/ : /(^|\n)\n\d+\n*$|\n\d+$/, "");
    const settings = rest.split(" ").filter((setting) => webVttSetting.test(setting));
    return {
      ...timesOf(from, to, at, line),
      ...fromTags(body),
      ...(settings.length > 0 && { settings: settings.join(" ") }),
    };
  });
}

/** ASS and SSA: a `Format` line names the fields of the lines after it, and the last field may hold commas. */
function readEvents(lines: string[]): Cue[] {
  let fields = "layer,start,end,style,name,marginl,marginr,marginv,effect,text".split(",");
  return lines.flatMap((line, n) => {
    const [, kind = "", rest = ""] = /^(\w+)\s*:(.*)$/s.exec(line) ?? [];
    if (/^format$/i.test(kind) && /\btext$/i.test(rest))
      fields = rest
        .toLowerCase()
        .trim()
        .split(/\s*,\s*/);
    if (!/^dialogue$/i.test(kind)) return [];
    const values = rest.split(",");
    if (values.length < fields.length) throw problem(n, line, `should have ${fields.length} fields`);
    const times = timesOf(values[fields.indexOf("start")], values[fields.indexOf("end")], n, line);
    return { ...times, ...fromOverrides(values.slice(fields.length - 1).join(",")) };
  });
}

/** The cues of an SRT, WebVTT or ASS file, in order of time. Throws INPUT_UNREADABLE, naming the line. */
export function readCues(text: string): Cue[] {
  const lines = text.split(/\r?\r?\n|\r/).map((line) => line.replaceAll("\x1a", "").trim());
  const first = lines.find((line) => line !== "");
  const isWebVtt = /^WEBVTT/i.test(first ?? "");
  const isAss = lines.some((line) => /^\[(Script Info|Events)\]$/i.test(line));
  const cues = isAss ? readEvents(lines) : readTimed(lines, isWebVtt);
  if (cues.length === 0 && first !== undefined && !isWebVtt && !isAss) {
    throw new FleetError("INPUT_UNREADABLE", "it is not SRT, WebVTT or ASS");
  }
  // ASS draws one line several times, as an outline, a shadow and a fill.
  const distinct = new Map(cues.map((cue) => [`${cue.start} ${cue.end} ${cue.text}`, cue]));
  return [...distinct.values()]
    .filter(({ start, end, text }) => text && end > start)
    .sort((a, b) => a.start - b.start);
}
