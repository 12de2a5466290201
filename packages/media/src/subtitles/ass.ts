import { decodeHTMLStrict } from "entities";
import type { Size } from "../plan/plan.ts";
import { shortSide } from "../video/geometry.ts";
import type { Cue } from "./cue.ts";

// ASS is what ffmpeg draws from, so other cues are written as ASS to be burnt in.

function clock(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 360_000)}:${new Date(hundredths * 10).toISOString().slice(14, 22)}`;
}

const secondsIn = (time = "") => time.split(":").reduce((total, part) => total * 60 + Number(part), 0);

type Times = [start: number, end: number];

/** A script whose events are at other times. Each may be given none, or several. */
export function retimeAss(
  script: string,
  move: (times: Times, event: { style: string; text: string }) => Times[],
): string {
  let fields = "layer,start,end,style,name,marginl,marginr,marginv,effect,text".split(",");
  return script.replace(/^[ \t]*(format|dialogue)[ \t]*:(.*)$/gim, (line, kind: string, rest: string) => {
    const values = rest.split(",");
    if (/^format$/i.test(kind)) {
      if (/\btext\s*$/i.test(rest)) fields = values.map((field) => field.trim().toLowerCase());
      return line;
    }
    const [from = 1, to = 2, style = 3] = ["start", "end", "style"].map((field) => fields.indexOf(field));
    const event = { style: values[style] ?? "", text: values.slice(fields.length - 1).join(",") };
    return move([secondsIn(values[from]), secondsIn(values[to])], event)
      .map(([start, end]) => `Dialogue:${values.with(from, clock(start)).with(to, clock(end)).join(",")}`)
      .join("\n");
  });
}

/** A script that shows at once each character that this one has, in each of its styles. */
export function proofOf(script: string): string {
  const seen = new Set<string>();
  return retimeAss(script, (_, { style, text }) => {
    const before = seen.size;
    for (const character of text) seen.add(style + character);
    return seen.size > before ? [[0, 1]] : [];
  });
}

/** Roughly, in heights of a line. */
const widthOf = (text: string) =>
  Array.from(text).reduce((sum, letter) => sum + (letter >= "\u2e80" ? 0.9 : 0.55), 0);

/** libass breaks lines only at spaces, so Chinese or Thai would run off the picture. */
function broken(run: string, room: number): string {
  if (widthOf(run) <= room) return run;
  const segments = (text: string, granularity: "word" | "grapheme") =>
    Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), ({ segment }) => segment);
  const pieces = segments(run, "word").flatMap((word) =>
    widthOf(word) > room ? segments(word, "grapheme") : word,
  );
  const lines = [""];
  for (const piece of pieces) {
    if (widthOf(lines.at(-1) + piece) > room && !/^\p{P}$/u.test(piece)) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.join("\n");
}

function eventText({ text, settings = "" }: Cue, room: number): string {
  // A word joiner, which is not seen, keeps a backslash from being taken for a code.
  const literal = (plain: string) =>
    decodeHTMLStrict(plain)
      .replace(/\S+/g, (run) => broken(run, room))
      .replace(/[\\{}]/g, (found) => (found === "\\" ? "\\\u2060" : `\\${found}`))
      .replace(/\s/g, (space) => (space === "\n" ? "\\N" : space === "\u00a0" ? "\\h" : " "));
  const styled = text.replace(/<(\/?)([ibu])>|[^<]+/g, (piece, slash, style) =>
    style ? `{\\${style}${slash ? 0 : 1}}` : literal(piece),
  );
  return /\bline:(\d|[12]\d%)(?![\d.])/.test(settings) ? `{\\an8}${styled}` : styled;
}

/** White text with a black edge, whose size follows the picture's. */
export function assOf(cues: Iterable<Cue>, size: Size): string {
  const { width, height } = size;
  const line = Math.round(Math.max(14, 0.065 * shortSide(size)));
  const side = Math.round(0.05 * width);
  // Apps lay their own controls over the foot of an upright video.
  const foot = Math.round((height > width ? 0.18 : 0.06) * height);
  const style = {
    Name: "Default",
    Fontname: "sans-serif",
    Fontsize: line,
    PrimaryColour: "&H00FFFFFF",
    OutlineColour: "&H00000000",
    ScaleX: 100,
    ScaleY: 100,
    BorderStyle: 1,
    Outline: (line / 14).toFixed(1),
    Alignment: 2,
    MarginL: side,
    MarginR: side,
    MarginV: foot,
    // With this, libass finds each line's direction by itself.
    Encoding: -1,
  };
  const room = Math.max(2, (width - 2 * side) / line - 1);
  return [
    `[Script Info]\nScriptType: v4.00+\nPlayResX: ${width}\nPlayResY: ${height}\nScaledBorderAndShadow: yes`,
    `[V4+ Styles]\nFormat: ${Object.keys(style).join(", ")}\nStyle: ${Object.values(style).join(",")}`,
    "[Events]\nFormat: Layer, Start, End, Style, Text",
    ...Array.from(
      cues,
      (cue) => `Dialogue: 0,${clock(cue.start)},${clock(cue.end)},Default,${eventText(cue, room)}`,
    ),
    "",
  ].join("\n");
}
