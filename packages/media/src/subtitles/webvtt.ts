import type { Cue } from "./cue.ts";

export function timestamp(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
  return `${hours}${new Date(ms).toISOString().slice(13, 23)}`;
}

export function webVtt(cues: Cue[]): string {
  const blocks = cues.map(
    ({ start, end, text, settings }) =>
      `\n${timestamp(start)} --> ${timestamp(end)}${settings ? ` ${settings}` : ""}\n${text}\n`,
  );
  return `WEBVTT\n${blocks.join("")}`;
}
