import type { TimeSpan } from "./cut.ts";
import { clockOffset } from "./fragments.ts";

/** Even spans that cover a length. The last takes what is left over, and runs to the end of the file. */
export function evenSpans(seconds: number, length: number): TimeSpan[] {
  const count = Math.max(1, Math.floor(seconds / length));
  return spansFrom(Array.from({ length: count }, (_, n) => n * length));
}

/** Spans of at least `length` that begin at keyframes. */
export function keyframeSpans(keyframes: number[], seconds: number, length: number): TimeSpan[] {
  const starts = [0];
  let latest = Math.max(0, keyframes[0] ?? 0);
  for (const time of keyframes) {
    if (time < latest + length - 0.05 || time > seconds - 1) continue;
    starts.push(time);
    latest = time;
  }
  return spansFrom(starts);
}

function spansFrom(starts: number[]): TimeSpan[] {
  return starts.map((start, n) => ({ start, end: starts[n + 1] ?? Infinity }));
}

/** Lists a whole rendition, whether or not its segments have been made. */
export function wholePlaylist(
  name: string,
  spans: TimeSpan[],
  seconds: number,
  extension: "m4s" | "vtt",
): string {
  const lengths = spans.map(({ start, end }) => Math.min(end, seconds) - start);
  const longest = lengths.reduce((most, length) => Math.max(most, length), 1);
  const lines = [
    [
      "#EXTM3U",
      "#EXT-X-VERSION:7",
      `#EXT-X-TARGETDURATION:${Math.round(longest)}`,
      "#EXT-X-PLAYLIST-TYPE:VOD",
    ],
    extension === "m4s" ? `#EXT-X-MAP:URI="${name}-init.mp4"` : [],
    lengths.flatMap((length, n) => [`#EXTINF:${length.toFixed(6)},`, `${name}-${n}.${extension}`]),
    "#EXT-X-ENDLIST",
  ];
  return `${lines.flat().join("\n")}\n`;
}

/** Tells a player where a WebVTT file's 0 is on the segments' clock. */
export function onSegmentClock(vtt: string): string {
  return vtt.replace(/^WEBVTT/, `WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:${clockOffset * 90_000},LOCAL:00:00:00.000`);
}
