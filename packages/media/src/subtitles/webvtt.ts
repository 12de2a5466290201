import type { Cue } from "./cue.ts";

export function timestamp(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
  return `${hours}${new Date(ms).toISOString().slice(13, 23)}`;
}

/** For HLS, `origin` is the time in the stream's segments at which the cues' clock begins. */
export function webVtt(cues: Cue[], origin?: number): string {
  const clock = (seconds: number) =>
    origin === undefined ? timestamp(seconds) : timestamp(seconds).replace(/^00:/, "");
  const blocks = cues.map(
    ({ start, end, text, settings }) =>
      `\n${clock(start)} --> ${clock(end)}${settings ? ` ${settings}` : ""}\n${text}\n`,
  );
  const map =
    origin === undefined ? "" : `X-TIMESTAMP-MAP=MPEGTS:${Math.round(origin * 90_000)},LOCAL:00:00:00.000\n`;
  return `WEBVTT\n${map}${blocks.join("")}`;
}
