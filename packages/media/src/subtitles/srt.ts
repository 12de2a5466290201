import { decodeHTMLStrict } from "entities";
import type { Cue } from "./cue.ts";
import { timestamp } from "./webvtt.ts";

/** More would not fit on the screen. Only the effects of an ASS file come to this. */
const mostAtOnce = 16;

/** An MP4 shows one cue at a time, so cues that overlap are cut where one comes or goes, and share the screen. */
export function oneAtATime(cues: Cue[]): Cue[] {
  const times = [...new Set(cues.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let shown: Cue[] = [];
  let next = 0;
  return times.flatMap((start, n) => {
    shown = shown.filter(({ end }) => end > start);
    for (let cue = cues[next]; cue && cue.start <= start; cue = cues[++next]) {
      if (shown.length < mostAtOnce) shown.push(cue);
    }
    const text = [...new Set(shown.map((cue) => cue.text))].join("\n");
    return text ? { start, end: times[n + 1] ?? start, text } : [];
  });
}

/** SRT has no escapes. A word joiner, which is not seen, keeps ffmpeg from taking text for a code or a time. */
function literal(text: string): string {
  return decodeHTMLStrict(text).replace(/\\(?=[nN])|\{(?=\\|\w:)|<(?=[^<]*>)|-(?=->)/g, "$&\u2060");
}

/** The file from which ffmpeg makes an MP4's track. */
export function srt(cues: Cue[]): string {
  const blocks = oneAtATime(cues).map(({ start, end, text }, n) => {
    const timing = `${timestamp(start)} --> ${timestamp(end)}`.replaceAll(".", ",");
    return `${n + 1}\n${timing}\n${text.replace(/(?<=^|>)[^<]+/g, literal)}\n\n`;
  });
  return blocks.join("");
}
